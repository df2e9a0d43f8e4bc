"""Compare training recipes without a test set.

SemEval's dev set is too small to tell recipes apart, so every third training item is held out.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from thinc.api import Config

from benchmarks.experiments import damage
from benchmarks.experiments.paper import (
    ADVERSARY,
    CLOZE,
    MODEL,
    RATE,
    RIDGE,
    on_frozen_encoder,
    variant,
)
from benchmarks.experiments.runner import Experiment, Overrides, Scores, corpus, trained
from benchmarks.experiments.scoring import log_loss, scores_of
from spacy_wsd_gcn.doc.records import write_records
from spacy_wsd_gcn.pretrained.pipelines import find_wsd
from spacy_wsd_gcn.wsd.training.scorer import Outcome

CORPUS = "semeval-thirds"
PLAIN = variant(gru=False, graph=False, fusion=None) | {"vars.steps": 168, "vars.window": 128}
FULL = PLAIN | variant(algorithm="freelb")
WRITTEN = {"paths.inventory": "senses/semeval.tsv", "vars.steps": 434}
DEEP = {f"{MODEL}.encoder.tuned_layers": 8}
QUICK = {f"{MODEL}.encoder.rate_scale": 3.0}
BUILT_IN = {f"{MODEL}.encoder.pretrained": "default"}
PARSER, PARSING = "zh_core_web_sm", ["tok2vec", "parser"]
SYNTAX = {
    f"{MODEL}.syntax": True,
    "nlp.pipeline": [*PARSING, "wsd_gcn"],
    "nlp.tokenizer.@tokenizers": "spacy.zh.ChineseTokenizer",
    "nlp.tokenizer.segmenter": "pkuseg",
    "initialize.tokenizer": {
        "pkuseg_model": {"@misc": "spacy_wsd_gcn.pkuseg_model.v1", "pipeline": PARSER}
    },
    "training.frozen_components": PARSING,
    "training.annotating_components": PARSING,
    **{f"components.{name}": {"source": PARSER} for name in PARSING},
}
RECIPES: dict[str, Overrides] = {
    "plain": PLAIN,
    "full": FULL,
    "layers": PLAIN | DEEP,
    "averages": PLAIN | {"training.optimizer.use_averages": True},
    "syntax": PLAIN | SYNTAX,
    "ridge": PLAIN | RIDGE,
    "written": PLAIN | WRITTEN,
    "written-cloze": PLAIN | WRITTEN | CLOZE,
    "full-written": FULL | WRITTEN,
    "full-written-cloze": FULL | WRITTEN | CLOZE,
    "full-written-cloze-deep": FULL | WRITTEN | CLOZE | DEEP | QUICK,
    "full-written-cloze-built-in": FULL | WRITTEN | CLOZE | BUILT_IN,
    "full-written-ridge": FULL | WRITTEN | RIDGE,
}
PROBE_START = on_frozen_encoder("semeval") | variant(gru=False, graph=False, fusion=None)
PROBE_START |= {"vars.steps": 84}
FROZEN = PROBE_START | {"initialize.components": {}, RATE: 0.003, "vars.steps": 336}
TYPOS = {"corpora.train.augmenter": {"@augmenters": damage.TYPOS, "copies": 2, "rate": 0.15}}
# These are also scored on damaged text.
DAMAGE_RECIPES: dict[str, Overrides] = {
    "frozen-short": FROZEN | {"vars.steps": 84},
    "frozen-ridge": PROBE_START,
    "frozen-ridge-stages": PROBE_START | variant(),
    "frozen-ridge-freelb": PROBE_START | variant(algorithm="freelb"),
    "frozen-ridge-typos": PROBE_START | TYPOS | {"vars.steps": 168},
    "frozen": FROZEN,
    **{
        f"frozen-{epsilon}": FROZEN
        | {f"{ADVERSARY}.algorithm": "freelb", f"{ADVERSARY}.epsilon": epsilon}
        for epsilon in (0.03, 0.1, 0.3)
    },
    "rate": PLAIN | QUICK,
    "tuned-freelb": PLAIN | QUICK | {f"{ADVERSARY}.algorithm": "freelb"},
    "tuned-typos": PLAIN | QUICK | TYPOS,
}


def measure(config: Config, *, damaged: bool) -> Scores:
    nlp, held_out = trained(config), corpus(CORPUS, "test")
    docs = nlp.pipe((record.text for record in held_out), disable=["wsd_gcn"])
    spans = [record.spans[0] for record in held_out]
    ranked = find_wsd(nlp).rank((d, s.start, s.end) for d, s in zip(docs, spans, strict=True))
    gold = [span.label for span in spans]
    outcomes = [
        Outcome(label.split(".")[0], label, next(iter(found)), 1.0, True)
        for found, label in zip(ranked, gold, strict=True)
    ]
    result = {"held_out": {**scores_of(outcomes), "log_loss": log_loss(ranked, gold)}}
    return {**result, "robustness": damage.measure(nlp, held_out)} if damaged else result


def experiments() -> Iterator[Experiment]:
    records = corpus("semeval", "all")
    kept = [record for i, record in enumerate(records) if i % 3]
    # The dev set is there only because spaCy's loop must have something to score.
    for split, part in {"train": kept, "dev": kept[:4], "test": records[::3]}.items():
        write_records(Path("corpus", CORPUS, f"{split}.jsonl"), part)
    for name, overrides in (RECIPES | DAMAGE_RECIPES).items():
        score = partial(measure, damaged=name in DAMAGE_RECIPES)
        yield Experiment(f"paper/recipes/{name}", CORPUS, "default", overrides, score)
