"""A column's cells as numbers or as categories, and never a mixture."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from psybayes.validation import Floats

USUAL_MISSING = ["", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN"]
EXACT_UP_TO = 2**53  # above this, neighbouring whole numbers share a float
# 1.250 may be one and a quarter, or over a thousand.
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
# Meant as a number, in whatever notation: 1,5 or 45% or € 3 or 520 ms.
_NUMERAL = re.compile(r"\W*\d[\d\s.,'’]*([%€$£)-]|[a-zµ°]{1,3})?")


def tidy(cell: object) -> str:
    """Return trimmed text, in one of Unicode's two spellings of an accent."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)  # Excel and SPSS store group 1 as 1.0
    return unicodedata.normalize("NFC", str(cell)).strip()


def as_list(values: Any) -> list[Any]:
    """Let one name or code stand for a list of one."""
    return list(values) if pd.api.types.is_list_like(values) else [values]


def looks_numeric(cell: object) -> bool:
    """Tell whether the cell is meant as a number, even if it has a unit."""
    return bool(_NUMERAL.fullmatch(tidy(cell))) or Notation().is_number(cell)


def _pattern(point: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d?\d?([{group}]\d{{3}})+" if group else rf"(\d+|(?=[{point}]\d))"
    return re.compile(rf"[+-]?{whole}([{point}]\d*)?([eE][+-]?\d+)?")


# Each way to write a number, by its decimal mark and the mark between its thousands.
_STYLES = {
    (point, group): _pattern(point, group)
    for group in ("", ",", ".", " ", "'")
    for point in ".,"
    if point != group
}


@dataclass(frozen=True)
class Notation:
    """How the file writes numbers: what the caller said, and what its cells show."""

    decimal: str | None = None
    thousands: str | None = None
    seen_as_decimal: frozenset[str] = frozenset()
    seen_as_thousands: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f'decimal must be "." or ",", not {self.decimal!r}')
        if self.decimal and self.thousands == self.decimal:
            raise ValueError(
                f"decimal and thousands are both {self.decimal!r}; drop one"
            )

    def role(self, mark: str) -> str | None:
        """Tell what the mark means in a number such as 1.250, if that is known."""
        if mark == self.thousands:
            return "thousands"
        if self.decimal or self.thousands in (".", ","):
            return "decimal" if self.decimal in (mark, None) else None
        if mark in self.seen_as_thousands:
            return None if mark in self.seen_as_decimal else "thousands"
        return "decimal" if self.seen_as_decimal == {mark} else None

    def learning_from(self, cells: Iterable[Any]) -> Self:
        """Note the marks in cells that have one reading only, such as 1,5."""
        points, groups = set(), set()
        for text in {_bare(cell) for cell in cells if isinstance(cell, str)}:
            if not _AMBIGUOUS.fullmatch(text) and (style := self._style(text)):
                points |= {style[0]} & {*text}
                groups |= {style[1]} & {*".,"}
        if not (points or groups):
            return self
        return replace(
            self, seen_as_decimal=frozenset(points), seen_as_thousands=frozenset(groups)
        )

    def is_ambiguous(self, cell: object) -> bool:
        """Tell whether the cell could be either of two numbers."""
        found = isinstance(cell, str) and _AMBIGUOUS.fullmatch(_bare(cell))
        return self.role(found[1]) is None if found else False

    def number(self, cell: object) -> float:
        """Return the cell's value, or NaN. Unlike ``float``, refuse "inf" and "1_0"."""
        if isinstance(cell, int | float | np.number | np.bool_):
            value = float(cell)
        elif style := self._style(text := _bare(cell)):
            value = float(text.replace(style[1], "").replace(",", "."))
        else:
            return np.nan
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

    def _style(self, text: str) -> tuple[str, str] | None:
        if (found := _AMBIGUOUS.fullmatch(text)) and self.role(found[1]) == "thousands":
            return "", found[1]
        for (point, group), pattern in _STYLES.items():
            if (
                self.decimal in (point, None)
                and self.thousands != point
                and pattern.fullmatch(text)
            ):
                return point, group
        return None


def _bare(cell: object) -> str:
    text = unicodedata.normalize("NFKC", str(cell)).strip()
    return text.replace("−", "-").replace("’", "'")


