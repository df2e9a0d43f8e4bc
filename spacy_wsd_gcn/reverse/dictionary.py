"""Searching an inventory by meaning."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy
from spacy.language import Language

from ..errors import InputError, check_choice
from ..inventory.reading import SenseSource, read_senses
from ..inventory.senses import Inventory, Sense
from ..pretrained.pipelines import add_built_in, open_pipeline
from ..text.files import is_encodable
from ..text.script import fold, simplify, to_traditional
from ..text.segment import segment
from .choice import choose_search
from .index import Channels, Ranking

MAX_DESCRIPTION_LENGTH = 500


@dataclass(frozen=True)
class Match:
    """A word that fits a description.

    word, score: the word, and how well it fits. Scores compare only within one lookup.
    sense, pos, gloss: the id, part of speech and gloss of the word's closest sense.
    channels: what each channel added to the score.
    """

    word: str
    score: float
    sense: str
    pos: str
    gloss: str
    channels: dict[str, float]


class ReverseDictionary:
    """Ranks words against a description.

    nlp: a pipeline with `reverse_dictionary` or `wsd_gcn`. It is left as it is.
    inventory: a file or records of the only senses to search. By default they are the pipeline's
        and, with a built-in model, the everyday words.
    """

    def __init__(self, nlp: Language, inventory: SenseSource | None = None) -> None:
        own = None
        if inventory is not None:
            senses = read_senses(inventory)
            if not (own := Inventory(sense for sense in senses if sense.label == sense.id)):
                fault = "has only counterexamples" if senses else "is empty"
                raise InputError(f"The inventory {fault}. Give it a sense to search.")
        self.search = choose_search(nlp, own)
        self._tags = sorted(set(self.search.index.pos.tolist()) - {""})

    @classmethod
    def load(
        cls,
        path: str | PathLike[str] = "default",
        *,
        inventory: SenseSource | None = None,
        encoder: str | None = None,
    ) -> "ReverseDictionary":
        """Load a dictionary.

        path: a built-in model's name, a saved or installed pipeline, or an inventory file.
        inventory: a file or records of the only senses to search.
        encoder: the folder of a local copy of the built-in model's pretrained encoder.
        """
        if Path(path).is_file():
            path, inventory = "default", path
        nlp = open_pipeline(str(path))
        if {"wsd_gcn", "reverse_dictionary"}.isdisjoint(nlp.pipe_factories.values()):
            # Only the tagger can place a user's sense by its examples.
            factory = "wsd_gcn" if inventory or path == "fast" else "reverse_dictionary"
            add_built_in(nlp, factory, str(path), encoder=encoder)
        elif encoder:
            raise InputError(
                f"encoder is for the built-in models. The pipeline {path} is saved with its own "
                "encoder, so leave the option out."
            )
        return cls(nlp, inventory)

    def lookup(
        self,
        description: str,
        k: int = 10,
        *,
        pos: str | None = None,
        length: int | None = None,
        pattern: str | None = None,
        without: Collection[str] = (),
    ) -> list[Match]:
        """The best `k` words for a `description`, in its script. Its own words are left out.

        pos: the only part of speech to give, such as "NOUN".
        length: the number of characters that a word must have.
        pattern: the word's form, where ? stands for one character and * for any number: "?心".
        without: channels to switch off.

            dictionary.lookup("下雨天用来挡雨的东西", k=3, length=2)
        """
        check_description(description)
        if pos:
            check_choice("pos", pos.upper(), self._tags)
        index, encode, weights = self.search
        for name in without:
            check_choice("A channel", name, list(weights))
        if not (weights := {name: w for name, w in weights.items() if name not in without}):
            raise InputError("Every channel is switched off. Leave at least one on.")
        channels = encode(description)().weighted(weights)
        ranking = index.rank(channels, pos)
        wildcards = fold(pattern or "*").replace("？", "?").replace("＊", "*")
        fitting = (
            i
            for i in self.candidates(description, ranking)
            if length in (None, len(index.words[i])) and fnmatchcase(index.words[i], wildcards)
        )
        traditional = simplify(description) != description
        return [self._match(i, ranking, channels, traditional) for i in islice(fitting, max(k, 0))]

    def candidates(self, description: str, ranking: Ranking) -> Iterator[int]:
        """The places of the words, best first in a `ranking`, but for the `description`'s own."""
        text, words = simplify(description), self.search.index.words
        used = {word.text for word in segment(text)}.union(text)
        order = numpy.argsort(-ranking.words)[: numpy.isfinite(ranking.words).sum()]
        return (i for i in order if words[i] not in used)

    def _match(self, i: int, ranking: Ranking, channels: Channels, traditional: bool) -> Match:
        best = self.search.index.best_sense(i, ranking)
        sense, score = self.search.index.senses[best], float(ranking.words[i])
        parts = {name: float(scores[i]) for name, scores in channels.of_words.items()}
        if sense.gloss or not parts:
            parts |= {name: float(scores[best]) for name, scores in channels.of_senses.items()}
        else:
            parts["no gloss"] = score - sum(parts.values())
        word, gloss = _in_script(sense, traditional)
        return Match(word, score, sense.id, sense.pos, gloss, parts)


def _in_script(sense: Sense, traditional: bool) -> tuple[str, str]:
    """A sense's word and gloss. Converting alone could not tell 髮 from 發."""
    if not traditional:
        return simplify(sense.word), simplify(sense.gloss)
    word, gloss = (to_traditional(t) if simplify(t) == t else t for t in (sense.word, sense.gloss))
    return sense.traditional.partition("/")[0] or word, gloss


def check_description(description: str) -> None:
    """Refuse a `description` that cannot be looked up."""
    if not is_encodable(description):
        raise InputError("The description holds half of a surrogate pair. Remove it.")
    if not any(map(str.isalnum, description)):
        raise InputError("The description is empty. Say what the word means.")
    if len(description) > MAX_DESCRIPTION_LENGTH:
        raise InputError(
            f"The description is over {MAX_DESCRIPTION_LENGTH} characters. Shorten it."
        )
