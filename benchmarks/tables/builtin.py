"""The tables of docs/figures.md and docs/speed.md."""

from collections.abc import Mapping

from benchmarks.markdown import read, spread, table

MODELS = ("default", "fast")
SETTINGS = {
    "shipped": "The whole network, with FGM at `epsilon = 0.03`",
    "no-adversary": "No adversary",
    "epsilon-0.1": "`epsilon = 0.1`",
    "no-graph": "No graph convolution",
    "no-stages": "No Bi-GRU, cross-attention, feed-forward layer or graph",
}


def _percent(share: float) -> str:
    return spread([share], digits=1)


def _one(name: str) -> dict:
    return next(iter(read(f"{name}.json")), {})


def _by_model(kind: str, names: Mapping[str, str] | None = None) -> list[list[str]]:
    runs = [_one(f"builtin/{model}-{kind}") for model in MODELS]
    names = names or {key: key[0].upper() + key[1:] for key in runs[0]}
    return [
        [n, *(_percent(run[k]) if run else "not run" for run in runs)] for k, n in names.items()
    ]


def _models(first: str, rows: list[list[str]]) -> str:
    return table([first, *(f"`{model}`" for model in MODELS)], rows)


def _dev_scores(first: str, runs: Mapping[str, dict]) -> str:
    rows = ([n, _percent(run["accuracy"]), f"{run['log_loss']:.3f}"] for n, run in runs.items())
    return table([first, "Right, %", "Log loss"], rows)


def figures() -> dict[str, str]:
    real = [_one(f"builtin/{model}-real-test") for model in MODELS]
    inventory = _one("inventory/coverage") | _one("inventory/wordnet")
    counts = {"words": "Words", "senses": "Senses", "examples": "Examples"}
    counts |= {"labelled_uses": "Labelled real uses to train on", "links": "Links to WordNet"}
    shares = {
        "in_inventory": "Ambiguous uses in 20 passages whose word it has",
        "of_those_proposed": "Of those, the finder proposes",
        "training_agreement": "Two blind readings agree, on 1,000 training uses",
        "test_agreement": "Two blind readings agree, on the 3,000 dev and test uses",
        "later_agreement": "Two blind readings agree, on 960 uses of the latest words",
        "share_of_nouns_verbs_adjectives": "Noun, verb and adjective senses that are linked",
        "links_right": "Links that a second reader found right, of 200",
        "linked_there_too": "Links that the Chinese Open Wordnet has too",
    }
    others = [
        *_by_model("semeval", {"wsd_macro_acc": "SemEval, at the gold offsets"}),
        *_by_model("semeval", {"wsd_tagged_macro_acc": "SemEval, from raw text"}),
        *_by_model("micls", {"wsd_micro_acc": "MiCLS, from its glosses alone"}),
        *_by_model("mcl-wic", {"pair_acc": "MCL-WiC, on the pairs whose word it knows"}),
        *_by_model("readings", {"senses": "CPP, the reading of the tagged sense"}),
        *_by_model("readings", {"pypinyin": "CPP, pypinyin on the same characters"}),
    ]
    return {
        "real-text": table(
            ["Right, %", *(f"`{model}`" for model in MODELS), "Uses"],
            (
                [name.capitalize(), *(_percent(run[name]["accuracy"]) for run in real), row["uses"]]
                for name, row in real[0].items()
            ),
        ),
        "other-sets": _models("Right, %", others),
        "added-senses": _models("%", _by_model("teaching-test")),
        "text-forms": _models("Tags kept, %", _by_model("text-forms")),
        "parts": _models("Switched off", _by_model("parts")),
        "settings": _dev_scores(
            "Trained with", {n: _one(f"builtin/settings/{k}") for k, n in SETTINGS.items()}
        ),
        "teacher": _dev_scores(
            "Share of the 12 layers", _one("builtin/settings/teacher")["shares"]
        ),
        "inventory": table(["", "Count"], ([n, f"{inventory[k]:,}"] for k, n in counts.items()))
        + "\n"
        + table(["", "%"], ([name, _percent(inventory[key])] for key, name in shares.items())),
    }


def speed() -> dict[str, str]:
    systems = _one("builtin/speed")["systems"]
    measures = {
        "batch_cps": "In batches, characters a second",
        "single_cps": "One sentence at a time, characters a second",
        "query_ms": "A short query, ms",
        "start_s": 'From `spacy.blank("zh")` to the first result, s',
        "start_mb": "Memory added by then, MB",
    }
    rows = (
        [name, *(f"{own[key]:,.{int(own[key] < 100)}f}" for own in systems.values())]
        for key, name in measures.items()
    )
    return {"speed": table(["", *systems], rows), "models": _models_timed(), **_interfaces()}


def _models_timed() -> str:
    columns = {
        "batch_cps": "In batches, characters a second",
        "single_cps": "One at a time, characters a second",
        "latency_ms": "Median latency, ms",
        "peak_mb": "Peak memory, MB",
    }
    rows = (
        [name, *(f"{own[k]:,.{int(own[k] < 100)}f}" if k in own else "" for k in columns)]
        for name, own in _one("builtin/benchmark").items()
    )
    return table(["", *columns.values()], rows)


def _interfaces() -> dict[str, str]:
    measured = _one("builtin/interfaces")
    small, large = [], []
    for name, run in measured["features"].items():
        ways, (first, whole) = (run["python"], run["http"]), run["command"]
        latencies = (f"{1000 * way['small_s']:.1f}" for way in ways)
        small.append([name.capitalize(), *latencies, f"{1000 * first['seconds']:,.0f}"])
        seconds = (*(way["large_s"] for way in ways), whole["seconds"])
        large.append([name.capitalize(), f"{run['texts']:,}", *(f"{s:.1f}" for s in seconds)])
    scale = (
        [f"{run['characters']:,}", f"{run['seconds']:.1f}", f"{run['peak_mb']:,.0f}"]
        for run in measured["scale"]
    )
    return {
        "one-text": table(["One text, ms", "Python", "HTTP", "Command"], small),
        "many-texts": table(["Many texts, s", "Texts", "Python", "HTTP", "Command"], large),
        "scale": table(["Characters", "Seconds", "Peak memory, MB"], scale),
    }
