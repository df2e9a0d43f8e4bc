"""Give a trained sense model the space in which a sense is best learned from a few examples.

Training lets the stages add much that varies among the uses of one sense: trained rows ignore it,
but a row made from five examples cannot. A second projection damps it. That one is square, so it
folds into the weights, and costs no time.
"""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from spacy_wsd_gcn.doc.records import Record
from spacy_wsd_gcn.inventory.ids import NO_SENSE
from spacy_wsd_gcn.inventory.index import SenseIndex
from spacy_wsd_gcn.wsd.pipe import SenseTagger
from spacy_wsd_gcn.wsd.projection import Projection
from spacy_wsd_gcn.wsd.targets import Target
from spacy_wsd_gcn.wsd.training.start import points_by_sense

from .prepare_builtin import targets_at

WRITERS = ("context_out", "feedforward.3", "graph_out")
READERS = ("feedforward.0", "graph.sentence")


def uses_of_longer_words(records: Sequence[Record]) -> list[Target]:
    """What users add is seldom a single character."""
    uses = []
    for record in records:
        if spans := [s for s in record.spans if s.end - s.start > 1 and s.label != NO_SENSE]:
            uses += targets_at(record, spans)
    return uses


def fit_axes(wsd: SenseTagger, records: Sequence[Record]) -> Tensor:
    """A square map, scaled so that it keeps the mean length of a use's vector."""
    words = list(points_by_sense(wsd.embedder, uses_of_longer_words(records)))
    width = wsd.model.network.settings.width
    projection = Projection(width, width)
    projection.fit(words)
    lengths = [(uses @ projection.axes).norm(dim=1) for senses in words for uses in senses]
    return projection.axes / torch.cat(lengths).mean()


@torch.no_grad()
def whiten(wsd: SenseTagger, records: Sequence[Record]) -> None:
    """Move the network and its rows to the new space, as fitted to some labelled `records`."""
    network, axes = wsd.model.network, fit_axes(wsd, records)
    back = torch.linalg.inv(axes).T
    network.projection.axes @= axes
    for layer in map(network.stages.get_submodule, WRITERS):
        layer.weight.copy_(axes.T @ layer.weight)
        layer.bias.copy_(layer.bias @ axes)
    for layer in (*map(network.stages.get_submodule, READERS), network.rejection):
        layer.weight.copy_(layer.weight @ back)
    keeping_priors = torch.block_diag(back, torch.ones(1)).numpy()
    rows = {w: r._replace(weights=r.weights @ keeping_priors) for w, r in wsd.lexicon.index.items()}
    wsd.lexicon = replace(wsd.lexicon, index=SenseIndex(rows))
