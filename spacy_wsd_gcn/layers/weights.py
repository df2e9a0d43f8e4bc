"""Torch weights as safetensors bytes, with the JSON settings that rebuild their module."""

import json
from collections.abc import Mapping
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

_SETTINGS = "__settings__"


def dump(tensors: Mapping[str, Tensor], settings: Mapping[str, Any]) -> bytes:
    encoded = torch.frombuffer(bytearray(json.dumps(settings), "utf8"), dtype=torch.uint8)
    state = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    return safetensors.torch.save({**state, _SETTINGS: encoded})


def load(data: bytes) -> tuple[dict[str, Tensor], dict[str, Any]]:
    tensors = safetensors.torch.load(data)
    return tensors, json.loads(tensors.pop(_SETTINGS).numpy().tobytes())


def assign(module: nn.Module, tensors: Mapping[str, Tensor]) -> None:
    """Like `load_state_dict`, but tables take the stored size, which depends on the data."""
    state = module.state_dict(keep_vars=True)
    if state.keys() != tensors.keys():
        raise ValueError(f"Missing or unexpected weights: {sorted(state.keys() ^ tensors.keys())}")
    for name, tensor in state.items():
        tensor.data = tensors[name].to(tensor)
        tensor.grad = None
