"""Settings of the built-in sense model, compared on its commonest words and on dev labels."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy
from sklearn.linear_model import LogisticRegression
from spacy.language import Language
from thinc.api import Config

from benchmarks.experiments.runner import CACHE, Experiment, Overrides, Scores, corpus, trained
from scripts.loading import load
from scripts.prepare_builtin import targets_at, word_at
from spacy_wsd_gcn.doc.records import Record, write_records
from spacy_wsd_gcn.formats.corpus import make_example
from spacy_wsd_gcn.inventory.ids import NO_SENSE
from spacy_wsd_gcn.pretrained.pipelines import blank_pipeline, find_wsd
from spacy_wsd_gcn.wsd.pipe import SenseTagger
from spacy_wsd_gcn.wsd.targets import Target

CORPUS, WORDS, TEXTS = "builtin-common", 60, 8000
MODEL, ADVERSARY = "components.wsd_gcn.model", "training.before_update"
FROZEN = {"vars.tuned_layers": 0, f"{MODEL}.encoder.pretrained": "default", "vars.steps": 150}
BARE = {"gru": False, "fusion": None, "graph": False, "feedforward": 0}
VARIANTS: dict[str, Overrides] = {
    "shipped": {},
    "no-adversary": {f"{ADVERSARY}.algorithm": None},
    "epsilon-0.1": {"vars.epsilon": 0.1},
    "no-graph": {f"{MODEL}.graph": False},
    "no-stages": {f"{MODEL}.{key}": value for key, value in BARE.items()},
}
TEACHER_SHARES = (0.0, 0.25, 0.5, 1.0)


def targets(split: str) -> list[Target]:
    return [use for record in corpus(CORPUS, split) for use in targets_at(record, record.spans)]


def chances(wsd: SenseTagger, uses: Sequence[Target]) -> list[dict[str, float]]:
    results = wsd.embedder.score(uses, wsd.lexicon)
    return [
        {label: score * (1 - none) for label, score in scores.items()} | {NO_SENSE: none}
        for scores, none in map(results.__getitem__, uses)
    ]


def scores(found: Sequence[dict[str, float]], uses: Sequence[Target]) -> Scores:
    pairs = list(zip(found, uses, strict=True))
    right = [max(own, key=own.__getitem__) == use.label for own, use in pairs]
    loss = -numpy.log([own.get(use.label, 0) + 1e-4 for own, use in pairs]).mean()
    return {"uses": len(uses), "accuracy": float(numpy.mean(right)), "log_loss": float(loss)}


def measure(config: Config) -> Scores:
    uses = targets("test")
    return scores(chances(find_wsd(trained(config)), uses), uses)


def twelve_layers() -> Language:
    """BERT's own top layer, with nothing above it."""
    nlp, encoder = blank_pipeline(), {"tuned_layers": 0, "cache": CACHE}
    nlp.add_pipe("wsd_gcn", config={"pretrained": None, "model": {**BARE, "encoder": encoder}})
    nlp.initialize(lambda: [make_example(nlp, corpus(CORPUS, "train")[0])])
    return nlp


def measure_teacher(_: Config) -> Scores:
    """Would a teacher that also reads all twelve layers know more than `default` does?"""
    train, uses = targets("train"), targets("test")
    points = find_wsd(twelve_layers()).embedder.points([*train, *uses])
    probes = {}
    for word in {use.word for use in uses}:
        own = [target for target in train if target.word == word]
        probe = LogisticRegression(C=100, max_iter=300)
        probes[word] = probe.fit([points[t] for t in own], [t.label for t in own])
    deep = [
        dict(zip(probe.classes_, probe.predict_proba([points[use]])[0], strict=True))
        for use in uses
        for probe in [probes[use.word]]
    ]
    pairs = list(zip(chances(find_wsd(load("default")), uses), deep, strict=True))
    shares = {
        str(share): scores(
            [{k: (1 - share) * p + share * b.get(k, 0) for k, p in a.items()} for a, b in pairs],
            uses,
        )
        for share in TEACHER_SHARES
    }
    return {"shares": shares}


def write_corpus() -> None:
    dev = corpus("builtin", "dev")
    counts = Counter(word_at(record, *span) for record in dev for span in record.spans)
    words = {word for word, _ in counts.most_common(WORDS)}

    def narrowed(records: Sequence[Record]) -> list[Record]:
        own = (replace(r, spans=[s for s in r.spans if word_at(r, *s) in words]) for r in records)
        return [record for record in own if record.spans]

    train = random.Random(0).sample(narrowed(corpus("builtin", "train")), TEXTS)
    # The dev set is there only because spaCy's loop must have something to score.
    for split, part in {"train": train, "dev": train[:4], "test": narrowed(dev)}.items():
        write_records(Path("corpus", CORPUS, f"{split}.jsonl"), part)


def experiments() -> Iterator[Experiment]:
    write_corpus()
    for name, overrides in VARIANTS.items():
        yield Experiment(f"builtin/settings/{name}", CORPUS, "builtin", FROZEN | overrides, measure)
    yield Experiment("builtin/settings/teacher", CORPUS, "builtin", {}, measure_teacher)
