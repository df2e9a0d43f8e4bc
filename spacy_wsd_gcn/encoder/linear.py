from typing import Any

import torch
from torch import Tensor, nn

from .int8 import FrozenProduct, Int8Matrix, smoothing_for


class AdaptedLinear(nn.Module):
    """A frozen linear layer with a low-rank adapter: `y = x (W + up @ down).T + b`.

    With `rank=0` there is no adapter. Once calibrated, it multiplies in 8 bits.
    """

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.rank = rank
        if rank:
            self.down = nn.Parameter(torch.randn(rank, base.in_features) / base.in_features**0.5)
            self.up = nn.Parameter(torch.zeros(base.out_features, rank))
        self.calibrating = False
        self._smoothing: Tensor | None = None
        self._merged: Int8Matrix | None = None
        self._frozen: tuple[Int8Matrix, Int8Matrix] | None = None

    def forward(self, x: Tensor) -> Tensor:
        """(1, pieces, in) -> (1, pieces, out)"""
        x = x[0]
        if self.calibrating and (self.rank or self._merged is None):
            weight = self.base.weight + self.up @ self.down if self.rank else self.base.weight
            self._smoothing = smoothing_for(weight, x)
            self._merged = Int8Matrix(weight, self.base.bias, self._smoothing)
        if self._merged is None or x.device.type != "cpu":
            y = self.base(x)
        elif not torch.is_grad_enabled():
            return self._merged(x)[None]
        else:
            if self._frozen is None:
                matrix = Int8Matrix(self.base.weight, self.base.bias, self._smoothing)
                self._frozen = matrix, Int8Matrix(self.base.weight.T, None, None)
            y = FrozenProduct.apply(x, *self._frozen)
        return (torch.addmm(y, x @ self.down.T, self.up.T) if self.rank else y)[None]

    def __getstate__(self) -> dict[str, Any]:
        # Packed weights are specific to the processor, and cannot be pickled.
        return {**super().__getstate__(), "_merged": None, "_frozen": None}
