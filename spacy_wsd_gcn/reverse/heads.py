"""A channel that predicts properties of the answer."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..layers.lookup import Vocabulary, find


class Bags(NamedTuple):
    """The values that C candidates have, as indices into the distinct ones."""

    distinct: Tensor  # (F), rows of the head's table
    members: Tensor  # (M), the candidates' values end to end
    sizes: Tensor  # (C)


class PropertyHead(nn.Module):
    """Scores each value of a property, and gives a candidate the mean score of its own values.

    A candidate with no known value gets the mean of the others.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.values = Vocabulary(width)
        self.log_weight = nn.Parameter(torch.zeros(1))

    def fit(self, keys: Tensor) -> None:
        self.values.fit(keys)
        nn.init.zeros_(self.values.vectors)

    def bags(self, keys: Tensor) -> Bags:
        """keys: (C, slots), hashes padded with 0."""
        rows = find(self.values.known, keys)
        known = rows > 0
        distinct, members = rows[known].unique(return_inverse=True)
        return Bags(distinct, members, known.sum(1))

    def table(self, bags: Bags) -> Tensor:
        """(F, width)"""
        return nn.functional.embedding(bags.distinct, self.values.vectors)

    def forward(self, predicted: Tensor, bags: Bags) -> Tensor:
        """Scores of the distinct values (B, F) -> scores of the candidates (B, C)."""
        starts = bags.sizes.cumsum(0) - bags.sizes
        by_value = predicted.T.contiguous() * self.log_weight.exp()
        sums = nn.functional.embedding_bag(bags.members, by_value, starts, mode="sum")
        scores = sums / bags.sizes.clamp(min=1)[:, None]
        lacking = (bags.sizes == 0)[:, None]
        return torch.where(lacking, scores.sum(0) / (~lacking).sum().clamp(min=1), scores).T
