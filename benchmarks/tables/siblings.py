"""The tables of the pages on entities, roles and lookup."""

from benchmarks.markdown import read, spread, table
from benchmarks.reverse import BANDS, LADDER, SETS
from spacy_wsd_gcn.srl.scorer import DISTANCES

NER_ABLATIONS = {
    "full": "Full model, T = 4",
    **{f"steps-{n}": f"T = {n}" for n in (3, 2, 1)},
    "no-relay": "No relay",
    "no-crf": "No CRF",
    "no-lexicon": "No lexicon and no segmentation",
    "no-segmentation": "No segmentation",
    "no-swapping": "No swapped entities",
}
NER_ENCODERS = {"eight-layers": "Eight tuned layers", "built-in": "From the encoder of `default`"}
SRL_VARIANTS = {
    "gcn.*": "BiLSTM and one gated convolution",
    "no-gcn.*": "No convolution",
    "no-gates.*": "No gates",
    "two-layers.*": "Two convolutions",
    "gold-trees.*": "Gold tokens, tags and trees",
    "rules": "Rules from dependency labels",
}


def cells(pattern: str, *keys: str) -> list[str]:
    return [spread([run[key] for run in read(f"{pattern}.json")], 1) for key in keys]


def entities() -> dict[str, str]:
    files = {
        "`lgn_ner` on the transformer": "{}",
        "`lgn_ner` on static vectors": "{}-static",
        "spaCy's stock `ner`": "ner/{}-stock",
    }
    scores = [
        [title, *(cells(name.format(corpus), "ents_f")[0] for corpus in ("resume", "weibo"))]
        for title, name in files.items()
    ]
    scores += [["Published: LGN, static", 95.37, 60.21], ["Published: LEBERT", 96.08, 70.75]]

    def variants(titles: dict[str, str]) -> str:
        rows = ([t, *cells(f"ner/weibo-{name}", "dev_f", "ents_f")] for name, t in titles.items())
        return table(["Model", "Dev F1", "Test F1"], rows)

    return {
        "scores": table(["Entity F1", "Resume", "Weibo"], scores),
        "ablations": variants(NER_ABLATIONS),
        "encoders": variants(NER_ENCODERS),
    }


def built_in_roles() -> dict[str, str]:
    (default,), (no_gcn,) = read("builtin/roles.json"), read("roles/no-gcn.0.json")
    runs = {
        "`default`, test": default["test"],
        "`default`, long sentences": default["long"],
        "Trained with no convolutions, test": no_gcn,
    }
    keys = ("srl_found_p", "srl_found_r", "srl_found_f", "srl_phrase_f", "srl_f")
    rows = ([title, *(spread([run[key]], 1) for key in keys)] for title, run in runs.items())
    by_role = default["test"]["roles"]
    counts = ["Arguments", *(role["n"] for role in by_role.values())]
    scores = ["F1", *(spread([role["f"]], 1) for role in by_role.values())]
    return {
        "built-in": table(["", "P", "R", "F1", "Exact phrases", "Given predicates"], rows),
        "by-role": table(["", *by_role], [counts, scores]),
    }


def roles() -> dict[str, str]:
    scores, distances = [], []
    for name, title in SRL_VARIANTS.items():
        runs = read(f"srl/{name}.json")
        scores.append([title, len(runs), *cells(f"srl/{name}", "srl_p", "srl_r", "srl_f")])
        bands = {band: [r["srl_per_distance"][band]["f"] for r in runs] for band in DISTANCES}
        if name in ("gcn.*", "no-gcn.*", "rules"):
            distances.append([title, *(spread(values, 1) for values in bands.values())])
    return {
        **built_in_roles(),
        "scores": table(["Model", "Runs", "P", "R", "F1"], scores),
        "distances": table(["F1 by tokens from the predicate", *DISTANCES], distances),
    }


def ranks(scores: dict[str, float]) -> str:
    accuracies = " / ".join(spread([scores[f"acc_{k}"]], 1) for k in (1, 10, 100))
    return f"{scores['median_rank']:.0f} · {accuracies} · {scores['rank_deviation']:.0f}"


def lookup() -> dict[str, str]:
    (full,), (bilstm,) = read("reverse.json"), read("reverse-bilstm.json")
    rungs = [("BM25 alone", full, "bm25"), ("BiLSTM trained alone", bilstm, "word")]
    rungs += [(f"+ `{name}`" if name != "word" else "`word`", full, name) for name in LADDER]
    ladder = ([t, *(ranks(run[s]["rungs"][rung]) for s in SETS)] for t, run, rung in rungs)
    splits = []
    for name in (f"{split}: {band}" for split, bands in BANDS.items() for band in bands):
        found = (full[s]["splits"][name] for s in SETS)
        splits.append([name.capitalize(), *(f"{ranks(f)} ({f['n']})" for f in found)])
    headings = ["", *map(str.capitalize, SETS)]
    (built_in,) = read("lookup/test.json")
    methods = {"bm25": "BM25 alone (`fast`)", "model": "The model alone", "all": "Both (`default`)"}
    everyday = (
        [
            name.capitalize(),
            own["n"],
            title,
            *(spread([own[m][f"acc_{k}"]], 1) for k in (1, 10, 100)),
        ]
        for name, own in built_in["sets"].items()
        for m, title in methods.items()
    )
    return {
        "everyday": table(["Set", "Size", "Ranked by", "First", "Top 10", "Top 100"], everyday),
        "ladder": table(headings, ladder),
        "splits": table(headings, splits),
    }
