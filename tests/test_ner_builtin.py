"""The shipped entity models."""

import pytest
import spacy

BOTH_APPLES, RARE_NAME = "苹果发布了新手机，她却在吃苹果。", "張忠謀出生於寧波。"
BIRTHPLACE = "林志玲出生於台北。"
CLEAR_CASES = {
    BOTH_APPLES: [(0, "苹果", "ORG")],
    "她在吃苹果": [],
    RARE_NAME: [(0, "張忠謀", "PER"), (6, "寧波", "LOC")],
    BIRTHPLACE: [(0, "林志玲", "PER"), (6, "台北", "LOC")],
    "广东省\n深圳市\n北京大学": [
        (0, "广东省", "LOC"),
        (4, "深圳市", "LOC"),
        (8, "北京大学", "ORG"),
    ],
    "@张伟 你去北京吗？": [(6, "北京", "LOC")],
}


@pytest.mark.parametrize(
    "model, with_senses, known_misses",
    [
        # The limits that docs/entities.md states.
        ("default", False, {BIRTHPLACE}),
        ("fast", True, {RARE_NAME}),
        ("fast", False, {RARE_NAME, BOTH_APPLES}),
    ],
)
def test_clear_cases(model, with_senses, known_misses):
    nlp = spacy.blank("zh")
    if with_senses:
        nlp.add_pipe("wsd_gcn", config={"pretrained": model})
    nlp.add_pipe("lgn_ner", config={} if model == "default" else {"pretrained": model})
    found = {
        doc.text: [(e.start_char, e.text, e.label_) for e in doc.ents]
        for doc in nlp.pipe(text for text in CLEAR_CASES if text not in known_misses)
    }
    assert found == {text: own for text, own in CLEAR_CASES.items() if text not in known_misses}
