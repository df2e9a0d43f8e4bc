"""Fit the inventory's new words into a built-in sense model, with no retraining.

python -m scripts.add_words NAME

Their rows come from a linear fit to their examples and labelled uses. A first fit leaves out some
real uses, which choose the temperature and give the accuracy that is printed.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from annotation.places import read_places, to_records
from spacy_wsd_gcn.inventory.ids import NO_SENSE, split_id
from spacy_wsd_gcn.inventory.index import SenseIndex
from spacy_wsd_gcn.inventory.lexicon import UNTAGGED
from spacy_wsd_gcn.pretrained.models import folder_of
from spacy_wsd_gcn.pretrained.pipelines import find_wsd
from spacy_wsd_gcn.wsd.pipe import SenseTagger
from spacy_wsd_gcn.wsd.storage import INDEX_FILE
from spacy_wsd_gcn.wsd.targets import Target

from .calibrate import TEMPERATURES, cooled, loss_on
from .finish_builtin import fit_rows, to_targets
from .loading import load
from .prepare_builtin import TRAINING_LABELS

LEFT_OUT_SHARE = 5


def is_right(wsd: SenseTagger, targets: Sequence[Target]) -> list[bool]:
    return [
        target.label == (NO_SENSE if none >= UNTAGGED else next(iter(scores)))
        for target, (scores, none) in wsd.embedder.score(targets, wsd.lexicon).items()
    ]


def main(name: str) -> None:
    wsd, path = find_wsd(load(name)), folder_of("wsd_gcn", name) / INDEX_FILE
    stored = SenseIndex.from_bytes(path.read_bytes())
    if not (words := wsd.inventory.ids.keys() - stored.keys()):
        sys.exit(f"The model {name} has every word already.")
    places = (place for labels in TRAINING_LABELS for place in read_places(labels))
    uses = to_targets(wsd, to_records(p for p in places if split_id(p.sense)[0] in words))
    left_out = uses[::LEFT_OUT_SHARE]
    fit_rows(wsd, [use for i, use in enumerate(uses) if i % LEFT_OUT_SHARE], words)
    figures = {
        "words": len(words),
        "uses": len(left_out),
        "accuracy": fmean(is_right(wsd, left_out)),
    }
    batches, lexicon = list(wsd.model.embed(left_out)), wsd.lexicon
    temperature = min(
        map(float, TEMPERATURES),
        key=lambda t: loss_on(wsd, batches, replace(lexicon, index=cooled(lexicon.index, t))),
    )
    fit_rows(wsd, uses, words)
    added = cooled({word: wsd.lexicon.index[word] for word in sorted(words)}, temperature)
    path.write_bytes(SenseIndex(stored | added).to_bytes(coarse=True))
    print(figures, f"Temperature {temperature:.1f}")


if __name__ == "__main__":
    main(sys.argv[1])
