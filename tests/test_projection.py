import pytest
import spacy
import torch
from samples import TEXTS, assert_same
from torch.nn.functional import normalize

from spacy_wsd_gcn import InputError, ReverseDictionary
from spacy_wsd_gcn.wsd.projection import Projection


def test_it_keeps_what_tells_senses_apart_and_drops_what_varies_within_one():
    torch.manual_seed(0)

    def uses(word, sense):
        # The first axis has the sense, the second a louder noise, and the third the word.
        noise = torch.randn(20, 3) * torch.tensor([0.01, 0.3, 0.01])
        return normalize(torch.tensor([0.1 * sense, 0, word]) + noise)

    projection = Projection(3, 1)
    projection.fit([uses(word, -1), uses(word, 1)] for word in (1, -1, 1, -1))
    left, right = (projection(uses(1, sense)) for sense in (-1, 1))
    assert (left * right.T < 0).all()


def test_a_projected_model_learns_is_taught_and_is_saved(make_nlp, fit, trained, tmp_path):
    nlp = fit(make_nlp(model={"projection": 12}))
    labels = [[[s["label"] for s in d._.senses] for d in own.pipe(TEXTS)] for own in (nlp, trained)]
    assert labels[0] == labels[1]
    wsd = nlp.get_pipe("wsd_gcn")
    wsd.add_senses([{"id": "苹果.film", "word": "苹果", "gloss": "一部电影"}])
    assert {len(vector) for vector in wsd.sense_vectors().values()} == {12}
    assert ReverseDictionary(nlp).lookup("电影")[0].channels["meaning"] > 0
    nlp.to_disk(tmp_path)
    assert_same(spacy.load(tmp_path).pipe(TEXTS), nlp.pipe(TEXTS))


@pytest.mark.parametrize("size", [-1, 33])
def test_its_size_must_fit_the_encoder(make_nlp, fit, size):
    with pytest.raises(InputError, match="from 0 to the encoder's width, 32"):
        fit(make_nlp(model={"projection": size}))
