"""Score the built-in lookup beside BM25 alone: python -m benchmarks.lookup dev|test."""

import random
import sys
from pathlib import Path

from benchmarks.reverse import rank_by_rung
from spacy_wsd_gcn import ReverseDictionary
from spacy_wsd_gcn.cli.reports import save_json
from spacy_wsd_gcn.reverse.corpus import Pair
from spacy_wsd_gcn.reverse.scorer import summarize

DESCRIPTIONS = {"dev": slice(200), "test": slice(200, None)}
GLOSSES = {"dev": slice(800), "test": slice(800, 3800)}


def read_descriptions(name: str) -> list[Pair]:
    lines = Path(f"annotation/labels/lookup/{name}.tsv").read_text("utf8").splitlines()
    return [(word, text) for word, text in (line.split("\t") for line in lines)]


def read_glosses(split: str) -> list[Pair]:
    """A sample of MiCLS's glosses that do not hold their word."""
    lines = Path("assets/micls/WrdInv.txt").read_text("utf8").splitlines()
    entries = (line.split(maxsplit=3) for line in lines)
    pairs = [(e[1], e[3]) for e in entries if len(e) == 4 and e[1] not in e[3]]
    random.Random(0).shuffle(pairs)
    return pairs[GLOSSES[split]]


def main(split: str) -> None:
    dictionary = ReverseDictionary.load()
    words, channels = dictionary.search.index.inventory.ids, list(dictionary.search.weights)
    rungs = {"bm25": ["text"], "model": [c for c in channels if c != "text"], "all": channels}
    descriptions = read_descriptions("descriptions")[DESCRIPTIONS[split]]
    sets = {
        "descriptions": descriptions,
        "covered descriptions": [pair for pair in descriptions if pair[0] in words],
        "covered glosses": [pair for pair in read_glosses(split) if pair[0] in words],
    }
    if split == "dev":  # The others have few words of one character, so would reward hiding them.
        sets["characters"] = read_descriptions("characters")
    distinct = {pair for pairs in sets.values() for pair in pairs}
    ranks = {pair: rank_by_rung(dictionary, *pair, rungs) for pair in distinct}
    scores = {
        name: {"n": len(pairs), **{r: summarize(ranks[pair][r] for pair in pairs) for r in rungs}}
        for name, pairs in sets.items()
    }
    save_json(Path(f"metrics/lookup/{split}.json"), {"words": len(words), "sets": scores})


if __name__ == "__main__":
    main(sys.argv[1])
