"""Between sequences laid end to end and a padded batch."""

import torch
from torch import Tensor


def length_mask(lengths: Tensor) -> Tensor:
    """(B) -> (B, longest), true at the positions that each sequence has."""
    return torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]


def pad(rows: Tensor, mask: Tensor) -> Tensor:
    """(N, ...) -> (B, longest, ...), with zeros for padding. Indexing by the mask undoes it."""
    return rows.new_zeros(*mask.shape, *rows.shape[1:]).index_put((mask,), rows)
