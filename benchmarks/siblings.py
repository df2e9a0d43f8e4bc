"""Ablations and baselines of lgn_ner and srl_gcn: python -m benchmarks.siblings ner|srl.

Runs that have a metrics file are skipped. Further arguments name the runs to do.
"""

import io
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy
from spacy.cli.init_config import init_config
from spacy.training import Corpus
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config, load_config_from_str

from benchmarks import role_rules
from benchmarks.runs import remembered
from spacy_wsd_gcn.srl.corpus import make_parsed_corpus

NER, SRL = "components.lgn_ner.model", "components.srl_gcn.model"
NER_ABLATIONS: dict[str, dict[str, Any]] = {
    "full": {},
    "no-relay": {f"{NER}.relay": False},
    "no-lexicon": {f"{NER}.lexicon": False, f"{NER}.segmentation": False},
    "no-segmentation": {f"{NER}.segmentation": False},
    "no-swapping": {"corpora.train.augmenter.copies": 0},
    "no-crf": {f"{NER}.crf": False},
    **{f"steps-{n}": {f"{NER}.steps": n} for n in (1, 2, 3)},
}
NO_PARSER = {"nlp.pipeline": ["srl_gcn"], "training.frozen_components": []}
SRL_VARIANTS = {
    "gcn": ({}, (0, 1, 2)),
    "no-gcn": ({f"{SRL}.gcn_layers": 0}, (0, 1, 2)),
    "no-gates": ({f"{SRL}.gates": False}, (0,)),
    "two-layers": ({f"{SRL}.gcn_layers": 2}, (0,)),
    "gold-trees": ({"vars.gold_trees": True, **NO_PARSER}, (0,)),
}


def run(corpus: str, config: str, overrides: dict[str, Any]) -> dict[str, Any]:
    """Train, and score the checkpoint that is best on dev, as the workflows do."""
    start = time.time()
    paths = {f"paths.{split}": f"corpus/{corpus}/{split}.spacy" for split in ("train", "dev")}
    if config == "stock":
        stock = init_config(lang="zh", pipeline=["ner"], optimize="efficiency", silent=True)
        filled = load_config_from_str(stock.to_str(), paths | overrides)
    else:
        filled = load_config(f"configs/{config}.cfg", paths | overrides)
        filled["components"] = {n: filled["components"][n] for n in filled["nlp"]["pipeline"]}
    with TemporaryDirectory() as folder:
        train(init_nlp(filled), Path(folder), stdout=io.StringIO())
        seconds = round(time.time() - start)
        scores = score(Path(folder, "model-best"), corpus)
    return {"config": config, "overrides": overrides, "seconds": seconds, **scores}


def score(model: Path, corpus: str) -> dict[str, Any]:
    nlp = spacy.load(model)
    test = Path("corpus", corpus, "test.spacy")
    if corpus == "srl":
        examples = make_parsed_corpus(test, nlp.config["vars"]["gold_trees"])(nlp)
        prefix, scores = "srl_", nlp.get_pipe("srl_gcn").score(list(examples))
    else:
        prefix, scores = "ents_", nlp.evaluate(list(Corpus(test)(nlp)))
    return {
        "dev_f": nlp.meta["performance"][f"{prefix}f"],
        **{key: value for key, value in scores.items() if key.startswith(prefix)},
    }


def ner_runs() -> Iterator[tuple[str, partial]]:
    for name, overrides in NER_ABLATIONS.items():
        static = {"paths.vectors": "zh_core_web_md"} | overrides
        yield f"weibo-{name}", partial(run, "weibo", "ner_static", static)
    for corpus in ("weibo", "resume"):
        yield f"{corpus}-stock", partial(run, corpus, "stock", {"training.max_steps": 1600})


def srl_runs() -> Iterator[tuple[str, partial]]:
    yield "rules", partial(role_rules.measure, "zh_core_web_sm")
    for name, (overrides, seeds) in SRL_VARIANTS.items():
        for seed in seeds:
            yield f"{name}.{seed}", partial(run, "srl", "srl", overrides | {"system.seed": seed})


if __name__ == "__main__":
    group, *wanted = sys.argv[1:]
    for name, job in {"ner": ner_runs, "srl": srl_runs}[group]():
        if name in wanted or not wanted:
            remembered(Path("metrics", group, f"{name}.json"), job)
