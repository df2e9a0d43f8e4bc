"""The pipeline that a command, a worker or the server runs."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import spacy
from spacy.language import Language

from .errors import InputError

if TYPE_CHECKING:
    from .wsd.pipe import SenseTagger

BUILT_IN = ("default", "fast")
MAX_TEXT_LENGTH = 1_000_000
"""spaCy's own default limit, in characters."""


def blank_pipeline() -> Language:
    tokenizer = {"@tokenizers": "spacy_wsd_gcn.JiebaTokenizer.v1"}
    return spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})


def find_component(nlp: Language, factory: str) -> Any:
    """The first enabled component that a factory made, or None."""
    return next((c for name, c in nlp.pipeline if nlp.get_pipe_meta(name).factory == factory), None)


def find_wsd(nlp: Language) -> "SenseTagger":
    if (wsd := find_component(nlp, "wsd_gcn")) is None:
        raise InputError("The pipeline has no wsd_gcn component.")
    return wsd


@dataclass(frozen=True)
class PipelineSpec:
    """Enough to load the same pipeline in any process."""

    model: str = "default"
    """A built-in model, or a spaCy pipeline. One with no `wsd_gcn` gets the built-in one."""
    inventory: Path | None = None
    replace: bool = False
    threshold: float | None = None
    encoder: str | None = None
    gpu_id: int = -1
    as_is: bool = False
    """Whether to run a saved pipeline without adding `wsd_gcn`."""

    def load(self, *enough: str) -> Language:
        """A pipeline with a component from one of the factories `enough` gets no `wsd_gcn`."""
        if self.gpu_id >= 0:
            require_gpu(self.gpu_id)
        if self.model in BUILT_IN:
            nlp = blank_pipeline()
        elif spacy.util.is_package(self.model) or Path(self.model, "config.cfg").exists():
            nlp = spacy.load(self.model)
        else:
            raise InputError(
                f"There is no model {self.model!r}. Give {' or '.join(BUILT_IN)}, the folder of a "
                "saved pipeline, or the name of an installed one."
            )
        is_complete = not {"wsd_gcn", *enough}.isdisjoint(nlp.pipe_factories.values())
        if self.model in BUILT_IN or not (self.as_is or is_complete):
            config: dict[str, Any] = {"pretrained": "fast" if self.model == "fast" else "default"}
            if self.encoder:
                config["model"] = {"encoder": {"name": self.encoder}}
            nlp.add_pipe("wsd_gcn", config=config)
        if self.threshold is not None:
            find_wsd(nlp).threshold = self.threshold
        # This also loads a built-in model, so that it fails here if it is going to.
        if self.inventory or find_component(nlp, "wsd_gcn"):
            find_wsd(nlp).add_senses(self.inventory or [], replace=self.replace)
        return nlp


def require_gpu(gpu_id: int) -> None:
    try:
        spacy.require_gpu(gpu_id)
    except ValueError as error:
        raise InputError(f"--gpu-id {gpu_id}: {error}") from None
