"""The row of column names, which is known by the names that the caller asks for."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from psybayes.data.tables.cells import tidy

SEARCHED_ROWS = 100


class Header(NamedTuple):
    row: int
    names: list[str]


def positions(names: list[str], header: list[str]) -> list[int]:
    """Find each name's column. Capitals count only where they tell two apart."""
    found, plain = [], [*map(_plain, header)]
    for name in names:
        wanted, among = tidy(name), header
        if wanted not in header:
            wanted, among = _plain(name), plain
        if (count := among.count(wanted)) > 1:
            raise ValueError(
                f"The file has {count} columns named {name!r}; rename all but one."
            )
        if count == 0:
            raise ValueError(
                f"The file has no column {name!r}. Its columns seem to be {header}."
            )
        found.append(among.index(wanted))
    return found


def find_headers(
    readings: Mapping[str, Iterable[tuple[int, list[str]]]], names: list[str]
) -> dict[str, Header]:
    """Return the header in each reading of a file that has all the names in one row.

    A reading is a sheet, or the text split at one separator, as numbered rows.
    """
    wanted = {*map(_plain, names)}
    found: dict[str, Header] = {}
    nearest, most = None, (0, 0)
    for reading, rows in readings.items():
        for number, row in rows:
            cells = {*map(_plain, row)} - {""}
            if (fit := (len(wanted & cells), len(cells))) > most:
                nearest, most = row, fit
            if wanted <= cells:
                if len(cells) > 1 or reading not in found:
                    found[reading] = Header(number, [*map(tidy, row)])
                if len(cells) > 1:  # a lone cell may yet prove to be a title
                    break
    if nearest is None:
        raise ValueError("The file has no rows to read; check it, and skip_rows.")
    if not found:
        positions(names, [*map(tidy, nearest)])
    return found


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", tidy(name)).casefold().split())
