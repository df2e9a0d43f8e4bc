from dataclasses import replace
from pathlib import Path

import pytest
import spacy
import torch
from samples import (
    LABELLED,
    SENSES,
    TEXTS,
    entity_examples,
    parsed_pipeline,
    records,
    role_examples,
    tags,
)
from spacy.cli.evaluate import evaluate
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import is_package, load_config, resolve_dot_names
from thinc.api import Adam

from spacy_wsd_gcn import InputError
from spacy_wsd_gcn.doc.docs import write_docs
from spacy_wsd_gcn.doc.records import write_records
from spacy_wsd_gcn.formats.corpus import make_corpus, make_example
from spacy_wsd_gcn.formats.readers import read_labelled
from spacy_wsd_gcn.inventory.reading import dump_senses, read_senses
from spacy_wsd_gcn.wsd.training.gold import collect_senses

CONFIGS = Path(__file__).parent.parent / "configs"


@pytest.fixture
def start(tiny_encoder, corpus_file):
    def start(name, **overrides):
        paths = dict.fromkeys(("paths.train", "paths.dev"), str(corpus_file))
        overrides = {**paths, "vars.encoder": tiny_encoder, "vars.steps": 30, **overrides}
        return init_nlp(load_config(CONFIGS / f"{name}.cfg", overrides))

    return start


def sections(config):
    for value in config.values():
        if isinstance(value, dict):
            yield value
            yield from sections(value)


def shrink(config, tiny_encoder, tiny_tagger):
    """Put tiny models in the place of every download and of all built-in weights."""
    for section in sections(config):
        architecture = section.get("@architectures", "")
        if architecture == "spacy_wsd_gcn.Encoder.v1":
            section.update(name=tiny_encoder, pretrained=None, layers=None)
        elif architecture == "spacy_wsd_gcn.SmallEncoder.v1":
            section.update(pretrained=None, width=16, word_width=8)
        elif section.get("projection"):
            section.update(projection=8)
        elif "TransformerModel" in architecture:
            section.update(name=tiny_encoder)
    if "wsd_gcn" in config["training"].get("frozen_components", ()):
        config["components"]["wsd_gcn"] = {"source": str(tiny_tagger)}
    config["training"].update(max_steps=3, eval_frequency=3)


def write_data(factory, folder):
    """A tiny corpus for the component that a `factory` makes."""
    if factory == "wsd_gcn":
        write_records(path := folder / "senses.jsonl", records(LABELLED))
    elif factory == "reverse_dictionary":
        senses = read_senses([*SENSES, {"word": "苹果", "gloss": "又脆又甜"}])
        (path := folder / "glosses.jsonl").write_bytes(dump_senses(senses))
    else:
        nlp = parsed_pipeline()
        examples = (role_examples if factory == "srl_gcn" else entity_examples)(nlp)
        write_docs(path := folder / "docs.spacy", [nlp(e.reference) for e in examples])
    return str(path)


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.cfg")), ids=lambda path: path.stem)
def test_every_config_trains_a_pipeline_that_loads(path, tiny_encoder, saved, tmp_path):
    config = load_config(path, interpolate=True)
    for component in config["components"].values():
        if "source" in component and not is_package(component["source"]):
            pytest.skip(f"{component['source']} is not installed.")
    name = config["nlp"]["pipeline"][-1]
    data = write_data(config["components"][name]["factory"], tmp_path)
    config = load_config(path, dict.fromkeys(("paths.train", "paths.dev"), data))
    shrink(config, tiny_encoder, saved)
    nlp = init_nlp(config)
    before = nlp.get_pipe(name).model.to_bytes()
    _, folder = train(nlp, tmp_path)
    assert nlp.get_pipe(name).model.to_bytes() != before
    assert spacy.load(folder)(TEXTS[0]).to_json() == nlp(TEXTS[0]).to_json()


@pytest.mark.parametrize("name", ["default", "paper", "listener"])
def test_spacy_trains_and_evaluates(start, name, corpus_file, tmp_path):
    nlp, path = train(start(name), tmp_path)
    assert nlp.get_pipe("wsd_gcn").trainer.adversary.perturbation.any()
    write_records(tmp_path / "gold.spacy", read_labelled(corpus_file))
    scores = evaluate(str(path), tmp_path / "gold.spacy")
    assert scores["wsd_macro_acc"] == nlp.meta["performance"]["wsd_macro_acc"] > 0.9


def test_a_listener_cannot_have_blanks(start):
    with pytest.raises(InputError, match="not a listener"):
        start("listener", **{"components.wsd_gcn.model.cloze": True})


