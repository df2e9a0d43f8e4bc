from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats.readers import read_labelled
from ..formats.records import write_records
from ..formats.split import split_dev
from . import options


def convert(
    source: Annotated[Path, Argument(help="XML, JSON Lines, DocBin, CSV, TSV or xlsx.")],
    output: Annotated[Path, Argument(help="A .jsonl or .spacy file.")],
    key: options.Key = None,
    dev: Annotated[Path | None, Option(help="Split off dev data into this file.")] = None,
    dev_share: Annotated[float, Option(min=0, max=0.5)] = 0.15,
) -> None:
    """Convert labelled text to JSON Lines or DocBin."""
    for path in filter(None, (output, dev)):
        if path.suffix not in (".jsonl", ".spacy"):
            raise InputError(f"{path}: name the output .jsonl or .spacy.")
    if len({path.resolve() for path in (source, output, dev) if path}) < 2 + bool(dev):
        raise InputError("The source and each output must be different files.")
    records = read_labelled(source, key=key)
    parts = zip((output, dev), split_dev(records, dev_share), strict=True) if dev else None
    for path, part in parts or [(output, records)]:
        write_records(path, part)
        print(f"{path}: {len(part)} texts, {sum(len(record.spans) for record in part)} labels")
