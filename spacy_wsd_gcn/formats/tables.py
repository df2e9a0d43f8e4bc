"""CSV, TSV and xlsx files, as people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from itertools import zip_longest
from pathlib import Path
from zipfile import BadZipFile

from ..errors import InputError
from ..lexicon.script import fold
from .files import read_text

SUFFIXES = (".csv", ".tsv", ".xlsx")
_HEADER_WITHIN = 20

Rows = Iterator[list[str]]


def read_table(
    path: Path,
    columns: Mapping[str, Collection[str]],
    *,
    required: Collection[str],
    repeatable: Collection[str] = (),
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield (place, fields) for each row below the header.

    `columns` gives the other headings that each field may have. The cells of a `repeatable`
    field with several columns ("example 1", "example 2") are joined by line breaks.
    """
    names = {alias: name for name, aliases in columns.items() for alias in (name, *aliases)}
    found = False
    for source, rows in _read_sheets(path):
        header: list[str | None] = []
        for number, row in enumerate(rows, start=1):
            place = f"{source}, row {number}"
            headings = [] if header else [names.get(_heading(cell)) for cell in row]
            if set(required) <= set(headings):
                header, title_row, found = headings, row, True
                _check_header(place, header, repeatable)
            elif header and row != title_row and any(cell.strip() for cell in row):
                yield place, _fields(place, header, row)
            elif not header and number > _HEADER_WITHIN:
                break
        if found and path.suffix.lower() != ".xlsx":
            return
    if not found:
        wanted = ", ".join(f"{name} ({' or '.join(columns[name])})" for name in required)
        raise InputError(f"{path}: found no header row. It needs the columns {wanted}.")


def _heading(cell: str) -> str:
    return re.sub(r"\(.*\)|[\W\d_]+", "", fold(unicodedata.normalize("NFKC", cell)))


def _check_header(place: str, header: list[str | None], repeatable: Collection[str]) -> None:
    for name in header:
        if name and name not in repeatable and header.count(name) > 1:
            raise InputError(f"{place}: two columns hold the {name}. Rename or remove one.")


def _fields(place: str, header: list[str | None], row: list[str]) -> dict[str, str]:
    if any(cell.strip() for cell in row[len(header) :]):
        raise InputError(
            f"{place}: there are more cells than headings. "
            "Put quotes around a cell that holds the separator."
        )
    fields: dict[str, str] = {}
    for name, cell in zip_longest(header, row[: len(header)], fillvalue=""):
        if name:
            fields[name] = f"{fields.get(name, '')}\n{cell or ''}".strip()
    return fields


def _read_sheets(path: Path) -> Iterator[tuple[str, Rows]]:
    """Each sheet of a workbook, or a text file's rows under each possible separator."""
    if path.suffix.lower() == ".xlsx":
        yield from _read_workbook(path)
        return
    text = read_text(path)
    for separator in "\t,;":
        yield str(path), _split(path, text, separator)


def _split(path: Path, text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            # An unclosed quote swallows the rows after it.
            if any("\n" in cell and cell.count(separator) > 2 * cell.count("\n") for cell in row):
                raise csv.Error("a quote is never closed")
            yield row
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}.") from None


def _read_workbook(path: Path) -> Iterator[tuple[str, Rows]]:
    import openpyxl

    try:
        workbook = openpyxl.load_workbook(path, data_only=True)
    except (BadZipFile, KeyError):
        raise InputError(f"{path}: not an xlsx workbook. Save it again as xlsx or CSV.") from None
    for sheet in workbook:
        rows = (["" if cell is None else str(cell) for cell in row] for row in sheet.values)
        yield f"{path}, sheet {sheet.title}", rows