def test_the_corpus_takes_an_augmenter(corpus_file):
    nlp = spacy.blank("zh")
    once, twice = (
        [example.text for example in make_corpus(corpus_file, augmenter=augmenter)(nlp)]
        for augmenter in (None, lambda nlp, example: [example, example])
    )
    assert twice[::2] == twice[1::2] == once != []


def test_a_listener_trains_its_transformer(start):
    nlp = start("listener", **{"vars.steps": 3})
    weight = nlp.get_pipe("transformer").model.transformer.embeddings.word_embeddings.weight
    before = weight.detach().clone()
    train(nlp)
    assert not torch.equal(weight, before)


def test_a_listener_on_a_frozen_transformer(start, tmp_path):
    nlp = start("listener")
    nlp.config["training"].update(frozen_components=["transformer"])
    nlp.config["training"].update(annotating_components=["transformer"])
    train(nlp)
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    nlp.get_pipe("wsd_gcn").add_senses(SENSES)
    assert tags(nlp("他学中医")) == [(2, 4, "中医.medicine")]
    assert tags(nlp("小米发布了新手机")) == [(0, 2, "小米.brand")]
    assert len(nlp("他学中医，" * 200)._.senses) == 200


def test_a_listener_survives_a_batch_with_no_targets(start):
    nlp = start("listener")
    example = make_example(nlp, records([("[他]学", "他.he")])[0])
    example.reference._.senses, example.reference.spans["senses"] = [], []
    assert nlp.update([example])["wsd_gcn"] == 0
    assert tags(nlp("他学中医")) != []


def test_a_listener_refuses_missing_or_foreign_data(start):
    nlp = start("listener")
    wsd, doc = nlp.get_pipe("wsd_gcn"), nlp.make_doc(TEXTS[0])
    with pytest.raises(InputError, match="no transformer output"):
        wsd(doc)
    doc._.trf_data = nlp(TEXTS[2])._.trf_data
    with pytest.raises(InputError, match="not from the transformer"):
        wsd(doc)


def test_the_saved_pipeline_has_the_averaged_weights(start, tmp_path):
    nlp = start("default", **{"training.optimizer.use_averages": True})
    _, path = train(nlp, tmp_path)
    last, saved = (
        torch.tensor(n.get_pipe("wsd_gcn").lexicon.index["中医"].weights)
        for n in (nlp, spacy.load(path))
    )
    assert not torch.equal(last, saved)
    assert torch.allclose(last, saved, atol=0.01)


def test_tagging_follows_the_weights_into_and_out_of_their_averages(make_nlp):
    nlp, optimizer = make_nlp(), Adam(0.003, use_averages=True)
    examples = [make_example(nlp, record) for record in records(LABELLED)]
    nlp.initialize(lambda: examples)
    for _ in range(20):
        nlp.update(examples, sgd=optimizer)

    def scores(nlp):
        return nlp.get_pipe("wsd_gcn").rank([(nlp.make_doc("他学中医"), 2, 4)])

    last = scores(nlp)
    with nlp.use_params(optimizer.averages):
        averaged, copy = scores(nlp), make_nlp().from_bytes(nlp.to_bytes())
    assert scores(copy) == averaged != last == scores(nlp)


def test_the_inventory_adds_its_examples_of_the_labelled_words(start, tmp_path):
    described = [
        {"id": "中医.novel", "word": "中医", "examples": ["他看了[中医]"]},
        {"id": "他.he", "word": "他", "examples": ["[他]学"]},
    ]
    labelled = [replace(sense, gloss="药") for sense in collect_senses(records(LABELLED))]
    (tmp_path / "senses.jsonl").write_bytes(dump_senses(labelled + read_senses(described)))
    nlp = start("default", **{"paths.inventory": str(tmp_path / "senses.jsonl")})
    readers = resolve_dot_names(nlp.config.interpolate(), ["corpora.train", "corpora.dev"])
    train_texts, dev_texts = ([example.text for example in read(nlp)] for read in readers)
    assert train_texts == [*dev_texts, "他看了中医"]


def test_the_ridge_start_fits_the_training_data_better_than_the_means(make_nlp):
    def first_loss(ridge):
        nlp = make_nlp()
        examples = [make_example(nlp, record) for record in records(LABELLED)]
        nlp.get_pipe("wsd_gcn").initialize(lambda: examples, ridge=ridge)
        return nlp.get_pipe("wsd_gcn").update(examples)["wsd_gcn"]

    assert first_loss(True) < first_loss(False)
