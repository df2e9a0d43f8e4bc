"""Finish a trained sense model, and write it into the package.

python -m scripts.finish_builtin PIPELINE CORPUS NAME

It is whitened, learns to compose a sense from a gloss or a few examples, is calibrated for added
senses, gets rows for brands and for held-out words, and has its scores calibrated on dev data.
"""

import random
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy
import spacy
from spacy.language import Language
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_wsd_gcn.doc.records import Record
from spacy_wsd_gcn.encoder.embedded import EmbeddedEncoder
from spacy_wsd_gcn.formats.corpus import make_corpus, make_example, make_word_batcher
from spacy_wsd_gcn.formats.readers import read_labelled
from spacy_wsd_gcn.inventory.built_in import DATA, read_built_in
from spacy_wsd_gcn.inventory.finder import Usage
from spacy_wsd_gcn.inventory.index import SenseIndex
from spacy_wsd_gcn.text.script import fold
from spacy_wsd_gcn.text.segment import Passage
from spacy_wsd_gcn.wsd.pipe import SenseTagger
from spacy_wsd_gcn.wsd.targets import Target
from spacy_wsd_gcn.wsd.training import gold, start
from spacy_wsd_gcn.wsd.training.trainer import Trainer

from .calibrate import calibrate, cool
from .export_model import export, share_adapters
from .prepare_builtin import word_at
from .whiten import whiten

GLOSS_RATE, GLOSS_BATCH, GLOSS_STEPS = 0.001, 96, 350
GLOSS_SHARE = 2.0
"""Chosen on the dev set of MiCLS."""


def to_targets(wsd: SenseTagger, records: list[Record]) -> list[Target]:
    examples = (make_example(wsd.nlp, record) for record in records)
    return list(gold.gold_targets(examples, wsd.inventory, lambda doc: Passage(doc.text)))


def learn_glosses(nlp: Language, wsd: SenseTagger, path: Path) -> None:
    network = wsd.model.network
    network.settings = replace(network.settings, gloss_share=GLOSS_SHARE)
    wsd.trainer, examples = Trainer("glosses"), list(make_corpus(path)(nlp))
    random.shuffle(examples)
    batches = list(make_word_batcher(GLOSS_BATCH)(examples))[:GLOSS_STEPS]
    optimizer = Adam(GLOSS_RATE, L2=0.0)
    wsd.model.shims[0].rate_scales = {"": 1.0, "trust": 10.0}
    for step, batch in enumerate(batches):
        optimizer.learn_rate = GLOSS_RATE * (1 - step / len(batches))
        wsd.update(batch, sgd=optimizer)


def fit_rows(wsd: SenseTagger, targets: list[Target], more_words: Iterable[str] = ()) -> None:
    """Give the targets' words, and any `more_words`, new rows by a linear fit."""
    words = dict.fromkeys([*(target.word for target in targets), *sorted(more_words)])
    senses = [sense for word in words for sense in wsd.inventory.words[word]]
    rows = start.first_index(wsd.embedder, senses, targets, ridge=True, priors=0.5)
    wsd.lexicon = replace(wsd.lexicon, index=SenseIndex(wsd.lexicon.index | rows))


def fit_brands(wsd: SenseTagger, records: list[Record]) -> None:
    """Fit the words that are also brands again. In a query, one small cue decides between their
    senses, and a linear fit finds it more often than training did."""
    brands = (sense for sense in wsd.inventory.values() if sense.kind in ("org", "product"))
    words = {fold(sense.word) for sense in brands if len(sense.word) > 1}
    records = [r for r in records if any(word_at(r, *span) in words for span in r.spans)]
    fit_rows(wsd, [target for target in to_targets(wsd, records) if target.word in words])


def keep_listed_compounds(wsd: SenseTagger) -> None:
    """A single character's place in a longer word is taken from the checked list alone."""
    longer = {c for c in wsd.lexicon.usage.compounds if c.index("]") - c.index("[") > 2}
    listed = (DATA / "compounds.txt").read_text("utf8").split()
    wsd.lexicon = replace(wsd.lexicon, usage=Usage({}, longer.union(listed)))


def main(pipeline: Path, corpus: Path, name: str) -> None:
    fix_random_seed(0)
    numpy.random.seed(0)
    nlp = spacy.load(pipeline)
    wsd = nlp.get_pipe("wsd_gcn")
    if isinstance(encoder := wsd.model.encoder, EmbeddedEncoder):
        if encoder.is_frozen:
            encoder.network.keeps_all = True  # Training left nearly all these texts in the cache.
        else:
            share_adapters(nlp, "wsd_gcn")
    wsd.lexicon = replace(wsd.lexicon, inventory=read_built_in())
    train = read_labelled(corpus / "train.jsonl")
    if wsd.model.network.settings.projection:
        whiten(wsd, train)
    learn_glosses(nlp, wsd, corpus / "examples.jsonl")
    held_out, dev = (
        to_targets(wsd, read_labelled(corpus / f"{part}.jsonl")) for part in ("held-out", "dev")
    )
    fit_brands(wsd, train)
    fit_rows(wsd, held_out)
    keep_listed_compounds(wsd)
    cool(wsd, dev)
    wsd.calibration = calibrate(wsd, held_out)
    export(nlp, "wsd_gcn", name)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
