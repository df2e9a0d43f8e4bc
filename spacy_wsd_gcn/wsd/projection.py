"""A fixed map from the encoder's vectors to the directions in which a word's senses differ."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ..errors import InputError

# Both were chosen on senses that were added from five examples.
_SHRINKAGE = 2.0
_STRETCH = 0.15


class Projection(nn.Module):
    """Linear discriminant analysis, pooled over words, from `width` down to `size`.

    It damps what varies among the uses of one sense, such as their style and the word's place. That
    is much the same for every word, so it also serves senses that are added later.
    """

    centre: Tensor
    axes: Tensor

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        if not 0 < size <= width:
            raise InputError(f"projection is {size}. Use from 0 to the encoder's width, {width}.")
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("axes", torch.zeros(width, size))

    def fit(self, words: Iterable[Sequence[Tensor]]) -> None:
        """Each of the `words` has, for each of its senses, some uses' unit vectors (n, width)."""
        width, size = self.axes.shape
        within, between = torch.zeros(2, width, width)
        centres = []
        for senses in words:
            means = torch.stack([uses.mean(0) for uses in senses])
            centres.append(means.mean(0))
            inner = torch.cat([uses - uses.mean(0) for uses in senses])
            within.addmm_(inner.T, inner)
            between.addmm_((means - centres[-1]).T, means - centres[-1])
        variances, axes = torch.linalg.eigh(within)
        whitening = axes / (variances + _SHRINKAGE * variances.mean() + 1e-6).sqrt()
        spreads, axes = torch.linalg.eigh(whitening.T @ between @ whitening)
        axes = (whitening @ axes * spreads.clamp(min=1e-6) ** _STRETCH)[:, -size:]
        self.centre.copy_(torch.stack(centres).mean(0))
        # About as long as an encoder's vectors, which the later stages' learning rates suit.
        self.axes.copy_(axes * width**0.5 / axes.norm(dim=0).mean())

    def forward(self, vectors: Tensor) -> Tensor:
        """`vectors` (T, width) -> (T, size)"""
        return (normalize(vectors, dim=-1) - self.centre) @ self.axes
