"""The encoder as a torch module: frozen layers at the bottom, adapted layers on top."""

import copy
import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy
import srsly
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ..layers import weights
from . import int8
from .backbone import Backbone
from .cache import ActivationCache
from .linear import AdaptedLinear
from .packing import Pieces, lay_out, pack, unpack

# A fixed text, so that 8-bit scales never depend on what is being tagged.
_CALIBRATION_TEXT = (
    "今天上午，市政府介绍了2024年的经济情况。这个app真好用！你在哪里买的？Hello, world."
)
_calibration_lock = threading.Lock()


@dataclass(frozen=True)
class EncoderSettings:
    """What the trained weights depend on. They are saved with them."""

    layers: int | None
    tuned_layers: int
    rank: int
    window: int
    lowercase: bool


class EncoderNetwork(nn.Module):
    def __init__(
        self, name: str, settings: EncoderSettings, *, quantize: bool, cache_path: str | None
    ) -> None:
        super().__init__()
        self.name = name
        self.settings = settings
        self.quantize = quantize and int8.is_supported()
        self.cache_path = cache_path
        self.layers = nn.ModuleList()
        self.is_calibrated = False
        self._cache: ActivationCache | None = None

    def build(self, backbone: Backbone | None = None) -> None:
        """Lay new adapters over the backbone's weights, which are shared and not copied."""
        self.backbone = backbone or Backbone.from_pretrained(self.name, self.settings.layers)
        self.embeddings = self.backbone.model.embeddings
        shared = {id(weight): weight for weight in self.backbone.model.parameters()}
        self.layers = copy.deepcopy(self.backbone.layers, shared)
        self.n_frozen = max(len(self.layers) - self.settings.tuned_layers, 0)
        for i, layer in enumerate(self.layers):
            rank = 0 if i < self.n_frozen else self.settings.rank
            for name, module in list(layer.named_modules()):
                if isinstance(module, nn.Linear):
                    layer.set_submodule(name, AdaptedLinear(module, rank))
        self.is_calibrated = False
        self._cache = None
        self.eval()

    @property
    def width(self) -> int:
        return self.backbone.model.config.hidden_size

    def train(self, mode: bool = True) -> "EncoderNetwork":
        # Frozen layers never use dropout: their output is cached.
        self.training = mode
        if not mode and self.n_frozen < len(self.layers):
            self.is_calibrated = False  # The adapters may have moved.
        self.layers[self.n_frozen :].train(mode)
        return self

    def tokenize(self, text: str) -> tuple[NDArray[numpy.int64], NDArray[numpy.int64]]:
        """Wordpiece ids (n) and their character offsets (n, 2)."""
        encoding = self.backbone.tokenizer.encode(text, add_special_tokens=False)
        offsets = numpy.array(encoding.offsets, dtype=numpy.int64).reshape(-1, 2)
        return numpy.array(encoding.ids, dtype=numpy.int64), offsets

    def open_cache(self) -> None:
        if self._cache is None:
            scope = self.backbone.layer_digests[self.n_frozen] + bytes([self.quantize])
            self._cache = ActivationCache(self.cache_path, scope)

    def forward(
        self, windows: Sequence[Pieces], *, keep: bool = False, needed: Tensor | None = None
    ) -> Tensor:
        """(rows, width): the windows' pieces, then their blanks. `keep` caches the frozen layers.

        Given the `needed` rows, the top layer may skip the others and leave them zero.
        """
        with torch.no_grad():
            if self.quantize and self.backbone.model.device.type == "cpu":
                self._calibrate()
            if keep and self.n_frozen:
                self.open_cache()
            # A temporary cache is for training batches alone, or tagging would fill the disk.
            if self._cache is not None and (keep or self._cache.path):
                hidden = self._run_frozen_cached(windows, self._cache)
            else:
                hidden = self._run_frozen(windows)
        tuned = list(self.layers)[self.n_frozen :]
        if needed is None or not tuned:
            return self._run(tuned, hidden, windows)
        hidden = self._run(tuned[:-1], hidden, windows)
        top = self._run(tuned[-1:], hidden[needed], windows, subset=(needed, hidden))
        return top.new_zeros(hidden.shape).index_copy(0, needed, top)

    def _run(self, layers: Any, hidden: Tensor, windows: Sequence[Pieces], **extra: Any) -> Tensor:
        layout = lay_out(windows, hidden.device)
        for layer in layers:
            hidden = layer(hidden[None], layout=layout, **extra)[0]
        return hidden

    def _run_frozen(self, windows: Sequence[Pieces]) -> Tensor:
        return self._run(self.layers[: self.n_frozen], self.backbone.embed(windows), windows)

    def _run_frozen_cached(self, windows: Sequence[Pieces], cache: ActivationCache) -> Tensor:
        found = [cache.get(window) for window in windows]
        missing = [window for window, hit in zip(windows, found, strict=True) if hit is None]
        computed = unpack(self._run_frozen(missing), missing) if missing else []
        fresh = map(cache.put, missing, computed)
        vectors = pack([next(fresh) if hit is None else hit for hit in found], windows)
        return vectors.to(self.backbone.model.device, torch.float32)

    def _calibrate(self) -> None:
        """Quantize each layer on the 8-bit output of the one below, which is reproducible."""
        with _calibration_lock:
            if self.is_calibrated:
                return
            linears = [m for m in self.layers.modules() if isinstance(m, AdaptedLinear)]
            ids, _ = self.tokenize(_CALIBRATION_TEXT)
            sample = [Pieces(torch.tensor([self.backbone.cls, *ids, self.backbone.sep]))]
            for linear in linears:
                linear.calibrating = True
            try:
                self._run(self.layers, self.backbone.embed(sample), sample)
            finally:
                for linear in linears:
                    linear.calibrating = False
            self.is_calibrated = True

    def adapters_to_bytes(self) -> bytes:
        adapters = {name: p for name, p in self.named_parameters() if p.requires_grad}
        return weights.dump(adapters, asdict(self.settings))

    def load(self, adapters: bytes, backbone: bytes | None = None) -> None:
        """Restore saved adapters, over saved weights or else over the named pretrained ones."""
        tensors, settings = weights.load(adapters)
        self.settings = EncoderSettings(**settings)
        self.build(None if backbone is None else Backbone.from_bytes(backbone))
        for name, parameter in self.named_parameters():
            if parameter.requires_grad:
                parameter.data.copy_(tensors[name])

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps([self.adapters_to_bytes(), self.backbone.to_bytes()])

    def from_bytes(self, data: bytes) -> None:
        self.load(*srsly.msgpack_loads(data))

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "is_calibrated": False, "_cache": None}
