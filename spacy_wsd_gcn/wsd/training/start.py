"""The first weights of a model."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy
import torch
from torch import Tensor

from ...inventory.finder import Usage
from ...inventory.ids import NO_SENSE
from ...inventory.index import Matrix, Origin, Rows, SenseIndex
from ...inventory.senses import Sense
from ...text.script import fold
from ..batch import hash_features
from ..embedder import Embedder
from ..model import SenseModel
from ..network import SCALE, SenseNetwork
from ..targets import Target

_USES_TO_COMPOSE, _USES_TO_FIT = 16, 256
_WORDS_TO_PROJECT, _USES_TO_PROJECT = 3000, 8
_MARGIN, _PENALTY = 6.0, 0.08


def build(embedder: Embedder, senses: Sequence[Sense], targets: Sequence[Target]) -> None:
    """Give an `embedder`'s model new weights, and fit its fixed parts to the labelled `targets`."""
    model = embedder.model
    texts = [
        *(t.passage.text for t in targets),
        *(t for s in senses for t in (s.gloss, *s.examples)),
    ]
    rejects = any(target.label == NO_SENSE for target in targets)
    model.build(list(dict.fromkeys(texts)), rejects=rejects)
    if "graph" in model.network.stages:
        model.network.stages["graph"].fit(hash_features(targets, model.network.settings))
    if model.network.settings.projection:
        _fit_projection(embedder, targets)


def _by_label(targets: Iterable[Target]) -> dict[str, dict[str, list[Target]]]:
    uses: dict[str, dict[str, list[Target]]] = {}
    for target in targets:
        uses.setdefault(target.word, {}).setdefault(target.label, []).append(target)
    return uses


def _sample(embedder: Embedder, uses: Sequence[Target], most: int) -> list[Target]:
    # Read again: the components before this one have not seen the training Docs.
    chosen = uses[:: math.ceil(len(uses) / most) or 1]
    return [replace(use, passage=embedder.read(use.passage.original)) for use in chosen]


def points_by_sense(embedder: Embedder, targets: Sequence[Target]) -> Iterator[list[Tensor]]:
    """For each word of the labelled `targets`, the `embedder`'s vectors of some uses, by sense."""
    uses = _by_label(targets)

    def sample(word: str) -> list[Target]:
        return [t for own in uses[word].values() for t in _sample(embedder, own, _USES_TO_PROJECT)]

    for word, points in embedder.by_word(list(uses)[:_WORDS_TO_PROJECT], sample):
        senses = _by_label(points)[word].values()
        yield [torch.from_numpy(numpy.stack([points[use] for use in own])) for own in senses]


def _fit_projection(embedder: Embedder, targets: Sequence[Target]) -> None:
    network = embedder.model.network
    # A bare network gives the vectors that the projection will be given.
    stageless = replace(network.settings, gru=False, fusion=None, graph=False, syntax=False)
    bare = SenseNetwork(replace(stageless, feedforward=0, projection=0))
    bare.build()
    model = SenseModel.wrap(bare.to(network.trust.device), embedder.model.encoder, {})
    network.projection.fit(points_by_sense(replace(embedder, model=model), targets))


def first_index(
    embedder: Embedder,
    senses: Sequence[Sense],
    targets: Sequence[Target],
    *,
    ridge: bool,
    priors: float,
) -> SenseIndex:
    """A row for each of the `senses`, from its description and its uses among the `targets`.

    ridge: whether to correct the rows by regression.
    priors: the weight of a sense's frequency.
    """
    described: dict[str, list[Sense]] = {}
    for sense in senses:
        described.setdefault(fold(sense.word), []).append(sense)
    uses: dict[str, dict[str, list[Target]]] = {word: {} for word in described}
    uses.update(_by_label(targets))

    def sample(word: str) -> list[Target]:
        own = embedder.describe(described[word])
        # The inventory's examples count once, though they may be training texts too.
        listed = {target.passage.text for target in own}
        for group in uses[word].values():
            others = [target for target in group if target.passage.text not in listed]
            own += _sample(embedder, others, _USES_TO_FIT if ridge else _USES_TO_COMPOSE)
        unseen = {sense.label for sense in described[word]} - {target.label for target in own}
        return own + [replace(embedder.alone(word), label=label) for label in sorted(unseen)]

    index = SenseIndex()
    for word, points in embedder.by_word(list(described), sample):
        rows = embedder.compose(points, Origin.TRAINED)
        if ridge and len(uses[word]) > 1:
            _separate(rows, {target: p for target, p in points.items() if not target.is_gloss})
        counts = Counter({label: len(group) for label, group in uses[word].items()})
        frequencies = numpy.log([counts[label] + 1 for label in rows.labels])
        rows.weights[:, -1] += priors * (frequencies - frequencies.mean()) / SCALE
        index[word] = rows
    return index


def _separate(rows: Rows, points: dict[Target, Matrix]) -> None:
    """Correct one word's rows by ridge regression on its labelled uses.

    It is far quicker than gradient descent. The corrections sum to zero over the senses, which
    keeps them comparable with a sense that is only described.
    """
    used, answers = numpy.unique([rows.labels.index(t.label) for t in points], return_inverse=True)
    vectors = numpy.stack(list(points.values()))
    errors = _MARGIN / SCALE * numpy.eye(len(used))[answers] - vectors @ rows.weights[used, :-1].T
    errors -= errors.mean(1, keepdims=True)
    centred = vectors - (centre := vectors.mean(0))
    gram = centred @ centred.T + _PENALTY * numpy.eye(len(centred))
    corrections = centred.T @ numpy.linalg.solve(gram, errors)
    rows.weights[used] += numpy.vstack([corrections, errors.mean(0) - centre @ corrections]).T


def observed(usage: Usage, targets: Iterable[Target]) -> Usage:
    """The `usage` with the forms and compounds that the labelled `targets` show."""
    usage = usage.copy()
    for target in targets:
        if target.label != NO_SENSE:
            usage.observe(target.passage, target.start, target.end, target.word)
    return usage
