"""spaCy's `ner` on Weibo, with and without senses: python -m benchmarks.ner_senses.

The texts are tagged once, and not on every epoch as `annotating_components` would.
"""

import io
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config, registry

from spacy_wsd_gcn.cli.reports import save_json


@cache
def tagged(split: str) -> list[tuple[bytes, list[str]]]:
    nlp = spacy.blank("zh")
    nlp.add_pipe("wsd_gcn")
    gold = list(DocBin().from_disk(f"corpus/weibo/{split}.spacy").get_docs(nlp.vocab))
    docs = nlp.pipe(doc.text for doc in gold)
    return [(g.to_bytes(), [t._.sense for t in doc]) for g, doc in zip(gold, docs, strict=True)]


@registry.readers("tagged_weibo")
def read(split: str, senses: bool) -> Callable[[Language], list[Example]]:
    def examples(nlp: Language) -> list[Example]:
        made = []
        for data, labels in tagged(split):
            gold = nlp.make_doc("").from_bytes(data)
            made.append(Example(nlp.make_doc(gold.text), gold))
            for token, label in zip(made[-1].predicted, labels if senses else (), strict=False):
                token._.sense = label
        return made

    return examples


def run(senses: bool, seed: int) -> float:
    config = load_config("configs/ner_senses.cfg", {"system.seed": seed})
    config["nlp"]["pipeline"] = ["ner"]
    del config["components"]["wsd_gcn"]
    config["training"].update(frozen_components=[], annotating_components=[])
    for split in ("train", "dev"):
        config["corpora"][split] = {"@readers": "tagged_weibo", "split": split, "senses": senses}
    with TemporaryDirectory() as folder:
        train(init_nlp(config), Path(folder), stdout=io.StringIO())
        best = spacy.load(Path(folder, "model-best"))
    return best.evaluate(read("test", senses)(best))["ents_f"]


if __name__ == "__main__":
    result = {"without": run(False, 0), "with": run(True, 0)}
    print(result)
    save_json(Path("metrics/ner-senses.json"), result)
