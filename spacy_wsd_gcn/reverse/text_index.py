"""BM25 over characters and pairs of characters."""

import sqlite3
from collections.abc import Sequence

import numpy
from numpy.typing import NDArray

from ..lexicon.script import fold


class TextIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        self._size = len(texts)
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute("CREATE VIRTUAL TABLE texts USING fts5(terms)")
        rows = enumerate(" ".join(_terms(text)) for text in texts)
        self._db.executemany("INSERT INTO texts (rowid, terms) VALUES (?, ?)", rows)

    def scores(self, query: str) -> NDArray[numpy.float64]:
        """A score for each text; 0 where nothing matches."""
        expression = " OR ".join(f'"{term}"' for term in set(_terms(query))) or '""'
        scores = numpy.zeros(self._size)
        found = "SELECT rowid, -rank FROM texts WHERE texts MATCH ?"
        for row, score in self._db.execute(found, (expression,)):
            scores[row] = score
        return scores


def _terms(text: str) -> list[str]:
    text = fold(text)
    pieces = [*text, *(text[i : i + 2] for i in range(len(text) - 1))]
    return [piece for piece in pieces if piece.isalnum()]
