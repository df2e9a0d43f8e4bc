"""The shipped models, on the real encoder."""

import os

import pytest
import spacy
from samples import TEXTS, assert_same, python, tags

from spacy_wsd_gcn import InputError, render
from spacy_wsd_gcn.encoder.embedded import build_encoder
from spacy_wsd_gcn.inventory.senses import Inventory, Sense
from spacy_wsd_gcn.pretrained import component
from spacy_wsd_gcn.wsd import storage

CLEAR_CASES = {
    "苹果发布了新手机。": "苹果.company",
    "她削了一个苹果给孩子吃。": "苹果.fruit",
    "他在大學裡學中醫。": "中医.medicine",
    "他🚀学❤️中医": "中医.medicine",
    "早上喝了一碗小米粥。": "小米.millet",
}


def built_in(**config):
    nlp = spacy.blank("zh")
    nlp.add_pipe("wsd_gcn", config=config)
    return nlp


@pytest.fixture(scope="module", params=["default", "fast"])
def nlp(request):
    return built_in(pretrained=request.param)


def test_clear_cases():
    for doc, label in zip(built_in().pipe(CLEAR_CASES), CLEAR_CASES.values(), strict=True):
        assert label in [token._.sense for token in doc]


def test_the_fast_model_tells_the_company_from_the_fruit():
    company, fruit, *_ = built_in(pretrained="fast").pipe(CLEAR_CASES)
    assert (company[0]._.sense, fruit[5]._.sense) == ("苹果.company", "苹果.fruit")


@pytest.mark.parametrize(
    "text, expected",
    [
        ("苹果公司的库克在上海吃了一个苹果。", ["苹果.company", "苹果.fruit"]),
        ("他一邊吃蘋\n果，一邊玩蘋果手機", ["苹果.fruit", "苹果.company"]),
    ],
)
def test_one_word_in_two_senses(nlp, text, expected):
    assert [label for *_, label in tags(nlp(text)) if label.startswith("苹果")] == expected


@pytest.mark.parametrize("text, word", [("其中医生最多", "中医"), ("我买了面包", "面")])
def test_strings_that_are_not_the_word(nlp, text, word):
    assert word not in [text[start:end] for start, end, _ in tags(nlp(text))]


def test_a_use_that_the_inventory_lacks_stays_untagged():
    doc = built_in()("我的同桌小米今天请假了，她说自己感冒了。")
    assert "小米" not in [span.text for span in doc.spans["senses"]]


def test_senses_do_not_depend_on_the_batch(nlp):
    texts = [*TEXTS, *CLEAR_CASES, "，".join(TEXTS)]
    assert_same(nlp.pipe(texts), [nlp(text) for text in texts], tolerance=1e-4)


def test_eight_bits_agree_with_float():
    exact = built_in(model={"encoder": {"quantize": False}})
    quick, precise = (nlp("苹果和小米")[0]._.sense_scores for nlp in (built_in(), exact))
    assert quick == pytest.approx(precise, abs=0.1)
    assert quick != precise


def test_training_can_start_from_the_tuned_layers_with_more_above_them():
    six, seven = (build_encoder(layers=n, pretrained="default").initialize() for n in (6, 7))
    assert seven.network.backbone.layer_digests[:-1] == six.network.backbone.layer_digests


def test_worker_processes_after_a_first_call(nlp):
    expected = list(nlp.pipe(TEXTS))
    assert_same(list(nlp.pipe(TEXTS, n_process=2, batch_size=4)), expected, tolerance=1e-3)


def test_glosses_alone_describe_a_new_word():
    glosses = {"animal": "生活在海里、会顶球的哺乳动物", "company": "一家开发游戏的互联网公司"}
    nlp = built_in(inventory=[{"id": k, "word": "海狮", "gloss": v} for k, v in glosses.items()])
    assert nlp("海狮在冰面上摇摇摆摆地走")[0]._.sense == "海狮.animal"
    assert nlp("海狮今年的游戏营收又涨了")[0]._.sense == "海狮.company"


