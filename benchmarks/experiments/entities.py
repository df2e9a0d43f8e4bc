"""Ablations and baselines of lgn_ner, and senses as a feature of spaCy's `ner`."""

from collections.abc import Callable, Iterator
from functools import cache

import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training import Corpus, Example
from spacy.util import registry
from thinc.api import Config

from benchmarks.experiments.runner import (
    STOCK_NER,
    Experiment,
    Overrides,
    Scores,
    best_scores,
    test_file,
    trained,
)

MODEL = "components.lgn_ner.model"
ABLATIONS: dict[str, Overrides] = {
    "full": {},
    "no-relay": {f"{MODEL}.relay": False},
    "no-lexicon": {f"{MODEL}.lexicon": False, f"{MODEL}.segmentation": False},
    "no-segmentation": {f"{MODEL}.segmentation": False},
    "no-swapping": {"corpora.train.augmenter.copies": 0},
    "no-crf": {f"{MODEL}.crf": False},
    **{f"steps-{n}": {f"{MODEL}.steps": n} for n in (1, 2, 3)},
}
BUILT_IN = {f"{MODEL}.encoder.pretrained": "default"}
ENCODERS: dict[str, Overrides] = {
    "built-in": BUILT_IN,
    "eight-layers": {f"{MODEL}.encoder.tuned_layers": 8},
}


def measure(config: Config) -> Scores:
    nlp = trained(config, checkpoint="best")
    return best_scores(nlp, nlp.evaluate(list(Corpus(test_file(config))(nlp))), "ents_")


def ablations() -> Iterator[Experiment]:
    for name, overrides in ABLATIONS.items():
        static = {"paths.vectors": "zh_core_web_md"} | overrides
        yield Experiment(f"ner/weibo-{name}", "weibo", "ner_static", static, measure)
    for name, overrides in ENCODERS.items():
        run = {"paths.vectors": "zh_core_web_md", "vars.steps": 340, "vars.eval_every": 170}
        yield Experiment(f"ner/weibo-{name}", "weibo", "ner", run | overrides, measure)
    for corpus in ("weibo", "resume"):
        steps = {"training.max_steps": 1600}
        yield Experiment(f"ner/{corpus}-stock", corpus, STOCK_NER, steps, measure)


@cache
def tagged(split: str) -> list[tuple[bytes, list[str]]]:
    nlp = spacy.blank("zh")
    nlp.add_pipe("wsd_gcn")
    gold = list(DocBin().from_disk(f"corpus/weibo/{split}.spacy").get_docs(nlp.vocab))
    docs = nlp.pipe(doc.text for doc in gold)
    return [(g.to_bytes(), [t._.sense for t in doc]) for g, doc in zip(gold, docs, strict=True)]


@registry.readers("tagged_weibo")
def read_tagged(split: str, senses: bool) -> Callable[[Language], list[Example]]:
    def examples(nlp: Language) -> list[Example]:
        made = []
        for data, labels in tagged(split):
            gold = nlp.make_doc("").from_bytes(data)
            made.append(Example(nlp.make_doc(gold.text), gold))
            for token, label in zip(made[-1].predicted, labels if senses else (), strict=False):
                token._.sense = label
        return made

    return examples


def measure_senses(config: Config) -> Scores:
    """The texts are tagged once, and not on every epoch as `annotating_components` would."""
    config["nlp"]["pipeline"] = ["ner"]
    del config["components"]["wsd_gcn"]
    config["training"].update(frozen_components=[], annotating_components=[])
    scores = {}
    for name, senses in {"without": False, "with": True}.items():
        reader = {"@readers": "tagged_weibo", "senses": senses}
        config["corpora"] = {split: {**reader, "split": split} for split in ("train", "dev")}
        nlp = trained(config, checkpoint="best")
        scores[name] = nlp.evaluate(read_tagged("test", senses)(nlp))["ents_f"]
    return scores


def sense_feature() -> Iterator[Experiment]:
    yield Experiment("ner-senses", "weibo", "ner_senses", {}, measure_senses)
