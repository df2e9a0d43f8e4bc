"""Spreadsheets of mentions: written, edited, and read back for training."""

import csv
from datetime import datetime

import openpyxl
import pandas
import pyarrow
import pytest
from pyarrow import parquet

from spacy_wsd_gcn import InputError, find_mentions
from spacy_wsd_gcn.bulk.loading import PipelineSpec
from spacy_wsd_gcn.formats import sheets
from spacy_wsd_gcn.formats.readers import read_labelled
from spacy_wsd_gcn.formats.texts import read_texts

TEXT = "=他学中医\r\n 这个苹果又脆又甜\x07"
POSTS = {
    "id": ["007", "008"],
    "body": ["天空", TEXT],
    "score": [1, 5],
    "when": [datetime(2024, 1, 1), datetime(2024, 1, 2, 3)],
}
HEADINGS = [
    "id",
    "body",
    "input_score",
    "when",
    "word",
    "start",
    "end",
    "sense",
    "gloss",
    "score",
    "context",
]


@pytest.fixture(autouse=True)
def posts(tmp_path, monkeypatch, trained):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(PipelineSpec, "load", lambda _: trained)
    pandas.DataFrame(POSTS).to_parquet("posts.parquet")


def tag(cli, name):
    assert cli("tag", "posts.parquet", "--text-column", "body", "-o", name)[0] == 0


@pytest.mark.parametrize("name", ["out.xlsx", "out.csv", "out.tsv", "out.parquet"])
def test_train_reads_the_mentions(cli, trained, tmp_path, name):
    tag(cli, name)
    (record,) = read_labelled(tmp_path / name)
    expected = [(s["start"], s["end"], s["label"]) for s in trained(TEXT)._.senses]
    assert (record.text, record.spans, record.extra["id"]) == (TEXT, expected, "008")
    assert len(expected) == 2


def test_empty_cells_and_rows_of_parquet(tmp_path):
    table = pyarrow.table({"text": ["吃苹果", None], "price": [float("nan")] * 2})
    parquet.write_table(table, path := tmp_path / "empty.parquet")
    assert [(r.text, r.extra) for r in read_texts(path)] == [("吃苹果", {"price": None})]


def test_parquet_that_cannot_be_read_whole(tmp_path):
    path = tmp_path / "bad.parquet"
    parquet.write_table(pyarrow.table([["吃苹果"], ["学中医"]], names=["text", "text"]), path)
    with pytest.raises(InputError, match="two columns are named 'text'"):
        list(read_texts(path))
    parquet.write_table(pyarrow.table({"text": ["吃苹果"]}), path)
    path.write_bytes(b"PAR1" + b"\xff" * 20 + path.read_bytes()[24:])
    with pytest.raises(InputError, match="bad.parquet: not a Parquet file, or a damaged one"):
        list(read_texts(path))


def test_an_edited_workbook(cli, tmp_path):
    tag(cli, "out.xlsx")
    workbook = openpyxl.load_workbook("out.xlsx")
    sheet = workbook.active
    header, first, _ = sheet.values
    assert list(header) == HEADINGS
    assert (first[0], *first[2:7]) == ("008", 5, POSTS["when"][1], "中医", 3, 5)
    assert sheet["B2"].data_type == sheet["K2"].data_type == "s"
    sheet["H2"], sheet["H3"] = "doctor", None
    workbook.save("out.xlsx")
    (record,) = read_labelled(tmp_path / "out.xlsx")
    assert record.spans == [(3, 5, "中医.doctor"), (10, 12, "NONE")]


def test_excel_opens_the_csv_as_text(cli, tmp_path):
    tag(cli, "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        assert next(csv.DictReader(file))["body"] == f"'{TEXT}"


def test_past_excels_limits(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "_SHEET_ROWS", 2)
    with pytest.warns(UserWarning, match="over Excel's limit"):
        cli("tag", "-t", " " * 33_000 + "他学中医，这个苹果又脆又甜", "-o", "out.xlsx")
    assert len(openpyxl.load_workbook("out.xlsx").worksheets) == 2
    found = [r.text[s.start : s.end] for r in read_labelled(tmp_path / "out.xlsx") for s in r.spans]
    assert found == ["中医", "苹果"]


def test_a_data_frame_gets_the_same_rows(cli, trained):
    tag(cli, "out.parquet")
    frame = pandas.DataFrame(POSTS, index=["a", "b"])
    found = find_mentions(frame, trained, text_column="body")
    assert list(found.index) == ["b", "b"] and list(frame) == list(POSTS)
    assert found.to_dict("records") == pandas.read_parquet("out.parquet").to_dict("records")
    with pytest.raises(InputError, match="text_column"):
        find_mentions(frame, trained)
    with pytest.warns(UserWarning, match="no Chinese"):
        assert find_mentions(pandas.DataFrame({"text": ["a", None]}), trained).empty


@pytest.mark.parametrize(
    "row, label",
    [
        ("吃苹果,苹果,fruit.n.01,1,3", "苹果.fruit.n.01"),
        ("banks,banks,bank.money,0,5", "bank.money"),
    ],
)
def test_a_dotted_label_keeps_its_word(tmp_path, row, label):
    (tmp_path / "a.csv").write_text(f"text,word,sense,start,end\n{row}", "utf8")
    assert read_labelled(tmp_path / "a.csv")[0].spans[0].label == label


def test_capitalised_offsets_join_the_mentions_of_a_text(tmp_path):
    rows = "Text,Word,Sense,Start,End\n苹果和苹果,苹果,a,0,2\n苹果和苹果,苹果,b,3,5"
    (tmp_path / "a.csv").write_text(rows, "utf8")
    (record,) = read_labelled(tmp_path / "a.csv")
    assert (record.spans, record.extra) == ([(0, 2, "苹果.a"), (3, 5, "苹果.b")], {})
