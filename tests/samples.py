"""Model-written sentences for the tests."""

import subprocess
import sys

import pytest

from spacy_wsd_gcn.formats.records import Record

LABELLED = [
    ("他学[中医]", "中医.medicine"),
    ("[中医]讲究阴阳平衡", "中医.medicine"),
    ("这本书介绍[中医]的历史", "中医.medicine"),
    ("爷爷是一位[中医]", "中医.doctor"),
    ("那个[中医]给我把了脉", "中医.doctor"),
    ("村里请来两名[中医]坐诊", "中医.doctor"),
    ("[苹果]发布了新手机", "苹果.company"),
    ("[苹果]公司的股价涨了", "苹果.company"),
    ("她在[苹果]上班", "苹果.company"),
    ("这个[苹果]又脆又甜", "苹果.fruit"),
    ("树上结满了[苹果]", "苹果.fruit"),
    ("削一个[苹果]给孩子吃", "苹果.fruit"),
    ("下午去[打]篮球", "打.play"),
    ("别[打]孩子", "打.hit"),
    ("我要一碗[面]", "面.noodles"),
    ("墙上挂着一[面]镜子", "面.classifier"),
]
TEXTS = [text.replace("[", "").replace("]", "") for text, _ in LABELLED]
ALL_TEXT = "".join(TEXTS) + "小米粥品牌谷物看安装其生最多包，。：云天空计算"
SENSES = [
    {"id": "小米.brand", "word": "小米", "gloss": "手机品牌", "examples": ["小米发布了新手机"]},
    {"id": "小米.millet", "word": "小米", "gloss": "谷物", "examples": ["我要一碗小米粥"]},
]


def records(labelled):
    made = []
    for number, (marked, label) in enumerate(labelled, start=1):
        record = Record(marked.replace("[", "").replace("]", ""), f"samples, line {number}")
        record.add(marked.index("["), marked.index("]") - 1, label)
        made.append(record)
    return made


def tags(doc):
    return [(sense["start"], sense["end"], sense["label"]) for sense in doc._.senses]


def assert_same(docs, expected, tolerance=1e-4):
    for doc, other in zip(docs, expected, strict=True):
        assert tags(doc) == tags(other)
        for token, twin in zip(doc, other, strict=True):
            assert token._.sense == twin._.sense
            assert token._.sense_scores == pytest.approx(twin._.sense_scores, abs=tolerance)


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