def test_initialize_and_saving_keep_everything(tmp_path, monkeypatch):
    nlp = built_in(pretrained="fast")
    nlp.get_pipe("wsd_gcn").add_senses(
        [{"id": "海狮.animal", "word": "海狮", "gloss": "海兽"}], replace=True
    )
    texts = [*CLEAR_CASES, "海狮"]
    expected = list(nlp.pipe(texts))
    nlp.initialize()
    nlp.to_disk(tmp_path)
    monkeypatch.setattr(component.Component, "_load_built_in", None)
    assert_same(spacy.load(tmp_path).pipe(texts), expected, tolerance=0)
    assert tags(expected[-1]) == [(0, 2, "海狮.animal")]


def test_render(nlp):
    html = render(nlp("<i>苹果发布了新手机"), page=True)
    assert nlp.get_pipe("wsd_gcn").inventory["苹果.company"].gloss in html
    assert "<i>" not in html


def test_entry_points_load_nothing_heavy():
    script = "import spacy, sys; spacy.blank('en'); print(*sys.modules)"
    loaded = python("-c", script).stdout.split()
    own = {name.partition(".")[2] for name in loaded if name.startswith("spacy_wsd_gcn.")}
    assert own == {"factories", "doc", "doc.attributes", "errors"}
    assert not {"torch_geometric", "ctranslate2", "rjieba", "opencc"} & set(loaded)


def test_a_first_run_with_no_network_says_what_it_needs(tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = python("-m", "spacy_wsd_gcn", "tag", "--text", "苹果", env=environment)
    assert done.returncode == 1
    assert "bert-base-chinese" in done.stderr and "--encoder" in done.stderr
    assert "Traceback" not in done.stderr
    command = "-m", "spacy_wsd_gcn", "tag", "--model", "fast", "--text", "苹果发布了新手机"
    assert "苹果.company" in python(*command, env=environment).stdout


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"pretrained": "fast", "model": {"encoder": {"window": 128}}}, "has no such setting"),
        ({"model": {"graph": False}}, "model.graph is False, but the built-in model .* has True"),
    ],
)
def test_a_setting_that_the_weights_cannot_honour_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        built_in(**settings)


def test_another_encoder_is_refused(tiny_encoder):
    with pytest.raises(InputError, match="other weights"):
        built_in(model={"encoder": {"name": tiny_encoder}})("苹果")


def test_the_config_describes_the_whole_architecture(nlp):
    nlp("苹果")
    config, network = nlp.config["components"]["wsd_gcn"]["model"], nlp.pipeline[0][1].model.network
    assert config["hidden"] == network.settings.hidden
    assert (config["gru"], config["fusion"], config["graph"]) == (True, "attention", True)
    assert network.stages["context_out"].weight.any() and network.stages["graph_out"].weight.any()


def test_the_inventory_can_change_without_retraining(monkeypatch):
    expected = list(built_in(pretrained="fast").pipe(CLEAR_CASES))
    added = Sense("岚图.brand", "岚图", gloss="汽车品牌")
    senses = [added, *reversed(list(storage.read_built_in().values()))]
    monkeypatch.setattr(storage, "read_built_in", lambda: Inventory(senses))
    nlp = built_in(pretrained="fast")
    assert_same(nlp.pipe(CLEAR_CASES), expected)
    assert tags(nlp("岚图")) == [(0, 2, "岚图.brand")]


def test_traditional_forms_rule_senses_out(nlp):
    def scores(text):
        return nlp(text)[0]._.sense_scores

    assert max(scores("颱風很穩的歌手"), key=scores("颱風很穩的歌手").get) == "台风.typhoon"
    assert next(iter(scores("錶請填一下"))) == "表.watch"


def test_readings_and_kinds():
    nlp = built_in(kinds=["org"])
    sense = nlp.get_pipe("wsd_gcn").inventory["行.bank"]
    assert (sense.pinyin, sense.kind, sense.extra) == ("háng", "", {})
    assert tags(nlp("苹果发布了新手机。")) == [(0, 2, "苹果.company")]
    assert tags(nlp("奶奶削了一个苹果。")) == []
