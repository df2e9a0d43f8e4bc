"""The attributes that hold senses on a Doc."""

from collections.abc import Iterable
from typing import NamedTuple, TypedDict

from spacy.tokens import Doc, Token

SPANS_KEY = "senses"
GLOSSES_KEY = "spacy_wsd_gcn.glosses"
_SENSES_KEY = ("._.", "senses", None, None)


class SenseSpan(TypedDict):
    start: int
    end: int
    label: str
    score: float


class Tag(NamedTuple):
    """A word's character offsets, and the score of each of its senses, best first."""

    start: int
    end: int
    scores: dict[str, float]

    def best(self) -> SenseSpan:
        label, score = next(iter(self.scores.items()))
        return SenseSpan(start=self.start, end=self.end, label=label, score=score)


def register_extensions() -> None:
    Token.set_extension("sense", default="", force=True)
    Token.set_extension("sense_scores", default={}, force=True)
    Doc.set_extension("senses", getter=_get_senses, setter=_set_senses, force=True)


def _get_senses(doc: Doc) -> list[SenseSpan]:
    # DocBin and worker processes hand lists back as tuples.
    senses = doc.user_data.get(_SENSES_KEY, [])  # type: ignore[call-overload]
    return senses if isinstance(senses, list) else list(senses)


def _set_senses(doc: Doc, senses: list[SenseSpan]) -> None:
    doc.user_data[_SENSES_KEY] = senses  # type: ignore[index]


def set_tags(doc: Doc, tags: Iterable[Tag]) -> None:
    """Replace the Doc's senses. A token that holds two tagged words gets the longer one's."""
    for stale in doc.spans.get(SPANS_KEY, ()):
        for token in stale:
            token._.sense, token._.sense_scores = "", {}
    senses, spans = [], []
    claimed: dict[int, int] = {}
    for tag in tags:
        start, end, scores = tag
        senses.append(tag.best())
        label = senses[-1]["label"]
        span = doc.char_span(start, end, label=label, alignment_mode="expand")
        spans.append(span)
        for token in span:
            if end - start > claimed.get(token.i, 0):
                claimed[token.i] = end - start
                extensions = token._
                extensions.sense, extensions.sense_scores = label, dict(scores)
    doc._.senses = senses
    doc.spans[SPANS_KEY] = spans
