"""A frozen Hugging Face encoder that reads windows packed end to end, with no padding."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import torch
import transformers
import xxhash
from tokenizers import Tokenizer
from torch import Tensor, nn

from ..errors import InputError
from ..layers import weights
from .adapters import merge
from .attention import ATTENTION
from .download import fetch, quiet
from .packing import Pieces
from .runtime import Runtime

_runtimes: WeakValueDictionary[bytes, Runtime] = WeakValueDictionary()
_loaded: WeakValueDictionary[object, "Backbone"] = WeakValueDictionary()


class Backbone:
    """Pretrained weights and their tokenizer. They never change, so components share them."""

    def __init__(self, model: Any, tokenizer: Tokenizer, specials: Sequence[int]) -> None:
        model.pooler = None
        self.model = model.eval().requires_grad_(False)
        self.tokenizer = tokenizer
        self.cls, self.sep = specials
        tokenizer.no_truncation()
        tokenizer.no_padding()
        for other in list(_loaded.values()):
            self._share(other)

    def _share(self, other: "Backbone") -> None:
        """Drop our copy of the bottom layers that the other has too, however it was loaded."""
        digests = zip(self.layer_digests, other.layer_digests, strict=False)
        if common := sum(own == theirs for own, theirs in digests):
            self.model.embeddings = other.model.embeddings
            for i in range(common - 1):
                self.layers[i] = other.layers[i]

    @classmethod
    def from_pretrained(cls, name: str, layers: int | None, adapters: Path | None) -> "Backbone":
        """Load the bottom `layers` of the model `name`, with a file of `adapters` merged in."""
        backbone = _loaded.get((name, layers, adapters))
        if backbone is None:
            model, tokenizer = fetch(name, layers)
            if adapters:
                tensors, manifest = weights.load(adapters.read_bytes())
                found = fingerprint(model, tokenizer.get_vocab(), manifest["layers"])
                if found != manifest["fingerprint"]:
                    raise InputError(
                        f"The built-in weights need the bottom {manifest['layers']} layers of "
                        f"{manifest['encoder']}, but {name!r} has other weights or another "
                        "vocabulary. Give a whole copy of that model, or train your own."
                    )
                merge(_layers_of(model), tensors)
            specials = tokenizer.cls_token_id, tokenizer.sep_token_id
            backbone = cls(model, tokenizer.backend_tokenizer, specials)
            _loaded[name, layers, adapters] = backbone
        return backbone

    def to_bytes(self) -> bytes:
        """The weights, with the config and the tokenizer."""
        settings = {
            "config": {**self.model.config.to_dict(), "_name_or_path": ""},
            "tokenizer": self.tokenizer.to_str(),
            "specials": [self.cls, self.sep],
        }
        return weights.dump(self.model.state_dict(), settings)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Backbone":
        """Load the `data` that `to_bytes` gave."""
        key = xxhash.xxh3_128_digest(data)
        backbone = _loaded.get(key)
        if backbone is None:
            tensors, settings = weights.load(data)
            config = transformers.AutoConfig.for_model(**settings["config"])
            with quiet():
                model = transformers.MODEL_MAPPING[type(config)].from_pretrained(
                    None, config=config, state_dict=tensors, attn_implementation=ATTENTION
                )
            tokenizer = Tokenizer.from_str(settings["tokenizer"])
            backbone = _loaded[key] = cls(model, tokenizer, settings["specials"])
        return backbone

    @property
    def layers(self) -> nn.ModuleList:
        """The layers, from the bottom up."""
        return _layers_of(self.model)

    @cached_property
    def layer_digests(self) -> list[bytes]:
        """Item n identifies the weights of the embedding and the n layers above it."""
        return _digests(self.model)

    def runtime(self, depth: int) -> Runtime:
        """The bottom `depth` layers in 8 bits, shared by all who have those layers."""
        key = self.layer_digests[depth]
        if (runtime := _runtimes.get(key)) is None:
            layers = list(self.layers)[:depth]
            runtime = _runtimes[key] = Runtime(self.model.config, self.model.embeddings, layers)
        return runtime

    @cached_property
    def mask(self) -> int:
        """The id of [MASK]."""
        for token in ("[MASK]", "<mask>"):
            if (found := self.tokenizer.token_to_id(token)) is not None:
                return found
        raise InputError("The encoder's vocabulary has no [MASK] or <mask>. Set cloze = false.")

    def embed(self, windows: Sequence[Pieces]) -> Tensor:
        """The first layer's input (rows, width): the pieces of the `windows`, then the blanks."""
        device = self.model.device
        ids = nn.utils.rnn.pad_sequence([w.ids for w in windows], batch_first=True).to(device)
        lengths = torch.tensor([len(w.ids) for w in windows], device=device)
        real = torch.arange(ids.shape[1], device=device) < lengths[:, None]
        rows = self.model.embeddings(ids)[real]
        if places := [i for window in windows for blank in window.blanks for i in blank]:
            masked = self.model.embeddings(torch.full_like(ids[:1], self.mask))[0]
            return torch.cat([rows, masked[places]])
        return rows


def fingerprint(model: Any, vocabulary: Mapping[str, int], layers: int) -> str:
    """Identifies a `model`'s `vocabulary`, and its weights up to that many `layers`."""
    pieces = "\n".join(sorted(vocabulary, key=vocabulary.__getitem__))
    return xxhash.xxh3_128_hexdigest(_digests(model)[: layers + 1][-1] + pieces.encode())


def _layers_of(model: Any) -> nn.ModuleList:
    return next(module for module in model.modules() if isinstance(module, nn.ModuleList))


def _digests(model: Any) -> list[bytes]:
    state, digests = xxhash.xxh3_128(), []
    for module in (model.embeddings, *_layers_of(model)):
        for parameter in module.parameters():
            state.update(parameter.detach().cpu().contiguous().numpy())
        digests.append(state.digest())
    return digests
