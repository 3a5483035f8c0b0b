"""Values such as 99 that probably mean no answer, though nobody has said so."""

import re
from typing import Any, NoReturn

import pandas as pd
from scipy import stats

from psybayes.data.tables.cells import Notation, tidy

# The declared codes of each column.
type Codes = dict[str, list[Any]]

_USUAL_CODE = re.compile(r"-1|-?(9+|9+[78]|77+|88+)")
_NEARBY = 10


def also_missing(codes: Codes, name: Any, value: float) -> str:
    """Write the setting that declares one more code."""
    added = int(value) if value.is_integer() else value
    return f"missing={codes | {name: [*codes.get(name, []), added]}}"


def refuse_codes_among_scores(
    values: pd.Series, is_on_scale: bool, codes: Codes, real: list[Any]
) -> None:
    """Refuse a usual code that stands out from the scores."""
    usual = [x for x in values.unique().tolist() if _USUAL_CODE.fullmatch(tidy(x))]
    others = values[~values.isin(usual)]
    if others.nunique() < 2:
        return
    for code in sorted(usual, key=abs, reverse=True):
        if code in real or (is_on_scale and abs(code) < 10):
            continue
        count = int((values == code).sum())
        if _lies_apart(code, count, others):
            span = f"{others.min():g} to {others.max():g}"
            why = f"apart from the other values, which run from {span}"
        elif _is_spike(code, count, values):
            why = "far more often than the values near it"
        else:
            continue
        _ask(values.name, code, f"in {count} row(s), {why}", codes, real)


def refuse_codes_among_labels(labels: pd.Series, codes: Codes, real: list[Any]) -> None:
    """Refuse a usual code as a group or an answer, unless the numbering leads to it."""
    numbers = pd.Series(Notation().numbers(labels)).value_counts()
    # Groups are often coded as -1 and 1.
    usual = [x for x in numbers.index if _USUAL_CODE.fullmatch(tidy(x)) and x != -1]
    others = numbers.index.difference(usual)
    for code in usual:
        if code not in real and not (abs(others - code) <= 1).any():
            _ask(labels.name, code, f"in {numbers[code]} row(s)", codes, real)


def _ask(name: Any, code: float, where: str, codes: Codes, real: list[Any]) -> NoReturn:
    raise ValueError(
        f"{name!r} has {code:g} {where}. If it means no answer, pass "
        f"{also_missing(codes, name, code)}; if it is a real value, pass "
        f"real={[*real, int(code)]}."
    )


def _is_nines(code: float) -> bool:
    return set(tidy(abs(code))) == {"9"}


def _lies_apart(code: float, count: int, others: pd.Series) -> bool:
    """Tell whether the code outnumbers the scores that are near it or beyond it."""
    if code < 0 <= others.min():
        return True
    if abs(code) < 10:
        return bool(code == 9 and others.max() < 8)
    # A run of nines is the likeliest code, so it needs the smallest gap.
    reach = max(1, others.std() * (0.5 if _is_nines(code) else 1))
    outwards = 1 if code > others.median() else -1
    return bool((outwards * (code - others) <= reach).sum() < count)


def _is_spike(code: float, count: int, values: pd.Series) -> bool:
    """Tell whether 99 or its like is too common for the scores around it."""
    if abs(code) < 99 or not _is_nines(code) or count < 3:
        return False
    # Scores pile up at the ends of a scale, so the ends are no guide.
    inner = values[values.between(values.min(), values.max(), inclusive="neither")]
    distances = inner[inner != code] - code
    sides = [distances.between(-_NEARBY, 0), distances.between(0, _NEARBY)]
    expected = max(side.sum() for side in sides) / _NEARBY
    return bool(count > 3 * expected and stats.poisson.sf(count - 1, expected) < 0.02)
