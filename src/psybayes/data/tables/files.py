"""A reader for each format. The index is the row's number in the file."""

import csv
import re
from collections.abc import Iterator
from io import BytesIO, StringIO
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd

from psybayes.data.tables.cells import EXACT_UP_TO, USUAL_MISSING, Notation, tidy
from psybayes.data.tables.header import SEARCHED_ROWS, Header, find_headers, positions
from psybayes.extras import require

_SEPARATORS = ",;\t|"
_DAMAGED = (
    "This is not {} file, or it is damaged or has a password. Open it and save it "
    "again as {}; renaming a file does not change its format."
)


def read_text(
    path: Path,
    sep: str | None,
    encoding: str,
    skip: list[int],
    notation: Notation,
    names: list[str],
    as_text: list[str],
) -> tuple[pd.DataFrame, Notation]:
    """Read delimited text, and learn its notation from the first rows."""
    if sep is not None and len(sep) != 1:
        raise ValueError(f'sep must be one character, such as ";", not {sep!r}')
    try:
        text = path.read_text(encoding)
    except UnicodeError:
        raise ValueError(
            f'The file is not {encoding} text. Save it as "CSV UTF-8", or pass '
            'encoding="cp1252" (Windows) or encoding="utf-16" ("Unicode text").'
        ) from None
    limit = csv.field_size_limit(2**31 - 1)
    try:
        sep, header = _layout(text, sep or _SEPARATORS, skip, names)
        return _parse(text, sep, header, skip, notation, names, as_text)
    except pd.errors.ParserError as error:
        raise ValueError(
            f"The file does not split into equal rows at {sep!r} "
            f"({str(error).split('C error: ')[-1].strip()}). Look there for a stray "
            f"{sep!r} or quotation mark."
        ) from None
    finally:
        csv.field_size_limit(limit)


def _filled_rows(
    text: str, sep: str, skip: list[int]
) -> Iterator[tuple[int, list[str]]]:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    rows = enumerate(csv.reader(lines, delimiter=sep, skipinitialspace=True), start=1)
    skipped = set(skip)
    return ((n, row) for n, row in rows if n not in skipped and "".join(row).strip())


def _layout(
    text: str, separators: str, skip: list[int], names: list[str]
) -> tuple[str, Header]:
    """Find the separator that makes one row hold all the names."""
    readings = {
        sep: islice(_filled_rows(text, sep, skip), SEARCHED_ROWS) for sep in separators
    }
    headers = find_headers(readings, names)
    parting = [sep for sep, header in headers.items() if len(header.names) > 1]
    if len(parting) > 1:
        choices = " or ".join(f"sep={sep!r}" for sep in parting)
        raise ValueError(f"The columns can be parted in two ways; pass {choices}.")
    # Nothing parts a lone column, so any comma in it belongs to a number.
    sep = parting[0] if parting else min(headers, key=text.count)
    return sep, headers[sep]


def _parse(
    text: str,
    sep: str,
    header: Header,
    skip: list[int],
    notation: Notation,
    names: list[str],
    as_text: list[str],
) -> tuple[pd.DataFrame, Notation]:
    """Call pandas. Whatever it could misread stays as it was written."""
    top, width, used = header.row, len(header.names), positions(names, header.names)
    left_out = [*range(1, top + 1), *skip]
    sample = dict(islice(_filled_rows(text, sep, left_out), SEARCHED_ROWS))
    # pandas would take a first row with a cell too many to begin with an index.
    for n, row in sample.items():
        if len(row) > width:
            raise pd.errors.ParserError(f"line {n} has more cells than the header")
    # Where commas part the columns, a point is expected to mark decimals.
    notation = notation.learning_from(chain(["0.5"] * (sep == ","), *sample.values()))
    point = "," if sep != "," and notation.role(",") == "decimal" else "."

    def read(**options: Any) -> pd.DataFrame:
        return pd.read_csv(
            BytesIO(text.encode()),
            sep=sep,
            skipinitialspace=True,
            names=range(width),
            index_col=False,
            skiprows=[n - 1 for n in left_out],
            skip_blank_lines=False,
            decimal=point,
            keep_default_na=False,  # pandas would blank a condition called "None"
            # An NA in the first column stays, to tell a row of them from an empty row.
            na_values={i: USUAL_MISSING if i else [""] for i in range(width)},
            low_memory=False,
            **options,
        )

    table = read(dtype=dict.fromkeys(positions(as_text, header.names), str))
    # Only the text can tell 1.250 from 1.25, or 007 from 7.
    is_padded = re.search(rf'0\d(?<=[{re.escape(sep)}\n" ]0\d)', text)
    if doubtful := [
        i
        for i in used
        if (table[i].dtype.kind == "f" and notation.role(point) != "decimal")
        or (
            table[i].dtype.kind in "iuf" and (is_padded or table[i].max() > EXACT_UP_TO)
        )
    ]:
        table[doubtful] = read(usecols=doubtful, dtype=str)[doubtful]

    # pandas pads a short row, whose cells may have shifted. Counting is a quick screen.
    last = max(used)
    if table[last].hasnans and min(map(str.count, StringIO(text), repeat(sep))) < last:
        for n, row in _filled_rows(text, sep, left_out):
            if len(row) <= last:
                raise ValueError(
                    f"Row {n} ends before column {header.names[last]!r}. Give it a "
                    "cell, even an empty one, for every column, or delete it."
                )
    rows = pd.RangeIndex(top + 1, top + 1 + len(table) + len(skip)).difference(skip)
    table.index, table.columns = rows[: len(table)], header.names
    return table, notation