def read_column(
    cells: pd.Series, notation: Notation, codes: list[Any], kind: str | None
) -> Floats | pd.Series | pd.Categorical:
    """Return numbers or categories; ``kind`` insists on "numbers" or "labels"."""
    name, numeric_codes = str(cells.name), _numeric(codes)
    if cells.dtype.kind in "iuf" and kind != "labels" and not np.isinf(cells).any():
        for code in numeric_codes:
            cells = cells.mask(cells == code)
        return cells.astype(float).reset_index(drop=True)

    # Each distinct cell is read once. The last place stands for the empty cells.
    places, distinct = pd.factorize(cells)
    raw = [*distinct.tolist(), ""]
    notation = notation.learning_from(raw)
    texts = np.array([tidy(cell) for cell in raw], dtype=object)
    values = np.array([notation.number(cell) for cell in raw])
    blanks = {*USUAL_MISSING, *map(tidy, codes)}
    is_blank = np.array([text in blanks for text in texts])
    is_blank |= np.isin(values, numeric_codes)
    is_word = np.isnan(values) & ~is_blank

    if kind is None and not any(map(looks_numeric, texts[~is_blank])):
        kind = "labels" if is_word.any() else None
        if pair := two_spellings(texts[is_word]):
            raise ValueError(
                f"Column {name!r} has both {pair[0]!r} and {pair[1]!r}. Spell them "
                f"alike or, if they are different groups, pass as_labels=[{name!r}]."
            )
    if kind == "numbers" and is_word.any() and not any(map(looks_numeric, texts)):
        raise ValueError(
            f"Column {name!r} holds words, such as {texts[is_word][0]!r}, and numbers "
            "are needed here. Name another column, or code the words as numbers."
        )
    if kind == "labels":
        texts[is_blank] = None
        return pd.Categorical(texts)[places]

    if not is_word.any():
        is_word = ~is_blank & [*map(notation.is_ambiguous, raw)]
    if is_word.any():
        first = is_word[places].argmax()
        text = texts[places[first]]
        raise ValueError(
            f"Column {name!r} has {text!r} in row {cells.index[first]}, "
            + _remedy(text, name, kind)
        )
    whole = (text for text in texts[~is_blank] if text.isdecimal())
    if kind is None and (pair := _alike(whole, float)):
        raise ValueError(
            f"Column {name!r} has both {pair[0]!r} and {pair[1]!r}, which would be one "
            f"number. If they are different codes, pass as_labels=[{name!r}]; if they "
            f"are the same score, pass as_numbers=[{name!r}]."
        )
    return np.where(is_blank, np.nan, values)[places]


def _numeric(codes: list[Any]) -> list[float]:
    """A code such as -99 also stands for -99.00."""
    values = {Notation(mark).number(code) for code in codes for mark in ".,"}
    return [value for value in values if not np.isnan(value)]


def two_spellings(labels: Iterable[str]) -> tuple[str, str] | None:
    """Find two labels that differ only in capitals or a full stop."""
    return _alike(labels, lambda label: _bare(label).casefold().rstrip("."))


def _alike(
    texts: Iterable[str], key: Callable[[str], object]
) -> tuple[str, str] | None:
    seen: dict[object, str] = {}
    for text in texts:
        if (other := seen.setdefault(key(text), text)) != text:
            return other, text
    return None


def _remedy(text: str, name: str, kind: str | None) -> str:
    if found := _AMBIGUOUS.fullmatch(_bare(text)):
        mark, other = found[1], ",."[found[1] == ","]
        return (
            f"which is ambiguous: if it means {Notation(mark).number(text):g}, pass "
            f'decimal="{mark}"; if it means {Notation(other).number(text):g}, pass '
            f'decimal="{other}", thousands="{mark}".'
        )
    if Notation().is_number(text):
        return "which does not fit the decimal or thousands you gave. Leave them out."
    if _NUMERAL.fullmatch(text):
        remedy = "which is not a plain number. Remove units and signs from the column."
    else:
        remedy = (
            "which is not a number. Correct it or, if it marks a missing value, add it "
            f"to missing, as in missing=[{text!r}]."
        )
    if kind == "numbers":
        return remedy
    return f"{remedy} If the column names people or groups, pass as_labels=[{name!r}]."


def read_labelled(
    cells: pd.Series, labels: dict[Any, str], codes: list[Any] | None, kind: str | None
) -> Floats | pd.Categorical:
    """Read an SPSS variable that has value labels. ``codes=[]`` vouches for them."""
    blanks = ["", *(codes or []), *_numeric(codes or [])]
    cells = cells.mask(cells.isin(blanks) | cells.map(labels).isin(blanks))
    labels = {x: label for x, label in labels.items() if not {x, label} & {*blanks}}
    seen = np.sort(cells.dropna().unique())
    if cells.dtype.kind != "f" or not len(seen):
        return _categories(cells, seen.tolist(), labels)

    # The scale runs on through its labelled steps, whether or not anyone chose them.
    if plain := [value for value in seen if value not in labels]:
        low, high = plain[0] - 1, plain[-1] + 1
    else:
        low = high = cells.quantile(0.5, interpolation="lower")
    while low - 1 in labels:
        low -= 1
    while high + 1 in labels:
        high += 1
    within = min(low, seen[0]), max(high, seen[-1])
    steps = sorted({*seen, *(x for x in labels if within[0] <= x <= within[1])})
    has_own_names = not plain and len({labels[x] for x in steps}) == len(steps)
    if kind == "labels" or (has_own_names and not kind):
        return _categories(cells, steps, labels)

    # People label 99 "No answer", and forget to declare it missing.
    if codes != [] and (apart := [x for x in seen.tolist() if not low <= x <= high]):
        raise ValueError(
            f"Column {cells.name!r} has {apart[-1]:g}, labelled {labels[apart[-1]]!r}, "
            "apart from its other values. If it marks a missing value, pass "
            f"missing={ {cells.name: [*(codes or []), apart[-1]]} }; "
            f"if all are scores, pass missing={ {cells.name: []} }."
        )
    return np.array(cells, dtype=float)


def _categories(
    cells: pd.Series, codes: list[Any], labels: dict[Any, str]
) -> pd.Categorical:
    """Name each code by its label, and also by itself if the label is shared."""
    names = {code: labels.get(code, tidy(code)) for code in codes}
    uses = Counter(names.values())
    for code, name in names.items():
        if uses[name] > 1:
            names[code] = f"{name} ({tidy(code)})"
    return pd.Categorical(cells.map(names), [*names.values()])
