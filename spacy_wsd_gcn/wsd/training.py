"""The first weights of a model, and one training step."""

import random
from collections.abc import Sequence
from dataclasses import replace

from spacy.tokens import Doc

from ..lexicon.inventory import NO_SENSE, Sense
from .adversarial import Adversary
from .batch import hash_features
from .losses import episode_loss, table_loss
from .senses import SenseTable
from .targets import Target

_EXAMPLES_TO_START = 16


def start(
    table: SenseTable, senses: Sequence[Sense], targets: Sequence[Target], *, learn: str
) -> None:
    """Build the model, and start each sense's vector at the mean of what describes it."""
    model, network = table.model, table.model.network
    rejects = any(target.label == NO_SENSE for target in targets)
    network.settings = replace(network.settings, rejects=rejects)
    model.initialize()
    if "graph" in network.stages:
        network.get_submodule("stages.graph").fit(hash_features(targets))  # type: ignore[operator]
    table.add(senses, lazy=True)
    if learn == "network":
        return
    by_sense: dict[str, list[Target]] = {}
    for target in targets:
        by_sense.setdefault(target.label, []).append(target)
    sample = [
        # The components before this one have not seen the training Docs yet.
        replace(target, passage=table.read(target.passage.text))
        for group in by_sense.values()
        for target in group[:: -(-len(group) // _EXAMPLES_TO_START)]
    ]
    table.refresh(table.inventory.words, sample)


def step(
    table: SenseTable,
    targets: Sequence[Target],
    docs: list[Doc],
    *,
    learn: str,
    drop: float,
    adversary: Adversary | None,
) -> float:
    """Accumulate one batch's gradients, and return its loss."""
    model, network, inventory = table.model, table.model.network, table.inventory
    words = dict.fromkeys(target.word for target in targets)
    model.encoder.receive(docs)
    if learn == "network":
        glosses = table.glosses(_reworded(s) for word in words for s in inventory.words[word])
        get_loss = episode_loss(network, targets, glosses, inventory)
        targets = [*targets, *glosses]
        table.stale = set(inventory.words)
    else:
        table.refresh(words)
        get_loss = table_loss(network, targets, inventory)
    # With only its senses to learn, the model must stay as it is for every other word.
    network.requires_grad_(learn != "senses")
    network.vectors.requires_grad = network.biases.requires_grad = True
    network.dropout.p = drop
    train_encoder = learn != "senses"
    return model.backpropagate(
        targets, docs, get_loss, adversary=adversary, train_encoder=train_encoder
    )


def _reworded(sense: Sense) -> Sense:
    """The sense with its gloss in one of the styles that dictionaries use, terse ones included."""
    glosses = [sense.gloss, f"{sense.gloss}。"]
    if sense.synonyms:
        glosses.append(f"{'；'.join(sense.synonyms)}。")
    return replace(sense, gloss=random.choice(glosses)) if sense.gloss else sense
