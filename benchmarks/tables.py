"""Fill the tables and the plot of docs/paper.md from the metrics: python -m benchmarks.tables."""

from pathlib import Path

import numpy
from matplotlib.figure import Figure
from scipy.stats import permutation_test

from benchmarks.markdown import Run, fill, read, spread, table
from benchmarks.paper import SMALLER_EPSILONS
from benchmarks.robustness import DAMAGES

PAGE, PLOT = Path("docs/paper.md"), Path("docs/images/ladder.png")
CORPORA = {"semeval": "SemEval", "healthwsd": "HealthWSD"}
# Each run's title, the run that it adds to, and the paper's accuracy on each corpus.
LADDER = {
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
# Each recipe's title, and the recipe that it changes.
RECIPES = {
    "plain": ("Four tuned layers, with no stages and no adversary", None),
    "layers": ("Eight tuned layers", "plain"),
    "rate": ("Adapters at three times the rate", "plain"),
    "averages": ("Averaged weights", "plain"),
    "built-in": ("Starting from the built-in model", "plain"),
    "ridge": ("Starting from a linear probe", "plain"),
    "syntax": ("Gated dependency edges", "plain"),
    "full": ("The stages and FreeLB", "plain"),
    "written": ("Written glosses and examples", "plain"),
    "written-cloze": ("Written examples and blanks", "written"),
    "full-written": ("Written examples, the stages and FreeLB", "written"),
    "full-written-ridge": ("The row above, starting from a linear probe", "full-written"),
    "full-written-cloze": ("Written examples, the stages, FreeLB and blanks", "full-written"),
    "full-written-cloze-deep": (
        "The row above, with eight layers at three times the rate",
        "full-written-cloze",
    ),
}
DAMAGE_RECIPES = {
    "frozen-short": "One and a half epochs",
    "frozen-ridge": "The same, starting from a linear probe",
    "frozen-ridge-stages": "From the probe, with the stages",
    "frozen-ridge-freelb": "From the probe, with the stages and FreeLB",
    "frozen-ridge-typos": "From the probe, with two mistyped copies of each text, for one epoch",
    "frozen": "Six epochs",
    **{f"frozen-{e}": f"Six, with FreeLB at `epsilon = {e}`" for e in (0.03, 0.1, 0.3)},
    "rate": "Four tuned layers, for three epochs",
    "tuned-freelb": "Tuned, with FreeLB",
    "tuned-typos": "Tuned, with the mistyped copies, for as many steps",
}
BASELINES = {
    "frequent": "Most frequent sense",
    "nearest-mean": "Nearest mean",
    "probe": "Linear probe",
}


def runs(corpus: str, name: str, seed: str = "*") -> list[Run]:
    return read(f"paper/{corpus}/{name}.{seed}.json")


def score(found: list[Run], key: str = "macro_acc") -> str:
    return spread([run["test"][key] for run in found])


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
    rows = []
    for (corpus, title), published in zip(CORPORA.items(), LADDER["freelb-3"][2:], strict=True):
        first = [{k.removeprefix("wsd_"): v for k, v in r.items()} for r in read(f"{corpus}.json")]
        found = [{"test": scores} for scores in first] + runs(corpus, "tuned")
        keys = ("macro_acc", "macro_p", "macro_r", "macro_f", "micro_acc")
        rows.append([title, len(found), *(score(found, key) for key in keys), published])
    return table(["Corpus", "Seeds", "Accuracy", "P", "R", "F1", "Micro", "Paper's accuracy"], rows)


def ladder(corpus: str) -> str:
    rows = [
        [
            title,
            score([run[name] for run in found]),
            score([r[name] for r in found], "macro_f"),
            "",
            "",
        ]
        for found in [read(f"paper/{corpus}/baselines.json")]
        for name, title in BASELINES.items()
    ]
    for name, (title, base, *published) in LADDER.items():
        found = runs(corpus, name)
        p = p_value(found, runs(corpus, base)) if base else ""
        paper = f"{published[list(CORPORA).index(corpus)]:.2f}"
        rows.append([title, score(found), score(found, "macro_f"), p, paper])
    return table(["Model", "Accuracy", "F1", "p", "Paper's accuracy"], rows)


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
    def loss(name: str, damage: str) -> str:
        return spread(
            [r["test"]["macro_acc"] - r["robustness"][damage] for r in runs("semeval", name)]
        )

    rows = ([d.capitalize(), loss("attention", d), loss("freelb-3", d)] for d in DAMAGES)
    return table(["Damage", "Points lost with no adversary", "With FreeLB"], rows)


def probes() -> str:
    (found,) = read("paper/probes.json")
    return table(["Features", "Accuracy"], ([name, spread([x])] for name, x in found.items()))


def recipe(name: str) -> list[Run]:
    return read(f"paper/recipes/{name}.json")


def held_out(run: Run) -> list[str]:
    return [spread([run["held_out"]["macro_acc"]]), f"{run['held_out']['log_loss']:.3f}"]


def recipes() -> str:
    rows = (
        [title, *held_out(run), p_value([run], recipe(base), "held_out") if base else ""]
        for name, (title, base) in RECIPES.items()
        for run in recipe(name)
    )
    return table(["Recipe", "Accuracy", "Log loss", "p"], rows)


def damage() -> str:
    def losses(run: Run) -> list[str]:
        return [spread([run["held_out"]["macro_acc"] - run["robustness"][d]]) for d in DAMAGES[:2]]

    rows = (
        [title, *held_out(run), *losses(run)]
        for name, title in DAMAGE_RECIPES.items()
        for run in recipe(name)
    )
    return table(["Training", "Accuracy", "Log loss", "Lost to homophones", "To drops"], rows)


def plot() -> None:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for column, axes in enumerate(figure.subplots(1, 2, sharey=True)):
        corpus, title = list(CORPORA.items())[column]
        for row, (name, (_, _, *published)) in enumerate(LADDER.items()):
            ours = [100 * run["test"]["macro_acc"] for run in runs(corpus, name)]
            (mine,) = axes.plot(ours, [row] * len(ours), "o", color="#1256b8", alpha=0.6)
            (theirs,) = axes.plot(published[column], row, "x", color="#c2571a")
        axes.set(title=title, xlabel="Macro accuracy", ylim=(len(LADDER) - 0.5, -0.5))
        axes.set_yticks(range(len(LADDER)), [step[0] for step in LADDER.values()])
        axes.grid(axis="y", alpha=0.3)
    figure.legend([mine, theirs], ["Each seed", "Published"], loc="outside right center")
    figure.savefig(PLOT, dpi=110)


def main() -> None:
    makers = (tuned, epsilons, steps, variants, robustness, probes, recipes, damage)
    tables = {make.__name__: make() for make in makers}
    tables |= {corpus: ladder(corpus) for corpus in CORPORA}
    fill(PAGE, tables)
    plot()


if __name__ == "__main__":
    main()
