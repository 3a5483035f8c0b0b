"""A column's cells as numbers or as categories, and never a mixture."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from psybayes.validation import Floats

USUAL_MISSING = ["", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN"]
# 1.250 may be one and a quarter, or over a thousand.
_AMBIGUOUS = re.compile(r"[+−-]?[1-9]\d{0,2}[.,]\d{3}")
# Meant as a number, in whatever notation: 1,5 or 45% or € 3 or 520 ms.
_NUMERAL = re.compile(r"\W*\d[\d\s.,'’]*([%€$£)-]|[a-zµ°]{1,3})?")


def tidy(cell: object) -> str:
    """Return trimmed text, in one of Unicode's two spellings of an accent."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)  # Excel and SPSS store group 1 as 1.0
    return unicodedata.normalize("NFC", str(cell)).strip()


@dataclass(frozen=True)
class Notation:
    """How the file writes numbers. None stands for a mark that was not given."""

    decimal: str | None = None
    thousands: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f'decimal must be "." or ",", not {self.decimal!r}')
        if self.thousands == self.point:
            raise ValueError(f"decimal and thousands are both {self.point!r}; drop one")

    @property
    def point(self) -> str:
        """The decimal mark."""
        return self.decimal or ("," if self.thousands == "." else ".")

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        whole, point = r"\d+", re.escape(self.point)
        if self.thousands:
            whole = rf"(\d+|[1-9]\d?\d?({re.escape(self.thousands)}\d{{3}})+)"
        return re.compile(rf"[+-]?({whole}({point}\d*)?|{point}\d+)([eE][+-]?\d+)?")

    def number(self, cell: object) -> float:
        """Return the cell's value, or NaN. Unlike ``float``, refuse "inf" and "1_0"."""
        if isinstance(cell, int | float | np.number | np.bool_):
            value = float(cell)
        else:
            text = unicodedata.normalize("NFKC", str(cell)).strip().replace("−", "-")
            if not self._pattern.fullmatch(text):
                return np.nan
            value = float(text.replace(self.thousands or "", "").replace(",", "."))
        return value if abs(value) < np.inf else np.nan

    def is_number(self, cell: object) -> bool:
        """Tell whether the cell holds a finite number."""
        return not np.isnan(self.number(cell))

    def numbers(self, cells: pd.Series) -> Floats:
        """Return each cell's value, or NaN."""
        if cells.dtype.kind in "iuf":
            return np.asarray(cells, dtype=float)
        places, distinct = pd.factorize(cells)
        return np.array([*map(self.number, distinct), np.nan])[np.asarray(places, int)]

    def is_settled_by(self, cells: list[Any]) -> bool:
        """Tell whether the caller, or a cell such as 1.5, says what a point means."""
        return bool(self.decimal or self.thousands) or any(
            isinstance(cell, str)
            and "." in cell
            and self.is_number(cell)
            and not _AMBIGUOUS.fullmatch(tidy(cell))
            for cell in cells
        )


def read_column(
    cells: pd.Series, notation: Notation, codes: list[Any], kind: str | None
) -> Floats | pd.Series | pd.Categorical:
    """Return numbers or categories; ``kind`` insists on "numbers" or "labels"."""
    numeric_codes = _numeric(codes)
    if cells.dtype.kind in "iuf" and kind != "labels" and not np.isinf(cells).any():
        for code in numeric_codes:
            cells = cells.mask(cells == code)
        return cells.astype(float).reset_index(drop=True)

    # Each distinct cell is read once. The last place stands for the empty cells.
    places, distinct = pd.factorize(cells)
    raw = [*distinct.tolist(), ""]
    texts = np.array([tidy(cell) for cell in raw], dtype=object)
    values = np.array([notation.number(cell) for cell in raw])
    blanks = {*USUAL_MISSING, *map(tidy, codes)}
    is_blank = np.array([text in blanks for text in texts])
    is_blank |= np.isin(values, numeric_codes)
    is_word = np.isnan(values) & ~is_blank

    if kind is None and not any(map(_NUMERAL.fullmatch, texts[~is_blank])):
        kind = "labels" if is_word.any() and (is_word | is_blank).all() else None
        _refuse_two_spellings(texts[is_word], str(cells.name))
    if kind == "labels":
        texts[is_blank] = None
        return pd.Categorical(texts)[places]

    if not is_word.any() and not notation.is_settled_by(raw):
        is_word = ~is_blank & [
            isinstance(cell, str) and bool(_AMBIGUOUS.fullmatch(tidy(cell)))
            for cell in raw
        ]
    if is_word.any():
        first = is_word[places].argmax()
        text = texts[places[first]]
        raise ValueError(
            f"Column {cells.name!r} has {text!r} in row {cells.index[first]}, "
            + _remedy(text, str(cells.name))
        )
    return np.where(is_blank, np.nan, values)[places]


