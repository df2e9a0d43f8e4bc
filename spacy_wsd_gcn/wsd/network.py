"""Everything above the encoder, as a torch module."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ..layers.network import Network
from ..layers.padding import mean_of_ranges
from .context import ContextReader
from .graph import FeatureGraph
from .projection import Projection

FEATURE_SLOTS = 12
ARC_LABELS = 128
SCALE = 30.0
"""Turns a cosine into a logit."""
_MANY_EXAMPLES = 4
_GLOSS_RANK = 128
_FIRST_DOUBT = -3.0
"""The log-odds, before training, that a string is not its word."""


@dataclass(frozen=True)
class NetworkSettings:
    """The arguments of `build_sense_model`, and what was decided in or after training."""

    hidden: int
    gru: bool
    fusion: str | None
    graph: bool
    interpolation: float
    syntax: bool
    feature_input: bool
    rejects: bool = False
    """Whether training had counterexamples, and so taught it to leave a word untagged."""
    cloze: bool = False
    collocations: bool = False
    feedforward: int = 0
    projection: int = 0
    gloss_share: float = 0.0
    """How much of a gloss's mean piece is added to the word that heads it."""
    encoder_width: int = 0

    @property
    def width(self) -> int:
        """The length of a target's vector, and of a sense's."""
        return self.projection or self.encoder_width


class Inputs(NamedTuple):
    """W windows of N pieces in all, with T targets and E dependency arcs."""

    lengths: Tensor  # (W)
    windows: Tensor  # (T), each target's window
    spans: Tensor  # (T, 2), its pieces within that window
    blanks: Tensor  # (T, 2), the rows of its blank, which come after the N; empty without cloze
    features: Tensor  # (T, FEATURE_SLOTS)
    glosses: Tensor  # (G), the targets that head a gloss
    arcs: Tensor  # (3, E): head piece, dependent piece, label


class SenseNetwork(Network):
    """Gives each target a vector, and compares it with the vectors of its word's senses.

    The mean of the target's own pieces carries most of the signal. Every other stage adds to it
    through a layer that starts at zero, so an untrained network is a nearest-mean model.
    """

    settings: NetworkSettings

    def build(self) -> None:
        """Make the layers that the settings ask for."""
        settings, hidden = self.settings, self.settings.hidden
        read, width = settings.encoder_width, settings.width
        self.projection = Projection(read, width) if settings.projection else nn.Identity()
        self.stages = nn.ModuleDict()
        if settings.gru or settings.fusion:
            reader = ContextReader(read, hidden, gru=settings.gru, fusion=settings.fusion)
            self.stages.update({"context": reader, "context_out": _silent(hidden, width)})
        if inner := settings.feedforward:
            layers = nn.Linear(width, inner), nn.GELU(), self.dropout, _silent(inner, width)
            self.stages["feedforward"] = nn.Sequential(*layers)
        if settings.graph:
            graph = FeatureGraph(width, hidden // 2, FEATURE_SLOTS)
            self.stages.update({"graph": graph, "graph_out": _silent(hidden // 2, width)})
        if settings.syntax:
            # It needs torch-geometric, which takes seconds to import.
            from ..layers.gated_conv import GatedSyntaxConv

            self.stages["syntax_in"] = nn.Linear(read, hidden)
            self.stages["syntax"] = GatedSyntaxConv(hidden, ARC_LABELS, edge_dropout=0.2)
            self.stages["syntax_out"] = _silent(hidden, width)
        self.gloss = nn.Sequential(nn.Linear(2 * read, _GLOSS_RANK), _silent(_GLOSS_RANK, read))
        # By a sense's number of examples: the weight of its gloss, its length and its prior.
        self.trust = nn.Parameter(torch.zeros(_MANY_EXAMPLES + 1, 3))
        self.rejection = _silent(width, 1)
        nn.init.constant_(self.rejection.bias, _FIRST_DOUBT / SCALE)

    def forward(self, inputs: Inputs, pieces: Tensor) -> Tensor:
        """`inputs` and the encoder's `pieces` (N, its width) -> unit vectors (T, views, width).

        The sentence's view is first, then the graph's if there is one.
        """
        stages = self.stages
        starts = (inputs.lengths.cumsum(0) - inputs.lengths)[inputs.windows]
        spans = inputs.spans + starts[:, None]
        vectors = mean_of_ranges(pieces, spans)
        if self.settings.cloze:
            vectors = (vectors + mean_of_ranges(pieces, inputs.blanks)) / 2
            pieces = pieces[: int(inputs.lengths.sum())]
        if len(glosses := inputs.glosses):
            whole = torch.stack([starts, starts + inputs.lengths[inputs.windows]], dim=1)[glosses]
            means = mean_of_ranges(pieces, whole)
            change = self.gloss(self.dropout(torch.cat([vectors[glosses], means], dim=1)))
            change = change + self.settings.gloss_share * means
            vectors = vectors.index_add(0, glosses, change.to(vectors))
        vectors = self.projection(vectors)
        if "context" in stages:
            context = stages["context"](pieces, inputs.lengths, inputs.windows, spans)
            vectors = vectors + stages["context_out"](self.dropout(context))
        if "syntax" in stages:
            nodes = stages["syntax"](stages["syntax_in"](pieces), inputs.arcs[:2], inputs.arcs[2])
            vectors = vectors + stages["syntax_out"](self.dropout(mean_of_ranges(nodes, spans)))
        if "feedforward" in stages:
            vectors = vectors + stages["feedforward"](self.dropout(vectors))
        views = [vectors]
        if "graph" in stages:
            updated = stages["graph"](self.dropout(vectors), inputs.features)
            views.append(vectors + stages["graph_out"](self.dropout(updated)))
        return normalize(self.dropout(torch.stack(views, dim=1).float()), dim=2)

    def compose(self, sums: Tensor, counts: Tensor, glosses: Tensor) -> Tensor:
        """Rows of the sense index (..., width + 1), from what describes each sense.

        sums: the sum of its examples' vectors. counts: their number. glosses: its gloss's
        vector, or zeros.
        """
        weight, length, prior = self.trust[counts.clamp(max=_MANY_EXAMPLES)].split(1, dim=-1)
        return torch.cat(
            [normalize(sums + weight.exp() * glosses, dim=-1) * length.exp(), prior], -1
        )

    def score(self, views: Tensor, logits: Tensor) -> Tensor:
        """Log-probabilities (T, C + 1) of C candidates and, last, of no sense at all.

        views: (T, V, width). logits: (T, V, C), with -inf for padding.
        """
        senses = logits.log_softmax(dim=2)
        if self.settings.rejects:
            # Decided apart from the senses, so that it transfers to senses added later.
            doubt = SCALE * self.rejection(views)
            log_sigmoid = nn.functional.logsigmoid
            scores = torch.cat([senses + log_sigmoid(-doubt), log_sigmoid(doubt)], dim=2)
        else:
            scores = nn.functional.pad(senses, (0, 1), value=-math.inf)
        scores = scores.clamp(min=torch.finfo(scores.dtype).min)
        if views.shape[1] == 1:
            return scores[:, 0]
        share = scores.new_tensor([1 - self.settings.interpolation, self.settings.interpolation])
        return (scores + share.log()[:, None]).logsumexp(dim=1)


def _silent(n_in: int, n_out: int) -> nn.Linear:
    layer = nn.Linear(n_in, n_out)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer
