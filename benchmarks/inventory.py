"""How well the inventory covers real text, and how well readers agree on its labels.

python -m benchmarks.inventory
"""

from pathlib import Path
from statistics import fmean

from annotation.places import LABELS, read_places
from spacy_wsd_gcn.bulk.loading import PipelineSpec
from spacy_wsd_gcn.cli.reports import save_json
from spacy_wsd_gcn.inventory.ids import split_id
from spacy_wsd_gcn.pretrained.pipelines import find_wsd
from spacy_wsd_gcn.text.segment import Passage


def agreement(first: str, second: str) -> float:
    labels = {place[:2]: place.sense for place in read_places(first)}
    return fmean(labels.get(place[:2]) == place.sense for place in read_places(second))


def main() -> None:
    wsd = find_wsd(PipelineSpec("fast").load())
    inventory, find = wsd.inventory, wsd.scope.finder(wsd.lexicon)
    marks, known, proposed = list(read_places("ambiguous")), [], []
    for line, offset, sense in marks:
        word, passage = split_id(sense)[0], Passage(line.text)
        known.append(bool(inventory.senses_of(word)))
        found = {passage.to_original(start, end) for start, end, _ in find(passage)}
        proposed += [(offset, offset + len(word)) in found] if known[-1] else []
    verdicts = (LABELS.parent / "wordnet-check.tsv").read_text("utf8").splitlines()
    figures = {
        "words": len(inventory.ids),
        "senses": len(inventory),
        "examples": sum(len(sense.examples) for sense in inventory.values()),
        "labelled_uses": sum(1 for name in ("concordance", "doubtful") for _ in read_places(name)),
        "ambiguous_uses": len(marks),
        "in_inventory": fmean(known),
        "of_those_proposed": fmean(proposed),
        "training_agreement": agreement("concordance", "concordance-again"),
        "test_agreement": agreement("first-reading", "second-reading"),
        "later_agreement": agreement("later-first-reading", "later-second-reading"),
        "links_right": fmean(row.endswith("right") for row in verdicts),
    }
    print(figures)
    save_json(Path("metrics", "inventory", "coverage.json"), figures)


if __name__ == "__main__":
    main()
