"""Make the corpus of the built-in sense models: python -m scripts.prepare_builtin OUT [--written].

With --written it holds only the project's own text, and so needs no assets.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from annotation.places import LABELS, read_places, to_records
from spacy_wsd_gcn.doc.records import Label, Record, write_records
from spacy_wsd_gcn.formats.corpus import example_record, inventory_records
from spacy_wsd_gcn.formats.readers import read_labelled
from spacy_wsd_gcn.inventory.built_in import DATA, read_built_in
from spacy_wsd_gcn.inventory.finder import Finder, Usage
from spacy_wsd_gcn.inventory.ids import NO_SENSE, split_id
from spacy_wsd_gcn.inventory.reading import dump_senses
from spacy_wsd_gcn.inventory.senses import Sense
from spacy_wsd_gcn.reverse.everyday import read_everyday
from spacy_wsd_gcn.text.script import fold
from spacy_wsd_gcn.text.segment import Passage
from spacy_wsd_gcn.wsd.targets import Target

TRAINING_LABELS = ("concordance", "doubtful")
HELD_OUT_SHARE = 12
COMMON_SENSE = 0.15
WRITTEN_DEV_SIZE = 2000


def is_held_out(word: str) -> bool:
    """The network never trains on some words, so that adding a word can be measured on them."""
    return len(word) > 1 and crc32(word.encode()) % HELD_OUT_SHARE == 0


def word_at(record: Record, start: int, end: int, label: str) -> str:
    return fold(split_id(label, record.text[start:end])[0])


def targets_at(record: Record, spans: Sequence[Label]) -> list[Target]:
    """Some of a `record`'s labelled `spans`, in one passage."""
    passage = Passage(record.text)
    return [
        Target(passage, *passage.from_original(s.start, s.end), word_at(record, *s), s.label)
        for s in spans
    ]


def only(records: Sequence[Record], *, held_out: bool) -> list[Record]:
    """The records with only the labels of the words that are held out, or of the others."""
    narrowed = (
        replace(r, spans=[s for s in r.spans if is_held_out(word_at(r, *s)) == held_out])
        for r in records
    )
    return [record for record in narrowed if record.spans]


def bare_words(real: Sequence[Record]) -> Iterator[Record]:
    """Each word alone, once in each of its common senses, so that a bare query is left in doubt."""
    counts = Counter(span.label for record in real for span in record.spans)
    for word, senses in read_built_in().words.items():
        total = sum(counts[sense.id] for sense in senses)
        for sense in senses:
            is_brand = sense.kind in ("org", "product")
            if is_brand or counts[sense.id] >= COMMON_SENSE * total:
                yield example_record(word, word, sense.id)


def counterexamples() -> Iterator[Record]:
    for line in (DATA / "counterexamples.txt").read_text("utf8").splitlines():
        yield example_record(line[line.index("[") + 1 : line.index("]")], line, NO_SENSE)


def add_other_words(examples: Sequence[Record]) -> None:
    """Give the inventory's examples the labels of the doubtful words around their own."""
    others = {r.text: r.spans for r in read_labelled(LABELS / "doubtful-examples.jsonl")}
    for example in examples:
        (own,) = example.spans
        spans = others.get(example.text, ())
        example.spans.extend(s for s in spans if s.end <= own.start or s.start >= own.end)


def glosses(senses: Sequence[Sense]) -> Iterator[Record]:
    """Each gloss as the model reads it, so that the encoder learns to place a sense by one."""
    for sense in senses:
        yield example_record(sense.word, f"[{sense.word}]：{sense.gloss}", sense.id)


def add_fragments(records: Sequence[Record]) -> None:
    """Label some characters inside everyday words NONE.

    The finder proposes these only where Jieba cuts the word in two (看|台上), too seldom to learn.
    """
    words, seen = read_built_in().ids, set()
    whole = {sense.word for sense in read_everyday() if len(sense.word) == 2}
    find = Finder(words, Usage({}, set((DATA / "compounds.txt").read_text("utf8").split())))
    for record in records:
        passage = Passage(record.text)
        taken = {i for start, end, _ in find(passage) for i in range(start, end)}
        labelled = {i for span in record.spans for i in range(span.start, span.end)}
        for start, _, word, _ in (word for word in passage.words if word.text in whole):
            for i, character in enumerate(word):
                first, last = passage.to_original(start + i, start + i + 1)
                is_free = start + i not in taken and first not in labelled
                if character in words and is_free and (word, i) not in seen:
                    seen.add((word, i))
                    record.add(first, last, NO_SENSE)


def main(out: Path, *, only_written: bool) -> None:
    senses = list(read_built_in().values())
    examples = inventory_records(senses)
    if only_written:
        random.Random(0).shuffle(examples)
        real, dev, examples = [], examples[:WRITTEN_DEV_SIZE], examples[WRITTEN_DEV_SIZE:]
        senses = [replace(sense, examples=()) for sense in senses]
    else:
        real = to_records(place for name in TRAINING_LABELS for place in read_places(name))
        dev = to_records(place for name in ("dev", "dev-rest") for place in read_places(name))
        for name in ("dev", "test"):
            write_records(out / f"real-{name}.jsonl", to_records(read_places(name)))
    queries = read_labelled(LABELS / "written-queries.jsonl")
    write_records(out / "examples.jsonl", only(examples, held_out=False))
    add_other_words(examples)
    train = [*real, *examples, *queries, *counterexamples(), *bare_words(real), *glosses(senses)]
    add_fragments(real)
    write_records(out / "train.jsonl", train if only_written else only(train, held_out=False))
    write_records(out / "held-out.jsonl", only(train, held_out=True))
    write_records(out / "dev.jsonl", dev)
    (out / "inventory.jsonl").write_bytes(dump_senses(senses))


if __name__ == "__main__":
    main(Path(sys.argv[1]), only_written="--written" in sys.argv)
