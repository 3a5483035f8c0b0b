"""A student's own data file, read by pandas and checked for the usual mistakes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from psybayes.data.tables import files, rows
from psybayes.data.tables.cells import Notation, as_list, read_column, read_labelled
from psybayes.data.tables.header import SEARCHED_ROWS, positions

type Codes = Sequence[str | float]


def read_table(
    path: str | Path | pd.DataFrame,
    columns: Sequence[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    encoding: str = "utf-8-sig",
    missing: Codes | Mapping[str, Codes] = (),
    skip_rows: int | Sequence[int] = 0,
    sheet: str | int | None = None,
    as_labels: Sequence[str] = (),
    as_numbers: Sequence[str] = (),
    check_summary: bool = True,
) -> pd.DataFrame:
    """Read the named columns of a CSV, Excel or SPSS file, or say what prevents it.

    The names show which row is the header, what parts the columns, and which sheet
    to read. Decimal commas, titles, capitals in names and the two rows that Qualtrics
    adds need no option. Where a file can be read in two ways, you are asked which.

    A column of numbers comes back as floats, and a column of words as a categorical
    one. A mixture of the two is refused. Line endings, a byte-order mark, spaces
    around names and values, and empty rows make no difference, except that in a
    file of one column an empty row above the last value is a missing value.
    Messages number rows as a spreadsheet does.

    Parameters
    ----------
    path : str, Path or DataFrame
        An ``.xlsx``, ``.sav`` or text file, with a row of column names and then one
        row an observation. A DataFrame gets the same checks.
    columns : list of str
        The columns to return, in this order and with this spelling.
    sep : str, optional
        The character between columns, unless it is a comma, semicolon, tab or bar.
    decimal : str, optional
        The decimal mark, ``"."`` or ``","``, for a column such as 1.250, 980, if
        nothing else in the file shows what its mark means.
    thousands : str, optional
        Likewise the mark that groups digits, such as ``","`` in 1,250.
    encoding : str
        UTF-8 by default; Excel's plain "CSV" on Windows is often ``"cp1252"``.
    missing : list or dict of lists
        Codes for a missing value: ``[-99]`` for every column, or ``{"rating": [99]}``
        for one. An empty cell, NA, N/A, #N/A, NaN, an error in an Excel file and the
        codes that an SPSS file declares are always missing. Missing values come back
        as NaN, and their rows are kept.
    skip_rows : int or list of int
        A list of rows to leave out, numbered from 1 as in a spreadsheet, or a number
        of rows to leave out at the top.
    sheet : str or int, optional
        The sheet of an Excel file, if several have these columns. A hidden sheet is
        read only if you give its name.
    as_labels : list of str
        Columns to read as categories although they hold digits, such as group codes.
    as_numbers : list of str
        Columns that must be numbers. An SPSS variable with a different label for
        every value comes back as those labels, unless it is named here.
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
    ...     pb.read_table(file, ["arm", "score"], missing=[-99])
           arm  score
    0  control    1.5
    1  therapy    NaN
    """
    names, as_labels, as_numbers = map(as_list, (columns, as_labels, as_numbers))
    if not names or None in names or len(set(names)) < len(names):
        raise ValueError(f"columns is {names}; name at least one, and each only once")
    if not isinstance(missing, Mapping):
        missing = dict.fromkeys(names, missing) if as_list(missing) else {}
    codes = {name: as_list(given) for name, given in missing.items()}
    skip = list(
        skip_rows if isinstance(skip_rows, Iterable) else range(1, skip_rows + 1)
    )
    notation = Notation(decimal, thousands)

    value_labels: dict[str, dict[Any, str]] = {}
    if isinstance(path, pd.DataFrame):
        table = files.numbered(path, skip)
    elif not (path := Path(path).expanduser()).is_file():
        raise FileNotFoundError(
            f"There is no file {str(path)!r}. Put it beside the notebook, "
            "or give its whole path."
        )
    elif (suffix := path.suffix.lower()) in (".xlsx", ".xlsm"):
        table = files.read_excel(path, sheet, skip, names)
        notation = notation.learning_from(table[:SEARCHED_ROWS].to_numpy(object).flat)
    elif suffix in (".sav", ".zsav"):
        table, value_labels = files.read_spss(path, skip)
    elif suffix in (".xls", ".ods", ".numbers"):
        raise ValueError(f"Open this {suffix} spreadsheet, and save it as .xlsx.")
    else:
        table, notation = files.read_text(
            path, sep, encoding, skip, notation, names, as_labels
        )

    # Options go by position, so that they may spell a name as the file does.
    header = list(table)
    places = positions(names, header)
    codes_at = dict(zip(positions([*codes], header), codes.values(), strict=True))
    kinds = dict.fromkeys(positions(as_numbers, header), "numbers")
    kinds |= dict.fromkeys(positions(as_labels, header), "labels")

    table = rows.drop_empty(table)
    table = rows.drop_descriptions(table, notation, skip, [*chain(*codes.values())])
    if check_summary:
        rows.refuse_summary(table, notation, skip)

    found = {}
    for name, i in zip(names, places, strict=True):
        cells, kind = table.iloc[:, i].rename(name), kinds.get(i)
        if labels := value_labels.get(header[i]):
            found[name] = read_labelled(cells, labels, codes_at.get(i), kind)
        else:
            found[name] = read_column(cells, notation, codes_at.get(i, []), kind)
        if pd.isna(found[name]).all():
            raise ValueError(f"Column {name!r} has no values; fill it or leave it out.")
    return pd.DataFrame(found, copy=False)
