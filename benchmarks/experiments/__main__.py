"""Run a group of experiments: python -m benchmarks.experiments GROUP [NAME ...]."""

from argparse import ArgumentParser

from benchmarks.experiments import builtin, entities, paper, probes, recipes, roles

GROUPS = {
    "paper": paper.ablations,
    "seeds": paper.seeds,
    "recipes": recipes.experiments,
    "builtin": builtin.experiments,
    "probes": probes.experiments,
    "ner": entities.ablations,
    "ner-senses": entities.sense_feature,
    "srl": roles.experiments,
    "roles": roles.built_in_experiments,
}


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.experiments")
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("names", nargs="*", help="Run only those whose name holds one of these.")
    arguments = parser.parse_args()
    group = list(GROUPS[arguments.group]())
    chosen = [e for e in group if any(name in e.name for name in arguments.names or [""])]
    if not chosen:
        parser.error(f"No experiment has that name. Choose of: {' '.join(e.name for e in group)}")
    for experiment in chosen:
        experiment.run()


if __name__ == "__main__":
    main()
