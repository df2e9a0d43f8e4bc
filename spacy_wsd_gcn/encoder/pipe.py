"""What the components that wrap a `TextModel` have in common."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..errors import InputError
from ..stored import Files, StoredPipe
from .model import Batch, TextModel


class TextPipe(StoredPipe):
    """The network's settings have the fields `n_labels` and `static_width`."""

    model: TextModel

    def __init__(self, vocab: Vocab, model: Model, name: str, *, scorer: Callable | None) -> None:
        if not isinstance(model, TextModel):
            raise InputError(f"The model of {name!r} must be one of spacy_wsd_gcn's architectures.")
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {"labels": []}

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    def start(self, labels: set[str], **sizes: int) -> None:
        """Build a new network for these labels."""
        if not labels:
            raise InputError(f"No training example has a gold label for {self.name!r}.")
        self.cfg["labels"] = sorted(labels)
        self.model.build(n_labels=len(labels), static_width=self.vocab.vectors_length, **sizes)

    def check_ready(self) -> None:
        if not self.labels:
            raise InputError(f"The component {self.name!r} has no weights. Train it, or load one.")
        if (width := self.model.network.settings.static_width) != self.vocab.vectors_length:
            raise InputError(
                f"{self.name!r} was trained with word vectors of width {width}, but these "
                f"are of width {self.vocab.vectors_length}. Give it the same vectors."
            )

    def training_batch(self, examples: Sequence[Example], docs: Sequence[Doc]) -> Batch | None:
        """The network's inputs with their gold labels, or None if there is nothing to learn."""
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        self.check_ready()
        docs = [example.predicted for example in examples]
        self.model.receive(docs, drop)
        if batch := self.training_batch(examples, docs):
            losses[self.name] += self.model.backpropagate(batch)
            if sgd:
                self.finish_update(sgd)
        return losses

    def dump(self) -> tuple[dict[str, Any], Files]:
        self.check_ready()
        return dict(self.cfg), self.model.to_files()

    def restore(self, state: Mapping[str, Any], files: Files) -> None:
        self.model.from_files(files)
        self.cfg = {key: state[key] for key in self.cfg}
