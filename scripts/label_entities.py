"""Make the corpus of the entity model fast: python -m scripts.label_entities CORPUS OUTPUT.

A small encoder knows few names, and takes a word such as 苹果 for one unless it has seen many
ordinary uses. So the entity model default labels more text for it.
"""

import random
import sys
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


def uses_of_names() -> list[Record]:
    """The project's own texts with a word that can be a name, in any of its senses."""
    inventory = read_built_in()
    names = {s.word for s in inventory.values() if s.kind not in ("", "function")}
    queries = read_labelled(LABELS / "written-queries.jsonl")
    return [
        record
        for record in (*inventory_records(inventory.values()), *queries)
        if any(len(word := word_at(record, *s)) > 1 and word in names for s in record.spans)
    ]


def labelled(records: list[Record]) -> list[Record]:
    nlp, texts = load("default", "lgn_ner"), list(dict.fromkeys(record.text for record in records))
    return [
        Record(text, "", entities=[Label(e["start"], e["end"], e["label"]) for e in found])
        for text, found in zip(texts, map(entities_of, nlp.pipe(texts)), strict=True)
    ]


def main(corpus: Path, output: Path) -> None:
    chance, gold = random.Random(0), read_labelled(corpus, entities=True)
    known = {record.text for record in gold}
    real = to_records(place for name in TRAINING_LABELS for place in read_places(name))
    more = labelled(chance.sample([r for r in real if r.text not in known], REAL_SENTENCES))
    more = [record for record in more if record.entities or chance.random() < NAMELESS_SHARE]
    write_records(output, [*gold, *gold, *more, *labelled(uses_of_names())])


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
