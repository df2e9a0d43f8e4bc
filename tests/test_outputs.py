"""No command destroys, doubles or mixes up the user's data."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy

from spacy_wsd_gcn import InputError
from spacy_wsd_gcn.bulk import chunks
from spacy_wsd_gcn.bulk.loading import PipelineSpec
from spacy_wsd_gcn.bulk.parts import Parts
from spacy_wsd_gcn.cli.saved import check_pipeline_output, save_pipeline
from spacy_wsd_gcn.formats.readers import read_labelled

SPAN = {"start": 2, "end": 4, "label": "中医.doctor"}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch, trained):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(PipelineSpec, "load", lambda _: trained)


def records(path):
    return [json.loads(line) for line in path.read_text("utf8").splitlines()]


def test_saving_replaces_only_the_pipeline(cli, saved, tmp_path):
    folder = shutil.copytree(saved, tmp_path / "m")
    for name in ("data.csv", "scores.json"):
        (folder / name).write_text("mine")
    check_pipeline_output(folder, [folder / "data.csv"], overwrite=True)
    with pytest.raises(InputError, match="would be replaced"):
        check_pipeline_output(folder, [folder / "wsd_gcn/inventory.jsonl"], overwrite=True)
    assert "an input" in cli("tag", "-t", "云", "-m", "m", "-o", "m/meta.json")[0]
    save_pipeline(spacy.blank("en"), folder)
    expected = {"config.cfg", "meta.json", "tokenizer", "vocab", "data.csv"}
    assert (set(os.listdir(folder)), spacy.load(folder).lang) == (expected, "en")


def test_an_input_under_another_name_is_refused(cli, tmp_path):
    (tmp_path / "book.parts").write_text("他学中医", "utf8")
    os.link("book.parts", "twin.txt")
    for output in ("book", "twin.txt"):
        assert "also an input" in cli("tag", "book.parts", "-o", output)[0]
    assert (tmp_path / "book.parts").read_text("utf8") == "他学中医"


@pytest.mark.parametrize("others", [[], ["good.txt"]])
def test_an_unreadable_file_leaves_the_earlier_output(cli, tmp_path, others):
    (tmp_path / "gbk.txt").write_bytes("Title\n\nby me\n他学中医\n".encode("gbk"))
    (tmp_path / "good.txt").write_text("苹果", "utf8")
    (tmp_path / "out.jsonl").write_text("earlier")
    status, _, errors = cli("tag", "gbk.txt", *others, "-o", "out.jsonl")
    assert status and "--encoding" in errors
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
    assert cli("tag", "gbk.txt", "-o", "out.jsonl", "--encoding", "gbk")[0] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="It needs links, pipes and modes.")
def test_links_pipes_and_modes_are_kept(cli, tmp_path):
    private, link, pipe = (tmp_path / f"{name}.jsonl" for name in ("private", "link", "pipe"))
    private.touch(0o600)
    link.symlink_to(private)
    cli("tag", "-t", "云", "-o", link)
    assert link.is_symlink() and private.stat().st_mode & 0o777 == 0o600
    assert records(private)[0]["text"] == "云"
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        read = pool.submit(records, pipe)
        cli("tag", "-t", "云", "-o", pipe)
    assert pipe.is_fifo() and read.result() == records(private)


def test_the_inputs_own_labels_are_kept_apart(cli, tmp_path, monkeypatch, ner):
    fields = {"id": 7, "text": "他学中医", "spans": [SPAN], "entities": [SPAN]}
    (tmp_path / "in.jsonl").write_text(json.dumps(fields))
    cli("convert", "in.jsonl", "in.spacy")
    assert read_labelled(tmp_path / "in.spacy")[0].to_json() == fields
    for name in ("in.jsonl", "in.spacy"):
        cli("tag", name, "-o", "out.jsonl")
        (found,) = records(tmp_path / "out.jsonl")
        assert found.pop("spans")[0]["label"] == "中医.medicine"
        assert found == {"id": 7, "text": "他学中医", "input_spans": [SPAN], "entities": [SPAN]}
    monkeypatch.setattr(PipelineSpec, "load", lambda _: ner)
    found = json.loads(cli("tag", "in.jsonl")[1])
    assert (found["input_entities"], found.get("entities")) == ([SPAN], None)


def test_parts_are_not_reused_after_an_installed_pipeline_is_upgraded(tmp_path, monkeypatch):
    (installed := tmp_path / "site" / "zh_senses-1.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(installed.parent)

    def part(files):
        (installed / "RECORD").write_text(files)
        return Parts(tmp_path / "out.jsonl", PipelineSpec("zh_senses"), "jsonl").path_of([])

    assert part("weights,sha256=old") == part("weights,sha256=old") != part("weights,sha256=new")


def test_the_suffix_chooses_the_format(cli, tmp_path):
    for name in ("a.HTML", "a.json"):
        cli("tag", "-t", "云", "-t", "天", "-o", name)
    assert (tmp_path / "a.HTML").read_text("utf8").startswith("<!DOCTYPE")
    assert [r["text"] for r in json.loads((tmp_path / "a.json").read_bytes())] == ["云", "天"]


def test_a_damaged_part_is_redone(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "_RECORDS_PER_CHUNK", 1)
    arguments = ("tag", "-t", "云", "-t", "天", "-o", "out.jsonl")
    with monkeypatch.context() as patch:
        patch.setattr(Parts, "clear", lambda _: None)
        cli(*arguments)
    emptied, cut = (tmp_path / "out.jsonl.parts").glob("[!.]*")
    emptied.write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[:-3])
    cut.with_name("notes.txt").touch()
    assert cli(*arguments)[0] == 0
    assert [record["text"] for record in records(tmp_path / "out.jsonl")] == ["云", "天"]
    assert os.listdir("out.jsonl.parts") == ["notes.txt"]


def test_a_second_run_on_one_output_is_refused(cli, tmp_path):
    with Parts(tmp_path / "out.jsonl", PipelineSpec(), "jsonl"):
        assert "Another run" in cli("tag", "-t", "云", "-o", "out.jsonl")[0]
    assert os.listdir() == []
