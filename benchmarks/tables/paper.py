"""The tables and the plot of docs/paper.md."""

from pathlib import Path
from statistics import fmean, stdev

import numpy
from matplotlib.figure import Figure
from scipy.stats import permutation_test

from benchmarks.experiments.damage import DAMAGES
from benchmarks.experiments.paper import SMALLER_EPSILONS
from benchmarks.markdown import Run, read, spread, table

CORPORA = {"semeval": "SemEval", "healthwsd": "HealthWSD"}
# Each run's title, the run that it adds to, and the paper's accuracy on each corpus.
PARTS = {
    "encoder": ("Encoder alone", None, 74.69, 93.38),
    "gru": ("+ Bi-GRU", "encoder", 76.80, 94.67),
    "gcn": ("+ GCN", "gru", 78.45, 95.60),
    "attention": ("+ cross-attention", "gcn", 79.76, 96.35),
    "fgsm": ("+ FGSM", "attention", 75.90, 96.36),
    "fgm": ("+ FGM", "attention", 76.86, 96.33),
    "pgd-4": ("+ PGD, 4 steps", "attention", 77.11, 96.74),
    "freeat-4": ("+ FreeAT, 4 steps", "attention", 76.16, 96.84),
    "freelb-3": ("+ FreeLB, 3 steps", "attention", 80.69, 96.94),
}
VARIANTS = {
    "attention": "Fusion by cross-attention, no adversary",
    "concat": "Fusion by concatenation, no adversary",
    "sum": "Fusion by sum, no adversary",
    "paper-input": "The paper's input (`configs/paper.cfg`)",
    "listener": "Listener on a frozen transformer (`configs/listener.cfg`), one epoch",
}
# Each recipe's change, and the recipe that it changes.
RECIPES = {
    "plain": ("The encoder alone, with four tuned layers", None),
    "layers": ("Eight tuned layers", "plain"),
    "rate": ("Three times the encoder's learning rate", "plain"),
    "averages": ("Weights averaged over the steps", "plain"),
    "ridge": ("Start from a linear classifier", "plain"),
    "syntax": ("A gated convolution over the parse", "plain"),
    "full": ("The whole network, with FreeLB", "plain"),
    "written": ("Model-written examples", "plain"),
    "written-cloze": ("`cloze`", "written"),
    "full-written": ("The whole network, with FreeLB", "written"),
    "full-written-ridge": ("Start from a linear classifier", "full-written"),
    "full-written-cloze": ("`cloze`", "full-written"),
    "full-written-cloze-deep": ("Eight layers, at three times the rate", "full-written-cloze"),
    "full-written-cloze-built-in": ("Start from the encoder of `default`", "full-written-cloze"),
}
DAMAGE_RECIPES = {
    "frozen-short": "Frozen, 1.5 epochs",
    "frozen-ridge": "Frozen, 1.5 epochs from a linear classifier",
    "frozen-ridge-stages": "The same, with the whole network",
    "frozen-ridge-freelb": "The same, with FreeLB too",
    "frozen-ridge-typos": "Frozen, 1 epoch from a linear classifier, with mistyped copies",
    "frozen": "Frozen, 6 epochs",
    **{f"frozen-{e}": f"Frozen, 6 epochs, FreeLB at `epsilon = {e}`" for e in (0.03, 0.1, 0.3)},
    "rate": "Tuned, 3 epochs",
    "tuned-freelb": "The same, with FreeLB",
    "tuned-typos": "Tuned for as many steps, with mistyped copies",
}
MEASURES = {
    "macro_p": "Precision",
    "macro_r": "Recall",
    "macro_f": "F1",
    "micro_acc": "Accuracy over all uses, not by word",
    "found": "Uses that the pipeline finds in the raw text",
    "found_acc": "Accuracy on those",
}
BASELINES = {
    "frequent": "Most frequent sense",
    "nearest-mean": "Nearest mean vector",
    "probe": "Linear classifier",
}


def runs(corpus: str, name: str, seed: str = "*") -> list[Run]:
    return read(f"paper/{corpus}/{name}.{seed}.json")


def mean(values: list[float]) -> str:
    return spread([fmean(values)] if values else [])


def deviation(values: list[float]) -> str:
    return spread([stdev(values)]) if len(values) > 1 else ""


def values(found: list[Run], key: str = "macro_acc") -> list[float]:
    return [run["test"][key] for run in found]


def score(found: list[Run], key: str = "macro_acc") -> str:
    return mean(values(found, key))


def p_value(first: list[Run], second: list[Run], split: str = "test") -> str:
    """A paired permutation test on each item's share of right answers over the seeds."""
    if not (first and second):
        return ""
    a, b = (
        numpy.mean([list(map(int, r[split]["right"])) for r in rs], 0) for rs in (first, second)
    )
    differences = (a - b)[a != b]
    if len(differences) < 2:
        return "1.00"
    result = permutation_test([differences], numpy.mean, permutation_type="samples", rng=0)
    return f"{result.pvalue:.2f}" if result.pvalue >= 0.01 else "< 0.01"


