"""A built-in model on dev data with one part switched off: python -m benchmarks.parts MODEL.

The model is not trained again, so this shows how much it leans on a part, which is more than the
part adds to a model that never had it.
"""

import sys
from pathlib import Path
from statistics import fmean

import torch

from benchmarks.real_text import tag
from scripts.loading import load
from spacy_wsd_gcn.cli.reports import print_table, save_json
from spacy_wsd_gcn.pretrained.pipelines import find_wsd

# The layer through which each part adds to a word's vector.
PARTS = {
    "Cross-attention": ["context.attention.out_proj"],
    "Bi-GRU and cross-attention": ["context_out"],
    "Feed-forward layer": ["feedforward.3"],
    "Graph convolution": ["graph_out"],
    "All of them": ["context_out", "feedforward.3", "graph_out"],
}


def main(model: str) -> None:
    nlp = load(model)
    stages, scores = find_wsd(nlp).model.network.stages, {}
    weights = {name: weight.clone() for name, weight in stages.state_dict().items()}
    for part, layers in {"Nothing": [], **PARTS}.items():
        off = {f"{layer}.{kind}" for layer in layers for kind in ("weight", "bias")}
        stages.load_state_dict(
            {k: torch.zeros_like(w) if k in off else w for k, w in weights.items()}
        )
        scores[part] = fmean(result.tag == result.gold for result in tag(nlp, "dev", "dev-rest"))
    print_table(["Switched off", "Right"], scores.items())
    save_json(Path("metrics", "builtin", f"{model}-parts.json"), scores)


if __name__ == "__main__":
    main(*sys.argv[1:])
