"""Searching an inventory by meaning."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path
from typing import Any

import numpy
from spacy.language import Language

from ..errors import InputError, check_choice
from ..formats.files import is_encodable
from ..formats.inventories import read_senses
from ..lexicon.inventory import Sense
from ..lexicon.script import fold, simplify, to_traditional
from ..lexicon.segment import segment
from ..loading import PipelineSpec, find_wsd
from .text_index import TextIndex

MAX_DESCRIPTION_LENGTH = 500
_WEIGHTS = {"meaning": 1.0, "text": 0.6}


@dataclass(frozen=True)
class Match:
    word: str
    score: float
    sense: str
    """The id of the word's closest sense."""
    pos: str
    gloss: str
    channels: dict[str, float]
    """What each channel added to the score."""


class ReverseDictionary:
    """Ranks the words of a pipeline's inventory, or some of its senses, against a description."""

    def __init__(self, nlp: Language, sense_ids: list[str] | None = None) -> None:
        self._wsd = find_wsd(nlp)
        inventory = self._wsd.inventory
        self._senses = [inventory[id_] for id_ in sense_ids or inventory]
        self._rows = [inventory.rows[sense.id] for sense in self._senses]
        self._index = TextIndex([" ".join([s.word, s.gloss, *s.synonyms]) for s in self._senses])

    @classmethod
    def load(cls, path: str | PathLike[str] = "default") -> "ReverseDictionary":
        """Load a built-in model, a saved pipeline, or an inventory file."""
        is_inventory = Path(path).is_file()
        spec = PipelineSpec(inventory=Path(path)) if is_inventory else PipelineSpec(str(path))
        return cls.from_spec(spec)

    @classmethod
    def from_spec(cls, spec: PipelineSpec) -> "ReverseDictionary":
        """With an inventory, only its senses are searched."""
        own = [sense.id for sense in read_senses(spec.inventory)] if spec.inventory else None
        return cls(spec.load(), own)

    def lookup(
        self,
        description: str,
        k: int = 10,
        *,
        pos: str | None = None,
        length: int | None = None,
        pattern: str | None = None,
    ) -> list[Match]:
        """The best `k` words, in the description's script. A word of the description is none.

        In `pattern`, ? stands for one character and * for any number: "?心".
        """
        _check(description)
        if pos:
            check_choice("pos", pos.upper(), sorted({s.pos.upper() for s in self._senses} - {""}))
        raw = {
            "meaning": self._wsd.similarities(description)[self._rows],
            "text": self._index.scores(description),
        }
        channels = {name: _WEIGHTS[name] * _standardized(scores) for name, scores in raw.items()}
        totals = numpy.sum(list(channels.values()), axis=0)
        simplified = simplify(description)
        in_script = str if simplified == description else to_traditional
        seen = {word.text for word in segment(simplified)}
        matches: list[Match] = []
        for i in numpy.argsort(-totals):
            if len(matches) >= k:
                break
            sense = self._senses[i]
            if fold(sense.word) not in seen and _passes(sense, pos, length, pattern):
                seen.add(fold(sense.word))
                word, gloss = (in_script(simplify(text)) for text in (sense.word, sense.gloss))
                parts = {name: float(scores[i]) for name, scores in channels.items()}
                matches.append(Match(word, float(totals[i]), sense.id, sense.pos, gloss, parts))
        return matches


def _check(description: str) -> None:
    if not any(map(str.isalnum, description)) or not is_encodable(description):
        raise InputError("The description is empty. Say what the word means.")
    if len(description) > MAX_DESCRIPTION_LENGTH:
        raise InputError(
            f"The description is over {MAX_DESCRIPTION_LENGTH} characters. Shorten it."
        )


def _standardized(scores: Any) -> Any:
    return (scores - scores.mean()) / max(scores.std(), 1e-9)


def _passes(sense: Sense, pos: str | None, length: int | None, pattern: str | None) -> bool:
    wildcards = fold(pattern or "*").replace("？", "?").replace("＊", "*")
    return (
        (not pos or sense.pos.upper() == pos.upper())
        and (not length or len(sense.word) == length)
        and fnmatchcase(fold(sense.word), wildcards)
    )
