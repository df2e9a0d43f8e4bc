"""The bridge between Thinc and a torch module."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import prod
from typing import Any, Self, cast

import torch
from thinc.api import Optimizer, PyTorchShim, torch2xp, xp2torch
from thinc.util import get_torch_default_device

if hasattr(os, "register_at_fork"):
    # OpenMP's threads do not survive a fork: a child that waited for them would hang.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class TorchShim(PyTorchShim):
    """Holds a module that has `to_bytes` and `from_bytes`.

    `rate_scales` multiplies the learning rate of the weights whose names start with each key.
    """

    def __init__(self, module: torch.nn.Module, rate_scales: Mapping[str, float]) -> None:
        super().__init__(module)
        self.rate_scales = rate_scales

    def finish_update(self, optimizer: Optimizer) -> None:
        for name, parameter in self._model.named_parameters():
            if parameter.grad is not None:
                key = self._key(name, parameter)
                arrays = cast(Any, (torch2xp(parameter.data), torch2xp(parameter.grad)))
                scale = prod(s for start, s in self.rate_scales.items() if name.startswith(start))
                weights, _ = optimizer(key, *arrays, lr_scale=scale)
                parameter.data = xp2torch(weights, device=parameter.device)
                parameter.grad = None

    @contextmanager
    def use_params(self, params: Mapping[Any, Any]) -> Iterator[None]:
        """Use the optimizer's averages for a while."""
        averages = {
            parameter: xp2torch(params[key].copy(), device=parameter.device)
            for name, parameter in self._model.named_parameters()
            if (key := self._key(name, parameter)) in params
        }
        originals = {parameter: parameter.data for parameter in averages}
        self._assign(averages)
        try:
            yield
        finally:
            self._assign(originals)

    def _assign(self, values: Mapping[torch.nn.Parameter, torch.Tensor]) -> None:
        for parameter, data in values.items():
            parameter.data = data
        if values:
            self._model.eval()  # It tells the module to drop what it derived from its weights.

    def _key(self, name: str, parameter: torch.Tensor) -> tuple[int, str]:
        # A table that has grown must not meet the optimizer's old moments.
        return self.id, f"{name}{tuple(parameter.shape)}"

    def to_bytes(self) -> bytes:
        return self._model.to_bytes()

    def from_bytes(self, bytes_data: bytes) -> Self:
        self._model.from_bytes(bytes_data)
        self._model.to(get_torch_default_device())
        return self


@contextmanager
def running(module: torch.nn.Module, is_train: bool) -> Iterator[None]:
    """Set a module's mode for a forward pass, in mixed precision on a GPU that supports it."""
    if module.training != is_train:
        module.train(is_train)
    mixed = get_torch_default_device().type == "cuda" and torch.cuda.is_bf16_supported()
    with torch.set_grad_enabled(is_train), torch.autocast("cuda", torch.bfloat16, enabled=mixed):
        yield
