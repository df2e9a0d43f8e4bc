"""Runs an experiment, unless its metrics file was made from the same config and data."""

import io
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy
import xxhash
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config_from_str
from thinc.api import Config

from scripts.loading import CACHE
from spacy_wsd_gcn.cli.reports import save_json
from spacy_wsd_gcn.doc.records import Record
from spacy_wsd_gcn.formats.readers import read_labelled

STOCK_NER = "stock"
"""In place of a config's name: spaCy's own config for `ner`."""

Overrides = dict[str, Any]
Scores = dict[str, Any]


@dataclass(frozen=True)
class Experiment:
    """One measurement.

    name: its file in metrics/, without the suffix.
    corpus: the folder in corpus/ that has its train, dev and test files.
    config, overrides: a config in configs/, and the settings to change in it.
    measure: gets the finished config, and returns the scores.
    """

    name: str
    corpus: str
    config: str
    overrides: Overrides
    measure: Callable[[Config], Scores]

    def run(self) -> None:
        """Write the metrics file, if it is missing or out of date."""
        config, path = self._load(), Path("metrics", f"{self.name}.json")
        digest = self._digest(config)
        if path.exists() and json.loads(path.read_bytes()).get("digest") == digest:
            return
        print("Running", self.name, flush=True)
        start = time.time()
        scores = self.measure(config)
        origin = {"config": self.config, "overrides": self.overrides, "digest": digest}
        save_json(path, {**origin, "seconds": round(time.time() - start), **scores})

    def _files(self) -> dict[str, Path]:
        return {path.stem: path for path in Path("corpus", self.corpus).glob("*.*")}

    def _load(self) -> Config:
        if self.config == STOCK_NER:
            text = init_config(lang="zh", pipeline=["ner"], optimize="efficiency").to_str()
        else:
            text = Path("configs", f"{self.config}.cfg").read_text("utf8")
        if not (files := self._files()).keys() >= {"train", "dev", "test"}:
            raise SystemExit(f"Make the corpus first: spacy project run convert-{self.corpus}")
        paths = {f"paths.{split}": files[split].as_posix() for split in ("train", "dev")}
        config = load_config_from_str(text, {**paths, "paths.cache": CACHE, **self.overrides})
        config["components"] = {n: config["components"][n] for n in config["nlp"]["pipeline"]}
        return config

    def _digest(self, config: Config) -> str:
        settings = json.dumps([version("spacy-wsd-gcn"), config.interpolate()], sort_keys=True)
        digest = xxhash.xxh3_64(settings.encode())
        named = {Path(path) for key, path in config["paths"].items() if path and key != "cache"}
        for path in sorted(filter(Path.is_file, named.union(self._files().values()))):
            digest.update(path.read_bytes())
        return digest.hexdigest()


def trained(config: Config, *, checkpoint: str = "last", frozen: Sequence[str] = ()) -> Language:
    """Train through spaCy's loop, and load the "last" `checkpoint`, or the "best" on dev."""
    nlp = init_nlp(config)
    # Frozen only now, because spaCy does not load the weights of a component that starts frozen.
    for key in ("frozen_components", "annotating_components"):
        nlp.config["training"][key] = [*nlp.config["training"][key], *frozen]
    with TemporaryDirectory() as folder:
        train(nlp, Path(folder), stdout=io.StringIO())
        return spacy.load(Path(folder, f"model-{checkpoint}"))


def best_scores(nlp: Language, test: Scores, prefix: str) -> Scores:
    """The dev F1 of a checkpoint, and those of its `test` scores that start with `prefix`."""
    own = {key: value for key, value in test.items() if key.startswith(prefix)}
    return {"dev_f": nlp.meta["performance"][f"{prefix}f"], **own}


def test_file(config: Config) -> Path:
    """The test set that lies beside a `config`'s dev set."""
    return Path(config["paths"]["dev"]).with_stem("test")


@cache
def corpus(name: str, split: str) -> list[Record]:
    """One `split` of the corpus of senses in corpus/`name`."""
    return read_labelled(Path("corpus", name, f"{split}.jsonl"))
