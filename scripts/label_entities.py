"""Make the corpora of the entity model fast: python -m scripts.label_entities CORPUS FOLDER.

A small encoder knows few names, and takes a word such as 苹果 for one unless it has seen many
ordinary uses. So the entity model default labels more text for it. It learns `first.jsonl`, and
then `last.jsonl`, which has few of default's mistakes.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from annotation.places import LABELS, read_places, to_records
from spacy_wsd_gcn.doc.attributes import entities_of
from spacy_wsd_gcn.doc.records import Label, Record, write_records
from spacy_wsd_gcn.formats.corpus import inventory_records
from spacy_wsd_gcn.formats.readers import read_labelled
from spacy_wsd_gcn.inventory.built_in import read_built_in

from .loading import load
from .prepare_builtin import TRAINING_LABELS, word_at

REAL_SENTENCES = 40_000
NAMELESS_SHARE = 0.3
"""Of the other sentences, those with no name teach least, so only this share of them is kept."""


def uses_of_names() -> dict[str, list[str]]:
    """For each word that can be a name, the project's own texts with it, in any of its senses."""
    inventory, uses = read_built_in(), defaultdict(list)
    names = {s.word for s in inventory.values() if s.kind not in ("", "function")}
    names = {word for word in names if len(word) > 1}
    queries = read_labelled(LABELS / "written-queries.jsonl")
    for record in (*inventory_records(inventory.values()), *queries):
        for word in sorted(names.intersection(word_at(record, *span) for span in record.spans)):
            uses[word].append(record.text)
    return uses


def labelled(texts: Iterable[str]) -> dict[str, Record]:
    nlp, texts = load("default", "lgn_ner"), list(dict.fromkeys(texts))
    return {
        text: Record(text, "", entities=[Label(e["start"], e["end"], e["label"]) for e in found])
        for text, found in zip(texts, map(entities_of, nlp.pipe(texts)), strict=True)
    }


def in_pairs(records: list[Record]) -> Iterator[Record]:
    """Two uses of a word in one text teach it to judge each by its own context."""
    for first, second in zip(records[::2], records[1::2], strict=False):
        shift = len(start := first.text.rstrip("。") + "，")
        moved = (Label(a + shift, b + shift, label) for a, b, label in second.entities)
        yield Record(start + second.text, "", entities=[*first.entities, *moved])


def write_last(gold: list[Record], folder: Path) -> list[Record]:
    """Also return the uses of names, one in each record."""
    chance, uses = random.Random(0), uses_of_names()
    own = labelled(text for texts in uses.values() for text in texts)
    shuffled = ([own[t] for t in chance.sample(texts, len(texts))] for texts in uses.values())
    write_records(folder / "last.jsonl", [*gold, *(p for r in shuffled for p in in_pairs(r))])
    return list(own.values())


def main(corpus: Path, folder: Path) -> None:
    chance, gold = random.Random(0), read_labelled(corpus, entities=True)
    known, names = {record.text for record in gold}, write_last(gold, folder)
    real = to_records(place for name in TRAINING_LABELS for place in read_places(name))
    more = labelled(chance.sample([r.text for r in real if r.text not in known], REAL_SENTENCES))
    kept = [r for r in more.values() if r.entities or chance.random() < NAMELESS_SHARE]
    write_records(folder / "first.jsonl", [*gold, *gold, *kept, *names])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
