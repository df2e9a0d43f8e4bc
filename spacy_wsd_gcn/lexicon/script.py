"""Script and case folding that keeps every character at its offset."""

import re
from functools import cache

from opencc import OpenCC

HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]+")


@cache
def _converter() -> OpenCC:
    # Not tw2s, which damages text that is already simplified (什么 becomes 什幺).
    return OpenCC("t2s.json")


def _simplify_run(run: re.Match[str]) -> str:
    simplified = _converter().convert(run[0])
    return simplified if len(simplified) == len(run[0]) else run[0]


def simplify(text: str) -> str:
    """The text in simplified script."""
    return HAN.sub(_simplify_run, text)


def lowercase(text: str) -> str:
    # İ is the one character that grows when it is lowered.
    return text.replace("İ", "i").lower()


def fold(word: str) -> str:
    """The form under which words are looked up: simplified, in lower case."""
    return lowercase(simplify(word))
