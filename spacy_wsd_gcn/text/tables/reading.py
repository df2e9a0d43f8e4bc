"""A table's rows, each as a dict under the table's own headings."""

import warnings
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..files import OnError, fail
from .columns import Columns
from .delimited import HEADER_WITHIN, read_delimited

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")

Rows = Iterator[tuple[str, dict[str, Any]]]
_Cells = Iterator[tuple[str, list[Any] | InputError]]


def read_table(
    path: Path,
    columns: Columns,
    *,
    encoding: str | None = None,
    advice: str = "",
    on_error: OnError = fail,
) -> Rows:
    """Yield (place, cells by heading) for each row below the header.

    encoding: of a CSV or TSV file. By default, it is found from the text.
    advice: added to the message about a missing header.
    on_error: gets each row that cannot be read.
    """

    def is_header(row: list[Any]) -> bool:
        return set(columns.required) <= set(map(columns.field_of, row))

    def lacks_header(source: object) -> str:
        return f"{source}: found no header row. It needs the columns {columns.describe()}.{advice}"

    if path.suffix.lower() == ".parquet":
        for place, fields in _read_parquet(path):
            if not is_header(list(fields)):
                raise InputError(lacks_header(path))
            if any(cell_text(cell).strip() for cell in fields.values()):
                yield place, fields
        return
    sheets: Iterator[tuple[str, Iterator[Any]]]
    if path.suffix.lower() == ".xlsx":
        from .workbook import read_workbook

        sheets = ((f"{path}, sheet {name}", rows) for name, rows in read_workbook(path))
    else:
        sheets = iter([(str(path), read_delimited(path, is_header, encoding))])
    found, skipped = False, []
    for source, rows in sheets:
        cells = ((f"{source}, row {number}", row) for number, row in enumerate(rows, start=1))
        widths: list[int] = []
        for place, row in islice(cells, HEADER_WITHIN):
            if isinstance(row, InputError):
                continue
            if is_header(row) and _is_below_titles(row, widths, columns):
                found = True
                yield from _read_body(place, row, cells, columns, on_error)
                break
            widths.append(_width(row))
        else:
            skipped += [source] * any(widths)
    if not found:
        raise InputError(lacks_header(path))
    for source in skipped:
        warnings.warn(f"Skipped {lacks_header(source)}", stacklevel=2)


def _is_below_titles(row: list[Any], widths_above: list[int], columns: Columns) -> bool:
    """One known word makes no header below a row as wide: it may be data under another header."""
    if sum(columns.field_of(cell) is not None for cell in row) > 1:
        return True
    titles = [width for width in widths_above if width]
    is_set_apart = len(titles) <= 2 and widths_above[-1:] == [0]
    return is_set_apart or all(width < _width(row) for width in titles)


def _read_body(
    header_place: str, header: list[Any], cells: _Cells, columns: Columns, on_error: OnError
) -> Rows:
    headings = [cell_text(cell).strip() for cell in header]
    try:
        columns.match(headings)
    except InputError as error:
        raise InputError(f"{header_place}: {error}") from None
    names: list[str] = []
    for number, heading in enumerate(headings, start=1):
        is_taken = not heading or heading in names
        names.append(f"{heading or 'column'} {number}" if is_taken else heading)
    for place, row in cells:
        if isinstance(row, InputError):
            on_error(InputError(f"{place}: {row}"))
        elif _width(row[len(names) :]):
            advice = "Put quotes around a cell that holds the separator."
            on_error(InputError(f"{place}: there are more cells than headings. {advice}"))
        elif _width(row) and (row != header or len(header) == 1):  # Joined files repeat it.
            cut = zip_longest(names, headings, row[: len(names)], fillvalue="")
            yield place, {n: cell for n, heading, cell in cut if heading or cell_text(cell).strip()}


def _width(row: list[Any]) -> int:
    return sum(bool(cell_text(cell).strip()) for cell in row)


def cell_text(cell: Any) -> str:
    return "" if cell is None else str(cell)


def _read_parquet(path: Path) -> Rows:
    from pyarrow import ArrowException, parquet

    try:
        file = parquet.ParquetFile(path)
        names = file.schema_arrow.names
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"{path}: two columns are named {repeated[0]!r}. Rename one.")
        rows = (row for batch in file.iter_batches(batch_size=1024) for row in batch.to_pylist())
        for number, row in enumerate(rows, start=1):
            # NaN, which alone differs from itself, is how NumPy writes an empty cell.
            yield f"{path}, row {number}", {k: v if v == v else None for k, v in row.items()}
    except (ArrowException, OSError) as error:
        if getattr(error, "errno", None):
            raise
        raise InputError(f"{path}: not a Parquet file, or a damaged one.") from None
