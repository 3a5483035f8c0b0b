"""A student's own data file, read by pandas and checked for the usual mistakes."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from psybayes.data.tables import files, rows
from psybayes.data.tables.cells import Notation, read_column, read_labelled, tidy

type Codes = Sequence[str | float]


def read_table(
    path: str | Path,
    columns: Sequence[str],
    *,
    sep: str = ",",
    decimal: str | None = None,
    thousands: str | None = None,
    encoding: str = "utf-8-sig",
    missing: Codes | Mapping[str, Codes] = (),
    skip_rows: int | Sequence[int] = 0,
    sheet: str | int = 0,
    as_labels: Sequence[str] = (),
    as_numbers: Sequence[str] = (),
    check_summary: bool = True,
) -> pd.DataFrame:
    """Read the named columns of a CSV, Excel or SPSS file, or say what prevents it.

    A column of numbers comes back as floats, and a column of words as a categorical
    one. A mixture of the two is refused. Line endings, a byte-order mark, spaces
    around names and values, and empty rows make no difference, except that in a
    file of one column an empty row above the last value is a missing value.
    Messages number rows as a spreadsheet does.

    Parameters
    ----------
    path : str or Path
        An ``.xlsx``, ``.sav`` or text file, with a row of column names and then one
        row an observation.
    columns : list of str
        The columns to return, in this order.
    sep : str
        The character between columns. Spreadsheets in much of Europe write ``";"``.
    decimal : str, optional
        The decimal mark, ``"."`` or ``","``. Unless you say, it is a point; but where
        commas do not part the columns, a column such as 1.250, 980 is refused as
        ambiguous.
    thousands : str, optional
        The mark that groups digits, such as ``","`` in 1,250 or ``"."`` in 1.250.
    encoding : str
        UTF-8 by default; Excel's plain "CSV" on Windows is often ``"cp1252"``.
    missing : list or dict of lists
        Codes for a missing value: ``[-99]`` for every column, or ``{"rating": [99]}``
        for one. An empty cell, NA, N/A, #N/A, NaN, an error in an Excel file and the
        codes that an SPSS file declares are always missing. Missing values come back
        as NaN, and their rows are kept.
    skip_rows : int or list of int
        The number of lines above the column names, or a list of rows to leave out,
        numbered from 1 as in a spreadsheet: ``[2, 3]`` for a CSV file from Qualtrics.
    sheet : str or int
        The sheet of an Excel file, by default the first.
    as_labels : list of str
        Columns to read as categories although they hold digits, such as group codes.
    as_numbers : list of str
        Columns that must be numbers. An SPSS variable with a label for every value
        comes back as those labels, unless it is named here.
    check_summary : bool
        Whether to refuse a row near the end that holds totals or means of the rows
        above. Values that could well be a coincidence pass, so still count your rows.

    Raises
    ------
    ValueError
        With the cause and the remedy, if the file cannot be read as told.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     file = Path(folder, "scores.csv")
    ...     _ = file.write_text("arm;score\\ncontrol;1,5\\ntherapy;-99\\n")
    ...     pb.read_table(file, ["arm", "score"], sep=";", decimal=",", missing=[-99])
           arm  score
    0  control    1.5
    1  therapy    NaN
    """
    names, as_labels, as_numbers = map(_as_list, (columns, as_labels, as_numbers))
    if not names or len(set(names)) < len(names):
        raise ValueError(f"columns is {names}; name at least one, and each only once")
    if not isinstance(missing, Mapping):
        missing = dict.fromkeys(names, missing) if _as_list(missing) else {}
    codes = {name: _as_list(given) for name, given in missing.items()}
    skip = list(
        skip_rows if isinstance(skip_rows, Iterable) else range(1, skip_rows + 1)
    )
    notation = Notation(decimal, thousands)

    path = Path(path).expanduser()
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {str(path)!r}. Put it beside the notebook, "
            "or give its whole path."
        )
    value_labels: dict[str, dict[Any, str]] = {}
    match path.suffix.lower():
        case ".xlsx" | ".xlsm":
            table = files.read_excel(path, sheet, skip, names)
        case ".sav" | ".zsav":
            table, value_labels = files.read_spss(path, skip)
        case ".xls" | ".ods" | ".numbers" as suffix:
            raise ValueError(f"Open this {suffix} spreadsheet, and save it as .xlsx.")
        case _:
            if sep == "," and not (decimal or thousands):
                notation = Notation(decimal=".")
            table = files.read_text(
                path, sep, encoding, skip, notation, names, as_labels
            )

    # A misspelt name must not pass in silence.
    files.positions([*names, *codes, *as_labels, *as_numbers], list(table))
    table = rows.drop_empty(table)
    rows.refuse_descriptions(table, notation, skip)
    if check_summary:
        rows.refuse_summary(table, notation, skip)

    found = {}
    for name in names:
        cells = table[tidy(name)].rename(name)
        kind = None
        if name in as_labels + as_numbers:
            kind = "labels" if name in as_labels else "numbers"
        if name in value_labels:
            found[name] = read_labelled(
                cells, value_labels[name], codes.get(name), kind
            )
        else:
            found[name] = read_column(cells, notation, codes.get(name, []), kind)
        if pd.isna(found[name]).all():
            raise ValueError(f"Column {name!r} has no values; fill it or leave it out.")
    return pd.DataFrame(found, copy=False)


def _as_list(values: Any) -> list[Any]:
    return list(values) if pd.api.types.is_list_like(values) else [values]