def _numeric(codes: list[Any]) -> list[float]:
    """A code such as -99 also stands for -99.00."""
    values = {Notation(mark).number(code) for code in codes for mark in ".,"}
    return [value for value in values if not np.isnan(value)]


def _refuse_two_spellings(labels: Iterable[str], name: str) -> None:
    seen: dict[str, str] = {}
    for label in labels:
        key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
        if (other := seen.setdefault(key, label)) != label:
            raise ValueError(
                f"Column {name!r} has both {other!r} and {label!r}. Spell them alike "
                f"or, if they are different groups, pass as_labels=[{name!r}]."
            )


def _remedy(text: str, name: str) -> str:
    readings = {
        f'decimal="{point}"' + f', thousands="{group}"' * bool(group): value
        for group in (None, ",", ".", " ", "'")
        for point in ".,"
        if point != group
        and (group is None or group in unicodedata.normalize("NFKC", text))
        and not np.isnan(value := Notation(point, group).number(text))
    }
    if readings:
        choices = [f"if it means {x:.15g}, pass {how}" for how, x in readings.items()]
        return (
            f"which {'is ambiguous' if len(readings) > 1 else 'has another notation'}: "
            f"{'; '.join(choices)}. The whole file must write numbers in one way."
        )
    if _NUMERAL.fullmatch(text):
        return (
            "which is not a plain number. Remove units and signs from the column or, "
            f"if it names groups, pass as_labels=[{name!r}]."
        )
    return (
        "which is not a number. Correct it or, if it marks a missing value, add it to "
        f"missing, as in missing=[{text!r}]. If the column names groups, pass "
        f"as_labels=[{name!r}]."
    )


def read_labelled(
    cells: pd.Series, labels: dict[Any, str], codes: list[Any] | None, kind: str | None
) -> Floats | pd.Categorical:
    """Read an SPSS variable that has value labels. ``codes=[]`` vouches for them."""
    blanks = ["", *(codes or []), *_numeric(codes or [])]
    cells = cells.mask(cells.isin(blanks) | cells.map(labels).isin(blanks))
    seen = np.sort(cells.dropna().unique())
    plain = [value for value in seen if value not in labels]
    if kind == "labels" or cells.dtype.kind != "f" or not (plain or kind):
        names = {value: labels.get(value, tidy(value)) for value in seen}
        return pd.Categorical(cells.map(names), list(dict.fromkeys(names.values())))

    # People label 99 "No answer", and forget to declare it missing.
    if plain:
        low, high = plain[0] - 1, plain[-1] + 1
    else:
        low = high = cells.quantile(0.5, interpolation="lower")
    known = {*labels} - {*blanks}
    while low - 1 in known:
        low -= 1
    while high + 1 in known:
        high += 1
    if codes != [] and (apart := [x for x in seen.tolist() if not low <= x <= high]):
        raise ValueError(
            f"Column {cells.name!r} has {apart[-1]:g}, labelled {labels[apart[-1]]!r}, "
            "apart from its other values. If it marks a missing value, pass "
            f"missing={ {cells.name: [*(codes or []), apart[-1]]} }; "
            f"if all are scores, pass missing={ {cells.name: []} }."
        )
    return np.array(cells, dtype=float)
