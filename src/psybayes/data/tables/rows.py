"""Rows that are no observations: empty ones, descriptions above, summaries below."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import median_abs_deviation, norm

from psybayes.data.tables.cells import USUAL_MISSING, Notation, looks_numeric, tidy
from psybayes.validation import Floats

_FOOTER_ROWS = 4  # a total may come with a mean, an SD and a count


def drop_empty(table: pd.DataFrame) -> pd.DataFrame:
    """Drop empty rows, except that in a lone column they are missing values."""
    empty = np.arange(len(table))
    # Numbers first: they rule out most rows, and cheaply.
    for i in np.argsort([dtype.kind not in "iuf" for dtype in table.dtypes]):
        cells = table.iloc[:, i].array[empty]
        if cells.dtype.kind in "iuf":
            empty = empty[pd.isna(cells)]
        else:
            empty = empty[
                (pd.Series(cells, dtype="string").str.strip() == "").fillna(True)
            ]
        if not len(empty):
            break
    if len(empty) == len(table):
        raise ValueError("The file has column names but no data; save it again.")
    if sum(map(bool, table.columns)) == 1:
        empty = empty[empty == np.arange(len(table) - len(empty), len(table))]
    return table.drop(table.index[empty]) if len(empty) else table


def drop_descriptions(
    table: pd.DataFrame, notation: Notation, skip: list[int], codes: list[Any]
) -> pd.DataFrame:
    """Drop the two rows that Qualtrics puts under the names, and refuse their like."""
    if any(dtype.kind in "iu" for dtype in table.dtypes):
        return table
    head = table.iloc[:20].to_numpy(object)
    for i, row in enumerate(head[:2]):
        if any(str(cell).startswith('{"ImportId"') for cell in row):
            return drop_empty(table.iloc[i + 1 :])
    blanks = {*USUAL_MISSING, *map(tidy, codes)}
    words_over_numbers = sum(
        tidy(first) not in blanks and any(map(notation.is_number, others))
        for first, *others in head.T
    )
    if words_over_numbers > 1 and not any(map(looks_numeric, head[0])):
        row = int(table.index[0])
        raise ValueError(
            f"Row {row} has words where numbers belong. If it describes the columns, "
            f"pass skip_rows={[*skip, row]}; if it is a person, empty those cells."
        )
    return table


@np.errstate(over="ignore")  # a sum that overflows matches nothing
def refuse_summary(table: pd.DataFrame, notation: Notation, skip: list[int]) -> None:
    """Refuse a late row in which most numbers are sums or means of those above.

    On a short scale that happens by chance, so the row must also lack its
    identifier, or have a value that chance would hardly give.
    """
    columns = [
        notation.numbers(cells)
        for _, cells in table.items()
        if any(map(notation.is_number, cells.array[-_FOOTER_ROWS:]))
    ]
    late = range(max(2, len(table) - _FOOTER_ROWS), len(table))
    footer = next(
        (row for row in late if _lacks_identifier(table, row, notation)), None
    )
    targets = [_sums_and_means(x, late) for x in columns]
    for row in late:
        end = row if footer is None else min(row, footer)
        matches = [
            (x[:end], x[row])
            for x, target in zip(columns, targets, strict=True)
            if any(_is_rounded(x[row], exact) for exact in target[end])
        ]
        if len(matches) <= sum(np.isfinite(x[row]) for x in columns) / 2:
            continue
        # A new word among groups may be a rare group, so rounding is not enough.
        exactly = end == footer and table.iloc[:end, 0].duplicated().any()
        if _chance(matches) < 1e-4 or (
            end == footer and any(_is_telling(*match, exactly) for match in matches)
        ):
            raise ValueError(
                f"Row {table.index[row]} seems to summarise the others: its "
                f"{matches[-1][1]:.15g} is the sum or mean of the values above. Delete "
                f"such rows, or pass skip_rows={skip + table.index[end:].tolist()}. "
                "If it is an observation, pass check_summary=False."
            )


def _lacks_identifier(table: pd.DataFrame, row: int, notation: Notation) -> bool:
    """Tell whether the first cell breaks a run of names, codes or rising numbers."""
    *above, cell = table.iloc[max(0, row - 50) : row + 1, 0]
    if notation.is_number(cell) or any(tidy(other) in USUAL_MISSING for other in above):
        return False
    numbers = np.array([notation.number(other) for other in above])
    if tidy(cell) in USUAL_MISSING:
        steps = np.diff(numbers)  # a few ratings may rise by chance
        is_rising = steps > 0 if len(steps) > 5 else steps == 1
        are_names = np.isnan(numbers).all() and len(set(above)) == len(above)
        return bool(are_names or is_rising.all())
    if not np.isnan(numbers).any():
        return True
    # Codes such as P01 have digits, and the names of groups recur.
    *others, has_digits = (any(map(str.isdigit, str(x))) for x in [*above, cell])
    uses = Counter(table.iloc[max(0, row - 50) :, 0])
    is_no_group = uses[cell] == 1 and all(uses[other] > 1 for other in above)
    return is_no_group or (all(others) and not has_digits)


def _is_telling(above: Floats, value: float, exactly: bool) -> bool:
    """Discount a match that most people would give, such as an unticked box."""
    above = above[np.isfinite(above)]
    if value not in above:
        return True
    if set(above) <= {0, 1} or set(above) <= {1, 2}:
        return False
    return not exactly or bool(np.isclose(value, above.mean()))


def _sums_and_means(values: Floats, rows: range) -> dict[int, list[float]]:
    """Return the sum and mean above each of these rows, in one pass."""
    found, total, count = {}, 0.0, 0
    for start, row in pairwise([0, *rows]):
        is_filled = np.isfinite(values[start:row])
        total += float(values[start:row].sum(where=is_filled))
        count += int(np.count_nonzero(is_filled))
        found[row] = [total, total / count] if count > 1 else []
    return found


def _is_rounded(value: float, exact: float) -> bool:
    return abs(value - exact) < 0.501 * _last_place(value)


def _chance(matches: list[tuple[Floats, float]]) -> float:
    """Gauge roughly how often an observation would hit all these sums and means."""
    chance = 1.0
    for cells, value in matches:
        above, place = cells[np.isfinite(cells)], _last_place(value)
        if (terms := np.count_nonzero(above)) < 3:
            continue
        is_too_big = abs(value) > abs(above).max() and (terms > 5 or abs(value) > 10)
        if is_too_big or place < min(map(_last_place, above[:1000])):
            return 0.0
        # Short scales count for nothing: some people tick the middle of every item.
        if (spread := median_abs_deviation(above, scale="normal")) > 5 * place:
            chance *= norm.pdf(0, scale=spread) * place
    return chance


def _last_place(value: float) -> float:
    """Return 1 for 60 and 0.01 for 3.25, ignoring digits that a sum may garble."""
    digits = np.format_float_positional(value, 9, fractional=False, trim="-")
    return 10.0 ** -len(digits.partition(".")[2])
