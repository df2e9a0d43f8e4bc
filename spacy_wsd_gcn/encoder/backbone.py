"""A frozen Hugging Face encoder that reads windows packed end to end, with no padding."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import torch
import transformers
import xxhash
from tokenizers import Tokenizer
from torch import Tensor, nn

from ..errors import InputError
from ..layers import weights
from .attention import ATTENTION
from .packing import Pieces

# Architectures that are an embedding followed by identical layers, with absolute positions.
_MODEL_TYPES = ("bert", "camembert", "distilbert", "roberta", "xlm-roberta")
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
    def from_pretrained(cls, name: str, layers: int | None) -> "Backbone":
        """Load the bottom `layers` of a model from a folder, the local cache or the hub."""
        backbone = _loaded.get((name, layers))
        if backbone is None:
            try:
                backbone = cls._fetch(name, layers, local_files_only=True)
            except OSError:
                try:
                    backbone = cls._fetch(name, layers, local_files_only=False)
                except OSError as error:
                    raise InputError(
                        f"Cannot load the encoder {name!r}. It is downloaded from huggingface.co "
                        "on first use. To use a local copy, give its folder as --encoder, or as "
                        f"the component's setting model.encoder.name.\nThe cause: {error}"
                    ) from error
            _loaded[name, layers] = backbone
        return backbone

    @classmethod
    def _fetch(cls, name: str, layers: int | None, **options: bool) -> "Backbone":
        config = transformers.AutoConfig.from_pretrained(name, **options)
        if config.model_type not in _MODEL_TYPES:
            raise InputError(
                f"The encoder {name!r} is of type {config.model_type!r}. Choose one of type "
                f"{', '.join(_MODEL_TYPES)}, or run it as a shared transformer with a listener."
            )
        config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
        with _quiet():
            model = transformers.AutoModel.from_pretrained(
                name, config=config, attn_implementation=ATTENTION, dtype=torch.float32, **options
            )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        specials = (tokenizer.cls_token_id, tokenizer.sep_token_id)
        return cls(model, tokenizer.backend_tokenizer, specials)

    def to_bytes(self) -> bytes:
        settings = {
            "config": {**self.model.config.to_dict(), "_name_or_path": ""},
            "tokenizer": self.tokenizer.to_str(),
            "specials": [self.cls, self.sep],
        }
        return weights.dump(self.model.state_dict(), settings)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Backbone":
        key = xxhash.xxh3_128_digest(data)
        backbone = _loaded.get(key)
        if backbone is None:
            tensors, settings = weights.load(data)
            config = transformers.AutoConfig.for_model(**settings["config"])
            with _quiet():
                model = transformers.MODEL_MAPPING[type(config)].from_pretrained(
                    None, config=config, state_dict=tensors, attn_implementation=ATTENTION
                )
            tokenizer = Tokenizer.from_str(settings["tokenizer"])
            backbone = _loaded[key] = cls(model, tokenizer, settings["specials"])
        return backbone

    @property
    def layers(self) -> nn.ModuleList:
        return next(m for m in self.model.modules() if isinstance(m, nn.ModuleList))

    @cached_property
    def layer_digests(self) -> list[bytes]:
        """Item n identifies the weights of the embedding and the n layers above it."""
        state, digests = xxhash.xxh3_128(), []
        for module in (self.model.embeddings, *self.layers):
            for parameter in module.parameters():
                state.update(parameter.cpu().contiguous().numpy())
            digests.append(state.digest())
        return digests

    @cached_property
    def mask(self) -> int:
        for token in ("[MASK]", "<mask>"):
            if (found := self.tokenizer.token_to_id(token)) is not None:
                return found
        raise InputError("The encoder's vocabulary has no [MASK] or <mask>. Set cloze = false.")

    def embed(self, windows: Sequence[Pieces]) -> Tensor:
        """(rows, width)"""
        device = self.model.device
        ids = nn.utils.rnn.pad_sequence([w.ids for w in windows], batch_first=True).to(device)
        lengths = torch.tensor([len(w.ids) for w in windows], device=device)
        real = torch.arange(ids.shape[1], device=device) < lengths[:, None]
        rows = self.model.embeddings(ids)[real]
        if places := [i for window in windows for blank in window.blanks for i in blank]:
            masked = self.model.embeddings(torch.full_like(ids[:1], self.mask))[0]
            return torch.cat([rows, masked[places]])
        return rows


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence the report on the layers and heads that are left out on purpose."""
    logging = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
