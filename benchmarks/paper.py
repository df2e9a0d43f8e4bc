"""Run the experiments that have no metrics file yet: python -m benchmarks.paper GROUP.

The group `paper` is the paper's tables on a frozen encoder; `seeds` repeats the tuned workflows;
`fast` trains the shape of the fast model. Further arguments limit it to the runs whose names
start with them.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import baselines, robustness
from benchmarks.runs import remembered, run

METRICS = Path("metrics/paper")
MODEL, ADVERSARY = "components.wsd_gcn.model", "training.before_update"
RATE = "training.optimizer.learn_rate.initial_rate"
RIDGE = {"initialize.components": {"wsd_gcn": {"ridge": True}}}
SEEDS = {"semeval": (0, 1, 2), "healthwsd": (0,)}
FROZEN_STEPS = {"semeval": 108, "healthwsd": 222}
SMALLER_EPSILONS = (0.01, 0.03)
TUNED = {
    "semeval": {"vars.steps": 490, "vars.window": 128, "paths.train": "corpus/semeval/all.jsonl"},
    "healthwsd": {"vars.steps": 644},
}

Overrides = dict[str, Any]


def variant(
    gru: bool = True,
    graph: bool = True,
    fusion: str | None = "attention",
    algorithm: str | None = None,
    steps: int = 3,
) -> Overrides:
    """The paper's model, or a part of it."""
    stages = {"gru": gru, "graph": graph, "fusion": fusion, "cloze": False}
    model = {f"{MODEL}.{name}": value for name, value in stages.items()}
    return {**model, f"{ADVERSARY}.algorithm": algorithm, f"{ADVERSARY}.steps": steps}


LADDER = {
    "encoder": variant(gru=False, graph=False, fusion=None),
    "gru": variant(graph=False, fusion=None),
    "gcn": variant(fusion=None),
    "attention": variant(),
    "fgsm": variant(algorithm="fgsm"),
    "fgm": variant(algorithm="fgm"),
    "pgd-4": variant(algorithm="pgd", steps=4),
    "freeat-4": variant(algorithm="freeat", steps=4),
    "freelb-3": variant(algorithm="freelb"),
}
SINGLE_RUNS = {
    **{f"{a}-{n}": variant(algorithm=a, steps=n) for a in ("pgd", "freeat") for n in (2, 3)},
    **{f"freelb-{n}": variant(algorithm="freelb", steps=n) for n in (2, 4)},
    **{fusion: variant(fusion=fusion) for fusion in ("concat", "sum")},
}


def frozen(corpus: str) -> Overrides:
    """From a linear probe, because a run this short would otherwise stop before it converges."""
    return {
        **RIDGE,
        f"{MODEL}.encoder.tuned_layers": 0,
        "components.wsd_gcn.segmenter": "tokens",  # So that wrong tags can reach the model.
        "vars.steps": FROZEN_STEPS[corpus],
        f"{MODEL}.stage_rate_scale": 0.15,
    }


def paper_runs() -> Iterator[tuple[str, partial]]:
    for corpus, seeds in SEEDS.items():
        yield f"{corpus}/baselines", partial(baselines.measure, corpus, frozen(corpus) | variant())
        for seed in seeds:
            for name, overrides in LADDER.items():
                job = partial(
                    run, corpus, "default", frozen(corpus) | overrides | {"system.seed": seed}
                )
                if corpus == "semeval" and name in ("attention", "freelb-3"):
                    job = partial(job, damage=robustness.measure)
                yield f"{corpus}/{name}.{seed}", job
    for name, overrides in SINGLE_RUNS.items():
        yield f"semeval/{name}.0", partial(run, "semeval", "default", frozen("semeval") | overrides)
    for epsilon in SMALLER_EPSILONS:
        overrides = frozen("healthwsd") | LADDER["freelb-3"] | {f"{ADVERSARY}.epsilon": epsilon}
        yield f"healthwsd/epsilon-{epsilon}.0", partial(run, "healthwsd", "default", overrides)
    yield "semeval/paper-input.0", partial(run, "semeval", "paper", {})
    job = partial(run, "semeval", "listener", {"vars.steps": 72}, frozen=["transformer"])
    yield "semeval/listener.0", job


def seed_runs() -> Iterator[tuple[str, partial]]:
    for seed in (1, 2):
        for corpus, settings in TUNED.items():
            overrides = settings | {"paths.inventory": f"senses/{corpus}.tsv", "system.seed": seed}
            yield f"{corpus}/tuned.{seed}", partial(run, corpus, "default", overrides)


def fast_runs() -> Iterator[tuple[str, partial]]:
    encoder = {"layers": 3, "tuned_layers": 3, "rank": 32, "rate_scale": 2.0}
    overrides = {f"{MODEL}.encoder.{name}": value for name, value in encoder.items()}
    overrides |= variant(gru=False, graph=False, fusion=None, algorithm="freelb")
    yield "semeval/fast.0", partial(run, "semeval", "default", overrides | {"vars.steps": 216})


if __name__ == "__main__":
    for name, job in {"paper": paper_runs, "seeds": seed_runs, "fast": fast_runs}[sys.argv[1]]():
        if name.startswith(tuple(sys.argv[2:]) or ""):
            remembered(METRICS / f"{name}.json", job)
