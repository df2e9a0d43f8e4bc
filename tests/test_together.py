"""The three components in one pipeline, on zh_core_web_sm."""

import os

import pytest
import spacy
from samples import PARSES, python, role_examples
from spacy.cli.package import package
from spacy.training import Example
from thinc.api import Adam

SCRIPT = """
import spacy
if __name__ == "__main__":
    nlp = spacy.load("zh_all/zh_all-1.0.0")
    texts = ["他学中医", "张伟在北京工作", "小猫吃了鱼。"]
    def results(docs):
        return [([s["label"] for s in d._.senses], d._.exact_ents, d._.srl) for d in docs]
    alone = results(nlp.pipe(texts))
    networks = (pipe.model.encoder.network for _, pipe in nlp.pipeline[-3:])
    print(len({id(network.embeddings) for network in networks}))
    print(all(alone[i][i] for i in range(3)))
    print(alone == results(list(nlp.pipe(texts, n_process=2, batch_size=1))))
"""


@pytest.mark.skipif(not spacy.util.is_package("zh_core_web_sm"), reason="needs zh_core_web_sm")
def test_a_package_of_all_three_runs_in_two_processes(trained, fit_sibling, tiny_encoder, tmp_path):
    encoder = {"@architectures": "spacy_wsd_gcn.Encoder.v1", "name": tiny_encoder}
    nlp = spacy.load("zh_core_web_sm", exclude=["ner"])
    pairs = zip(list(nlp.pipe(PARSES)), role_examples(spacy.blank("zh")), strict=True)
    examples = [Example(doc, gold.reference) for doc, gold in pairs]
    srl = nlp.add_pipe("srl_gcn", config={"model": {"hidden": 16, "encoder": encoder}})
    srl.initialize(lambda: examples, nlp=nlp)
    optimizer = Adam(0.01)
    for _ in range(30):
        srl.update(examples, sgd=optimizer)
    nlp.add_pipe("lgn_ner", source=fit_sibling("lgn_ner", spacy.blank("zh"), encoder=encoder))
    nlp.add_pipe("wsd_gcn", source=trained)
    nlp.to_disk(tmp_path / "saved")
    package(tmp_path / "saved", tmp_path, name="all", version="1.0.0", create_sdist=False)
    (tmp_path / "run.py").write_text(SCRIPT, "utf8")
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    done = python(tmp_path / "run.py", cwd=tmp_path / "zh_all-1.0.0", env=offline)
    assert done.stdout.split() == ["1", "True", "True"], done.stderr
