"""Label the other words of a corpus where a model is sure.

python -m scripts.self_label MODEL CORPUS OUTPUT [--student]

These labels cost training no more text. They also restore each sense's real frequency, which
labelling only the doubtful uses would distort. A student gets less sure labels too, and more text.
"""

import random
import sys
from collections import defaultdict
from itertools import chain, islice, zip_longest
from pathlib import Path

from spacy.util import minibatch

from annotation.texts import read_sentences
from spacy_wsd_gcn.doc.records import Label, Record, write_records
from spacy_wsd_gcn.formats.readers import read_labelled
from spacy_wsd_gcn.inventory.ids import NO_SENSE
from spacy_wsd_gcn.text.segment import Passage
from spacy_wsd_gcn.wsd.pipe import SenseTagger
from spacy_wsd_gcn.wsd.targets import Target

from .finish_builtin import keep_listed_compounds
from .loading import load
from .prepare_builtin import is_held_out

SURE, SURE_FOR_STUDENT = 0.95, 0.6
MORE_SENTENCES = 60_000


def add_labels(wsd: SenseTagger, records: list[Record], sure: float) -> None:
    find, owners = wsd.scope.finder(wsd.lexicon), {}
    for record in records:
        passage = Passage(record.text)
        taken = {i for span in record.spans for i in range(span.start, span.end)}
        for start, end, word in find(passage):
            first, last = passage.to_original(start, end)
            if taken.isdisjoint(range(first, last)) and not is_held_out(word):
                owners[Target(passage, start, end, word)] = record, first, last
    for target, (scores, none) in wsd.embedder.score(list(owners), wsd.lexicon).items():
        record, first, last = owners[target]
        label, score = next(iter(scores.items()))
        if none >= sure or min(score, 1 - none) >= sure:
            record.spans.append(Label(first, last, NO_SENSE if none >= sure else label))


def more_text(records: list[Record]) -> list[Record]:
    """Other real sentences. Most of the text is news, so each kind of text gives as many."""
    known, by_kind = {record.text for record in records}, defaultdict(list)
    sentences = [s for s in read_sentences(held_out=False) if s.text not in known]
    for sentence in random.Random(0).sample(sentences, len(sentences)):
        by_kind[sentence.line.kind].append(Record(sentence.text, sentence.line.file))
    return list(islice(filter(None, chain(*zip_longest(*by_kind.values()))), MORE_SENTENCES))


def main(model: str, corpus: Path, output: Path, *, for_student: bool) -> None:
    wsd = load(model).get_pipe("wsd_gcn")
    wsd.model.encoder.network.keeps_all = True
    keep_listed_compounds(wsd)
    records = read_labelled(corpus)
    records += more_text(records) if for_student else []
    for group in minibatch(sorted(records, key=lambda record: len(record.text)), 1000):
        add_labels(wsd, group, SURE_FOR_STUDENT if for_student else SURE)
    write_records(output, [record for record in records if record.spans])


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:4]), for_student="--student" in sys.argv)