def tuned() -> str:
    def every_seed(corpus: str) -> list[Run]:
        (first,) = read(f"{corpus}.json")
        first = {key.removeprefix("wsd_"): value for key, value in first.items()}
        return [{"test": first}, *runs(corpus, "tuned")]

    columns = list(map(every_seed, CORPORA))
    rows = [
        ["**Accuracy**", *map(score, columns)],
        ["The paper's accuracy", *PARTS["freelb-3"][2:]],
        ["Seeds", *map(len, columns)],
        ["Deviation of the accuracy", *(deviation(values(found)) for found in columns)],
        *([title, *(score(found, key) for found in columns)] for key, title in MEASURES.items()),
    ]
    return table(["", *CORPORA.values()], rows)


def parts(corpus: str) -> str:
    def cells(found: list[Run]) -> list[str]:
        variation = [deviation(values(found))] if has_seeds else []
        return [score(found), *variation, score(found, "macro_f")]

    has_seeds = len(runs(corpus, "encoder")) > 1
    (baselines,) = read(f"paper/{corpus}/baselines.json")
    rows = [[title, *cells([baselines[name]]), "", ""] for name, title in BASELINES.items()]
    for name, (title, base, *published) in PARTS.items():
        found = runs(corpus, name)
        p = p_value(found, runs(corpus, base)) if base else ""
        rows.append([title, *cells(found), p, f"{published[list(CORPORA).index(corpus)]:.2f}"])
    headings = ["Accuracy", *["Deviation"] * has_seeds, "F1", "p", "The paper's accuracy"]
    return table(["Model", *headings], rows)


def epsilons() -> str:
    names = {"No adversary": "attention", **{e: f"epsilon-{e}" for e in SMALLER_EPSILONS}}
    rows = (
        [title, spread([run["dev_macro_acc"]]), score([run]), score([run], "macro_r")]
        for title, name in {**names, 0.1: "freelb-3"}.items()
        for run in runs("healthwsd", name)
    )
    return table(["`epsilon`", "Dev accuracy", "Test accuracy", "Test recall over senses"], rows)


def steps() -> str:
    rows = (
        [title, *(score(runs("semeval", f"{title.lower()}-{n}", "0")) for n in (2, 3, 4))]
        for title in ("PGD", "FreeAT", "FreeLB")
    )
    return table(["Algorithm", "2 steps", "3 steps", "4 steps"], rows)


def variants() -> str:
    rows = ([title, score(runs("semeval", name, "0"))] for name, title in VARIANTS.items())
    return table(["Variant", "Accuracy"], rows)


def robustness() -> str:
    def lost(name: str, damage: str) -> list[str]:
        points = [r["test"]["macro_acc"] - r["robustness"][damage] for r in runs("semeval", name)]
        return [mean(points), deviation(points)]

    rows = ([d.capitalize(), *lost("attention", d), *lost("freelb-3", d)] for d in DAMAGES)
    return table(["Damage", "Points lost", "Deviation", "Lost with FreeLB", "Deviation"], rows)


def probes() -> str:
    (found,) = read("paper/probes.json")
    rows = ([name, spread([accuracy])] for name, accuracy in found["accuracy"].items())
    return table(["Features", "Accuracy"], rows)


def recipe(name: str) -> list[Run]:
    return read(f"paper/recipes/{name}.json")


def held_out(run: Run) -> list[str]:
    return [spread([run["held_out"]["macro_acc"]]), f"{run['held_out']['log_loss']:.3f}"]


def recipes() -> str:
    number = {name: i for i, name in enumerate(RECIPES, start=1)}
    rows = (
        [number[name], number.get(base, ""), title, *held_out(run), p]
        for name, (title, base) in RECIPES.items()
        for run in recipe(name)
        for p in [p_value([run], recipe(base), "held_out") if base else ""]
    )
    return table(["Row", "Changes row", "Change", "Accuracy", "Log loss", "p"], rows)


def damage() -> str:
    def losses(run: Run) -> list[str]:
        return [spread([run["held_out"]["macro_acc"] - run["robustness"][d]]) for d in DAMAGES[:2]]

    rows = (
        [title, *held_out(run), *losses(run)]
        for name, title in DAMAGE_RECIPES.items()
        for run in recipe(name)
    )
    lost = ["Points lost to homophones", "Points lost to dropped characters"]
    return table(["Training", "Accuracy", "Log loss", *lost], rows)


def plot(path: Path) -> None:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for column, axes in enumerate(figure.subplots(1, 2, sharey=True)):
        corpus, title = list(CORPORA.items())[column]
        for row, (name, (_, _, *published)) in enumerate(PARTS.items()):
            ours = [100 * run["test"]["macro_acc"] for run in runs(corpus, name)]
            (mine,) = axes.plot(ours, [row] * len(ours), "o", color="#1256b8", alpha=0.6)
            (theirs,) = axes.plot(published[column], row, "x", color="#c2571a")
        axes.set(title=title, xlabel="Macro accuracy", ylim=(len(PARTS) - 0.5, -0.5))
        axes.set_yticks(range(len(PARTS)), [step[0] for step in PARTS.values()])
        axes.grid(axis="y", alpha=0.3)
    figure.legend([mine, theirs], ["Each seed", "Published"], loc="outside right center")
    figure.savefig(path, dpi=110)


def tables() -> dict[str, str]:
    makers = (tuned, epsilons, steps, variants, robustness, probes, recipes, damage)
    return {make.__name__: make() for make in makers} | {name: parts(name) for name in CORPORA}
