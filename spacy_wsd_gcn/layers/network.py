"""A torch network whose shape is saved with its weights."""

from dataclasses import asdict
from typing import Any

from torch import nn

from . import weights


class Network(nn.Module):
    """`settings` is a dataclass. `build` makes the layers, once the sizes in it are known."""

    def __init__(self, settings: Any) -> None:
        super().__init__()
        self.settings = settings
        self.dropout = nn.Dropout(0.0)

    def build(self) -> None:
        raise NotImplementedError

    def to_bytes(self) -> bytes:
        return weights.dump(self.state_dict(), asdict(self.settings))

    def from_bytes(self, data: bytes) -> None:
        tensors, settings = weights.load(data)
        self.settings = type(self.settings)(**settings)
        self.build()
        weights.assign(self, tensors)
        self.train(self.training)
