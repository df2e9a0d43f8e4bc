"""Lookup with a trained model, over the vectors that it made of an index."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from ..encoder.model import TextModel
from ..layers.shim import running
from . import reading
from .index import Channels, Index, Search, standardized

# The trained channels are logits. The others' weights were chosen on dev data.
_WEIGHTS = {"gloss": 5.0, "text": 11.0}


def search_vectors(
    model: TextModel, index: Index, tensors: dict[str, Tensor], channels: Iterable[str]
) -> Search:
    network = model.network
    with running(network, is_train=False):
        candidates = network.prepare(tensors["words"], tensors)

    def encode(text: str) -> Callable[[], Channels]:
        description = model.predict(reading.collate(model, [text]))

        @torch.no_grad()
        def score() -> Channels:
            logits = network.score(description, candidates)
            of_words = {k: (own[0] - own.mean()).cpu().numpy() for k, own in logits.items()}
            matching = index.text.scores(text)
            of_senses = {"text": matching / max(matching.max(), 1e-9)}
            if "glosses" in tensors:
                cosines = tensors["glosses"].mv(description.vectors[0].half())
                of_senses["gloss"] = standardized(cosines.float().cpu().numpy())
            return Channels(of_words, of_senses)

        return score

    return Search(index, encode, {name: _WEIGHTS.get(name, 1.0) for name in (*channels, "text")})
