"""The built-in sense models on held-out real text, against model-made labels.

python -m benchmarks.real_text MODEL [dev|test]
"""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from annotation.places import read_places, to_records
from spacy_wsd_gcn.bulk.loading import PipelineSpec
from spacy_wsd_gcn.cli.reports import print_table, save_json
from spacy_wsd_gcn.inventory.ids import NO_SENSE, split_id
from spacy_wsd_gcn.pretrained.pipelines import find_wsd

SURE = 0.9
FIRST_WORDS = set(Path(__file__).with_name("first_words.txt").read_text("utf8").split())
"""The 1,024 words of release 0.2."""


class Result(NamedTuple):
    kind: str
    word: str
    gold: str
    tag: str
    score: float


def tag(nlp: Language, *names: str) -> list[Result]:
    """Each labelled use, in its sentence alone. An untagged one counts as tagged NONE."""
    records = to_records(place for name in names for place in read_places(name))
    results = []
    for record, doc in zip(records, nlp.pipe(r.text for r in records), strict=True):
        tags = {(s["start"], s["end"]): (s["label"], s["score"]) for s in doc._.senses}
        for start, end, gold in record.spans:
            word = split_id(gold, record.text[start:end])[0]
            found = tags.get((start, end), (NO_SENSE, 0.0))
            results.append(Result(record.extra["kind"], word, gold, *found))
    return results


def groups(nlp: Language, results: Sequence[Result]) -> dict[str, Callable[[Result], bool]]:
    inventory = find_wsd(nlp).inventory
    counts = Counter(place.sense for place in read_places("concordance"))
    commonest = {max(ids, key=counts.__getitem__) for ids in inventory.ids.values()}
    return {
        "all": lambda r: True,
        **{k: lambda r, k=k: r.kind == k for k in sorted({r.kind for r in results})},
        "words of release 0.2": lambda r: r.word in FIRST_WORDS,
        "newer words": lambda r: r.word not in FIRST_WORDS,
        "single characters": lambda r: len(r.word) == 1,
        "longer words": lambda r: len(r.word) > 1,
        "commonest senses": lambda r: r.gold in commonest,
        "less common senses": lambda r: r.gold not in commonest and r.gold != NO_SENSE,
        "no sense": lambda r: r.gold == NO_SENSE,
        "tags that score 0.9 or more": lambda r: r.score >= SURE,
        "those in queries": lambda r: r.score >= SURE and r.kind == "query",
    }


def summarize(nlp: Language, results: Sequence[Result]) -> dict[str, dict[str, float]]:
    summary = {}
    for name, belongs in groups(nlp, results).items():
        right = [result.tag == result.gold for result in results if belongs(result)]
        summary[name] = {"uses": len(right), "accuracy": sum(right) / max(len(right), 1)}
    return summary


def main(model: str, half: str = "test") -> None:
    nlp = PipelineSpec(model).load()
    summary = summarize(nlp, tag(nlp, half))
    summary["the latest words, apart"] = summarize(nlp, tag(nlp, f"later-{half}"))["all"]
    print_table(["", "Uses", "Right"], ((name, *row.values()) for name, row in summary.items()))
    save_json(Path("metrics", "builtin", f"{Path(model).name}-real-{half}.json"), summary)


if __name__ == "__main__":
    main(*sys.argv[1:])
