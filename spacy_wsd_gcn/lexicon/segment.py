"""Text as a sequence of tagged words."""

from functools import cached_property
from typing import NamedTuple

import rjieba
from spacy.tokens import Doc

from .script import fold, lowercase, simplify


class Word(NamedTuple):
    start: int
    end: int
    text: str
    tag: str


def segment(text: str) -> list[Word]:
    """Split simplified text into dictionary words, leaving out whitespace."""
    words, start = [], 0
    # Jieba's HMM would glue single-character words into words that do not exist.
    for word, tag in rjieba.tag(text, hmm=False):
        if not word.isspace():
            words.append(Word(start, start + len(word), lowercase(word), tag))
        start += len(word)
    return words


class Passage:
    """A text in simplified script, with the Doc that it came from, if any."""

    def __init__(self, text: str, doc: Doc | None = None, *, use_tokens: bool = False) -> None:
        self.text = simplify(text)
        self.doc = doc
        self.use_tokens = use_tokens

    @cached_property
    def words(self) -> list[Word]:
        if self.doc is None or not self.use_tokens:
            return segment(self.text)
        return [
            Word(token.idx, token.idx + len(token), fold(token.text), token.tag_ or token.pos_)
            for token in self.doc
            if not token.is_space
        ]