def read_excel(
    path: Path, sheet: str | int | None, skip: list[int], names: list[str]
) -> pd.DataFrame:
    """Read the sheet that has these columns, with each cell as Excel stores it."""
    require("openpyxl")
    try:
        # In read-only mode, openpyxl does not say which cells are merged.
        book = pd.ExcelFile(path, "openpyxl", engine_kwargs={"read_only": False})
    except BadZipFile:
        raise ValueError(_DAMAGED.format("an Excel", ".xlsx")) from None
    with book:
        titles = [s.title for s in book.book.worksheets if s.sheet_state == "visible"]
        if sheet is not None:
            if sheet not in [*book.sheet_names, *range(len(titles))]:
                raise ValueError(f"sheet is {sheet!r}; pass one of {titles}")
            titles = [sheet if isinstance(sheet, str) else titles[sheet]]
        tables = {
            title: _cells(book, title).drop(skip, errors="ignore") for title in titles
        }
    readings = {
        title: ((n, [*row]) for n, row in table[:SEARCHED_ROWS].fillna("").iterrows())
        for title, table in tables.items()
    }
    headers = find_headers(readings, names)
    if len(headers) > 1:
        choices = " or ".join(f"sheet={title!r}" for title in headers)
        raise ValueError(f"Several sheets have these columns; pass {choices}.")
    title, header = headers.popitem()
    table = tables[title].loc[header.row + 1 :]
    # A name that is merged downwards fills the rows below it too.
    used = positions(names, header.names)
    while len(table) and all(tidy(table.iat[0, i]) == header.names[i] for i in used):
        table = table.iloc[1:]
    return table.set_axis(header.names, axis=1).infer_objects()


def _cells(book: pd.ExcelFile, title: str) -> pd.DataFrame:
    """Read a sheet. A cell that is merged down several rows belongs to each."""
    sheet = book.book[title]
    for merged in [*sheet.merged_cells.ranges]:
        column, top, _, bottom = merged.bounds
        sheet.unmerge_cells(merged.coord)
        for row in range(top + 1, bottom + 1):
            sheet.cell(row, column, sheet.cell(top, column).value)
    table = pd.read_excel(
        book, title, header=None, dtype=object, keep_default_na=False, na_values=[""]
    )
    return table.set_axis(table.index + 1)


def read_spss(
    path: Path, skip: list[int]
) -> tuple[pd.DataFrame, dict[str, dict[Any, str]]]:
    """Read the codes, with NaN for user-missing ones, and the other codes' labels."""
    pyreadstat = require("pyreadstat")
    try:
        table = pd.read_spss(path, convert_categoricals=False)
        _, about = pyreadstat.read_sav(path, metadataonly=True, user_missing=True)
    except pyreadstat.ReadstatError:
        raise ValueError(_DAMAGED.format("an SPSS", ".sav")) from None
    labels = {}
    for name, given in about.variable_value_labels.items():
        declared = about.missing_ranges.get(name, [])
        labels[tidy(name)] = {
            code: label
            for code, label in given.items()
            if not any(span["lo"] <= code <= span["hi"] for span in declared)
        }
    return numbered(table, skip), labels


def numbered(table: pd.DataFrame, skip: list[int]) -> pd.DataFrame:
    """Give a table that has no header row the form that the readers return."""
    table = table.set_axis(pd.RangeIndex(1, len(table) + 1))
    table.attrs = {}
    return table.rename(columns=tidy).drop(skip, errors="ignore")
