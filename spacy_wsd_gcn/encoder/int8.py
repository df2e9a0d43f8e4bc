"""Matrix products in 8 bits, whose result for a row never depends on the other rows."""

from typing import Any

import torch
from torch import Tensor

# On processors without VNNI, sums of two 8-bit products saturate unless weights keep to 7 bits.
_WEIGHT_LEVELS = 63
_INPUT_LEVELS = 127
_ZERO_POINT = 128


def is_supported() -> bool:
    capability = torch.backends.cpu.get_cpu_capability()
    return torch.backends.mkldnn.is_available() and capability.startswith("AVX")


def smoothing_for(weight: Tensor, sample: Tensor) -> Tensor:
    """Per-channel factors that move half of an input's outliers into the weights.

    This is SmoothQuant (Xiao et al., 2023). BERT has channels a hundred times the size of the
    rest, which would otherwise leave the others only a few levels.
    """
    return (sample.abs().amax(0).clamp(min=1) / weight.abs().amax(0).clamp(min=1e-4)).sqrt()


class Int8Matrix:
    """Computes `x @ weight.T + bias` with one scale for each row of `x` and of `weight`."""

    def __init__(self, weight: Tensor, bias: Tensor | None, smoothing: Tensor | None) -> None:
        if smoothing is not None:
            weight = weight * smoothing
        self._bias = bias
        self._unsmooth = None if smoothing is None else smoothing.reciprocal()
        self._scales = weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_LEVELS
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        levels = (weight / self._scales[:, None]).round_().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(levels, [32, weight.shape[1]])

    def __call__(self, x: Tensor) -> Tensor:
        x = x.clone() if self._unsmooth is None else x * self._unsmooth
        steps = torch.maximum(x.amax(1, True), -x.amin(1, True)).clamp_(min=1e-30) / _INPUT_LEVELS
        levels = x.div_(steps).add_(_ZERO_POINT + 0.5).to(torch.uint8)
        y = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _ZERO_POINT, self._packed, self._scales, self._zeros,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        y.mul_(steps)
        return y if self._bias is None else y.add_(self._bias)


class FrozenProduct(torch.autograd.Function):
    """A product with fixed weights, in 8 bits on the way forward and on the way back."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, matrix: Int8Matrix, transposed: Int8Matrix) -> Tensor:
        ctx.transposed = transposed
        return matrix(x)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return ctx.transposed(gradients[0].contiguous()), None, None
