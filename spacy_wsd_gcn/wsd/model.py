"""The Thinc model: an encoder layer under the sense network."""

from collections.abc import Iterator, Sequence
from typing import cast

from spacy.util import registry
from thinc.api import Model
from thinc.util import get_torch_default_device
from torch import Tensor

from ..encoder.base import Encoder
from ..encoder.model import Batch, TextModel
from ..errors import InputError, check_choice
from . import batch
from .context import FUSIONS
from .network import NetworkSettings, SenseNetwork
from .targets import Target

_PIECES_PER_BATCH = {"cpu": 4096, "cuda": 16_384}


@registry.architectures("spacy_wsd_gcn.SenseModel.v1")
def build_sense_model(
    encoder: Model,
    hidden: int = 128,
    gru: bool = True,
    fusion: str | None = "attention",
    graph: bool = True,
    interpolation: float = 0.5,
    syntax: bool = False,
    feature_input: bool = False,
    cloze: bool = False,
    rate_scale: float = 1.0,
    stage_rate_scale: float = 1.0,
    collocations: bool = False,
    feedforward: int = 0,
    projection: int = 0,
) -> "SenseModel":
    """An `encoder`, Bi-GRU, cross-attention, feature graph and interpolation, each optional.

    hidden: the width of the Bi-GRU's output.
    gru, fusion: whether there is a Bi-GRU, and how its output meets [CLS].
    graph, interpolation: whether there is a feature graph, and its share of the result.
    syntax: whether a gated convolution reads the parse.
    feature_input: whether the encoder reads the neighbours' features in place of the text.
    cloze: whether the encoder also reads each target as [MASK].
    rate_scale, stage_rate_scale: factors on the learning rate of the network, and of its stages.
    collocations: whether the graph has phrases in place of semantic classes.
    feedforward: the width of a feed-forward layer after the cross-attention, or 0 for none.
    projection: how many of the directions that best tell senses apart to keep, or 0 for no change.
    """
    check_choice("fusion", fusion, (*FUSIONS, None))
    if not isinstance(encoder, Encoder):
        raise InputError("The encoder must be spacy_wsd_gcn.Encoder.v1, or another of ours.")
    if feature_input and (encoder.needs_doc or syntax):
        raise InputError("feature_input replaces the text, so it cannot use a listener or syntax.")
    if cloze and not encoder.reads_blanks:
        raise InputError("cloze needs spacy_wsd_gcn.Encoder.v1, and not a listener or a small one.")
    if not 0 <= interpolation <= 1:
        raise InputError(f"interpolation is {interpolation}. Use a share from 0 to 1.")
    stages = hidden, gru, fusion, graph, interpolation, syntax, feature_input
    settings = NetworkSettings(
        *stages,
        cloze=cloze,
        collocations=collocations,
        feedforward=feedforward,
        projection=projection,
    )
    rates = {"": rate_scale, "stages.": stage_rate_scale}
    return SenseModel.wrap(SenseNetwork(settings), encoder, rates)


class SenseModel(TextModel):
    """Maps a batch of targets to their vectors, of shape (targets, views, width)."""

    @property
    def encoder(self) -> Encoder:
        """The layer under the network."""
        return cast(Encoder, self.layers[0])

    def collate(self, targets: Sequence[Target]) -> Batch:
        """One batch of all these `targets`."""
        settings = self.network.settings
        return batch.collate(batch.place(targets, self.encoder, settings), settings)

    def embed(self, targets: Sequence[Target]) -> Iterator[tuple[list[Target], Tensor]]:
        """Yield batches of the `targets` with their vectors, in an order that suits the encoder."""
        settings = self.network.settings
        size = _PIECES_PER_BATCH.get(get_torch_default_device().type, _PIECES_PER_BATCH["cpu"])
        for placed in batch.split(batch.place(targets, self.encoder, settings), size):
            yield [item.target for item in placed], self.predict(batch.collate(placed, settings))
