"""A reader for each format. The index is the row's number in the file."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import islice, repeat
from pathlib import Path
from typing import Any, TextIO
from zipfile import BadZipFile

import pandas as pd

from psybayes.data.tables.cells import USUAL_MISSING, Notation, tidy
from psybayes.extras import require

_TITLE_REMEDY = (
    "if there are rows above the column names, pass their number as skip_rows."
)
_LAYOUT_REMEDY = (
    'If semicolons or tabs part the columns, pass sep=";" or sep="\\t"; '
    + _TITLE_REMEDY
)
_SHEET_REMEDY = (
    f"If the data are on another sheet, pass its name as sheet; {_TITLE_REMEDY}"
)
_DAMAGED = (
    "This is not {} file, or it is damaged or has a password. Open it and save it "
    "again as {}; renaming a file does not change its format."
)
_NO_ROWS = "The file has no rows to read; check it, and skip_rows."


def positions(names: list[str], header: list[str], remedy: str = "") -> list[int]:
    """Find the one column of each name."""
    counts, places = Counter(header), {name: i for i, name in enumerate(header)}
    for name in names:
        if (count := counts[tidy(name)]) > 1:
            raise ValueError(
                f"The file has {count} columns named {name!r}; rename all but one."
            )
        if count == 0:
            raise ValueError(
                f"The file has no column {name!r}; its first row reads as {header}. "
                f"Check the spelling and capitals. {remedy}".strip()
            )
    return [places[tidy(name)] for name in names]


def read_text(
    path: Path,
    sep: str,
    encoding: str,
    skip: list[int],
    notation: Notation,
    names: list[str],
    as_text: list[str],
) -> pd.DataFrame:
    """Read delimited text. Whatever pandas could misread stays as it was written."""
    if len(sep) != 1:
        raise ValueError(f'sep must be one character, such as ";", not {sep!r}')
    limit = csv.field_size_limit(2**31 - 1)
    try:
        with path.open(encoding=encoding) as file:
            return _parse(file, sep, skip, notation, names, as_text)
    except UnicodeError:
        raise ValueError(
            f'The file is not {encoding} text. Save it as "CSV UTF-8", or pass '
            'encoding="cp1252" (Windows) or encoding="utf-16" ("Unicode text").'
        ) from None
    except pd.errors.ParserError as error:
        raise ValueError(
            f"The file does not split into equal rows at {sep!r} "
            f"({str(error).split('C error: ')[-1].strip()}). Look there for a stray "
            f"{sep!r} or quotation mark. {_LAYOUT_REMEDY}"
        ) from None
    finally:
        csv.field_size_limit(limit)


def _parse(
    file: TextIO,
    sep: str,
    skip: list[int],
    notation: Notation,
    names: list[str],
    as_text: list[str],
) -> pd.DataFrame:
    dialect: dict[str, Any] = {"delimiter": sep, "skipinitialspace": True}
    skipped = set(skip)

    def filled_rows() -> Iterator[tuple[int, list[str]]]:
        file.seek(0)
        rows = enumerate(csv.reader(file, **dialect), start=1)
        return (
            (n, row) for n, row in rows if n not in skipped and "".join(row).strip()
        )

    # Left to itself, pandas renames a repeated column, and takes the first column
    # for an index if the first row has a cell too many.
    if not (start := list(islice(filled_rows(), 20))):
        raise ValueError(_NO_ROWS)
    (top, header), *sample = start
    header = [tidy(name) for name in header]
    used = positions(names, header, _LAYOUT_REMEDY)
    for n, row in sample:
        if len(row) > len(header):
            raise pd.errors.ParserError(f"line {n} has more cells than the header")

    def read(**options: Any) -> pd.DataFrame:
        file.seek(0)
        return pd.read_csv(
            file,
            names=range(len(header)),
            index_col=False,
            skiprows=[n - 1 for n in [*range(1, top + 1), *skip]],
            skip_blank_lines=False,
            decimal=notation.point,
            keep_default_na=False,  # pandas would blank a condition called "None"
            # An NA in the first column stays, to tell a row of them from an empty row.
            na_values={i: USUAL_MISSING if i else [""] for i in range(len(header))},
            low_memory=False,
            **dialect | options,
        )

    table = read(dtype=dict.fromkeys(positions(as_text, header), str))
    # Only the text can tell 1.250 from 1.25.
    if doubtful := [
        i
        for i in used
        if table[i].dtype.kind == "f"
        and not notation.is_settled_by([row[i] for _, row in sample if i < len(row)])
    ]:
        table[doubtful] = read(usecols=doubtful, dtype=str)[doubtful]

    # pandas pads a short row, whose cells may have shifted. Counting is a quick screen.
    last = max(used)
    file.seek(0)
    if table[last].hasnans and min(map(str.count, file, repeat(sep))) < last:
        for n, row in filled_rows():
            if len(row) <= last:
                raise ValueError(
                    f"Row {n} ends before column {header[last]!r}. Give it a cell, "
                    "even an empty one, for every column, or delete it."
                )
    rows = pd.RangeIndex(top + 1, top + 1 + len(table) + len(skip)).difference(skip)
    table.index, table.columns = rows[: len(table)], header
    return table


def read_excel(
    path: Path, sheet: str | int, skip: list[int], names: list[str]
) -> pd.DataFrame:
    """Read one sheet, with each cell as Excel stores it."""
    require("openpyxl")
    try:
        book = pd.ExcelFile(path, engine="openpyxl")
    except BadZipFile:
        raise ValueError(_DAMAGED.format("an Excel", ".xlsx")) from None
    with book:
        if sheet not in [*book.sheet_names, *range(len(book.sheet_names))]:
            raise ValueError(f"sheet is {sheet!r}; pass one of {book.sheet_names}")
        table = pd.read_excel(
            book,
            sheet,
            header=None,
            dtype=object,
            keep_default_na=False,
            na_values=[""],
        )
    table.index += 1
    table = table.drop(skip, errors="ignore")
    if (top := table.first_valid_index()) is None:
        raise ValueError(_NO_ROWS)
    table.columns = [tidy(name) for name in table.loc[top].fillna("")]
    positions(names, list(table), _SHEET_REMEDY)
    return table.loc[top + 1 :].infer_objects()


def read_spss(
    path: Path, skip: list[int]
) -> tuple[pd.DataFrame, dict[str, dict[Any, str]]]:
    """Read the codes, with NaN for user-missing ones, and each variable's labels."""
    pyreadstat = require("pyreadstat")
    try:
        table = pd.read_spss(path, convert_categoricals=False)
    except pyreadstat.ReadstatError:
        raise ValueError(_DAMAGED.format("an SPSS", ".sav")) from None
    labels, table.attrs = table.attrs["variable_value_labels"], {}
    table.index += 1
    table.columns = [tidy(name) for name in table]
    return table.drop(skip, errors="ignore"), labels
