"""What a built-in model learns from five examples, on words that its network never saw.

python -m benchmarks.teaching MODEL [dev|test]
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from annotation.places import read_places, to_records
from scripts.calibrate import FEW, is_for_calibration
from scripts.loading import load
from scripts.prepare_builtin import is_held_out, targets_at, word_at
from spacy_wsd_gcn.cli.reports import print_table, save_json
from spacy_wsd_gcn.inventory.ids import NO_SENSE
from spacy_wsd_gcn.inventory.index import SenseIndex
from spacy_wsd_gcn.inventory.lexicon import UNTAGGED, Lexicon
from spacy_wsd_gcn.inventory.senses import Sense
from spacy_wsd_gcn.pretrained.pipelines import find_wsd
from spacy_wsd_gcn.wsd.pipe import SenseTagger
from spacy_wsd_gcn.wsd.targets import Target


def real_uses(half: str) -> dict[str, list[Target]]:
    uses = defaultdict(list)
    for record in to_records(read_places("concordance")):
        for span in record.spans:
            word = word_at(record, *span)
            if is_held_out(word) and is_for_calibration(word) == (half == "dev"):
                uses[word] += targets_at(record, [span])
    return uses


def tags(wsd: SenseTagger, base: Lexicon, senses: Sequence[Sense], uses: Sequence[Target]) -> list:
    """The gold label and the tag of each use, once the senses are added to a lexicon."""
    wsd.lexicon = base
    wsd.add_senses(senses)
    results = wsd.embedder.score(uses, wsd.lexicon).items()
    return [(t.label, next(iter(s)) if none < UNTAGGED else NO_SENSE) for t, (s, none) in results]


def without(lexicon: Lexicon, sense: Sense) -> Lexicon:
    """The lexicon of one word, less a sense."""
    others = [other for other in lexicon.inventory.senses_of(sense.word) if other != sense]
    rows = lexicon.index[sense.word]
    index = SenseIndex({sense.word: rows.where(label != sense.id for label in rows.labels)})
    return Lexicon(Lexicon().inventory.updated(others), index)


def measure(wsd: SenseTagger, uses_of: dict[str, list[Target]]) -> dict[str, float]:
    """Each figure is a mean over senses."""
    built_in, shares = wsd.lexicon, defaultdict(list)

    def note(name: str, outcomes: list[bool]) -> None:
        shares[name] += [fmean(outcomes)] if outcomes else []

    for word, uses in uses_of.items():
        if len(senses := built_in.inventory.senses_of(word)) < 2:
            continue
        few = [replace(sense, examples=sense.examples[:FEW]) for sense in senses]
        together = tags(wsd, Lexicon(), few, uses)
        for sense, added in zip(senses, few, strict=True):
            note("every sense added: right", [t == g for g, t in together if g == sense.id])
            for name, base in (("alone", Lexicon()), ("beside others", without(built_in, sense))):
                pairs = tags(wsd, base, [added], uses)
                note(f"{name}: its uses tagged", [t == g for g, t in pairs if g == sense.id])
                note(f"{name}: other uses left", [t != sense.id for g, t in pairs if g != sense.id])
    wsd.lexicon = built_in
    return {name: fmean(values) for name, values in shares.items()}


def main(model: str, half: str = "test") -> None:
    shares = measure(find_wsd(load(model)), real_uses(half))
    print_table(["", "%"], shares.items())
    save_json(Path("metrics", "builtin", f"{model}-teaching-{half}.json"), shares)


if __name__ == "__main__":
    main(*sys.argv[1:])
