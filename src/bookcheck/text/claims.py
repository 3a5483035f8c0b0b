"""The numerals that an author typed in a passage of text, mathematics or code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bookcheck.hold.numbers import NUMBER, Numeral
from bookcheck.source.blocks import Line
from bookcheck.source.passages import Passage

# In formulas, integers up to this are notation: an exponent, an index, 1 − p.
LARGEST_NOTATION = 10

_PERCENT = r"\s?(%|per\s?cent)"
_IS_PERCENTAGE = re.compile(_PERCENT)
_OPENS_PERCENT_RANGE = re.compile(rf"(\s?[-–]\s?|\s(to|and)\s)[-−]?[0-9.]+{_PERCENT}")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_POWER_OF_TEN = re.compile(
    r"(?:(?<=[0-9]) *[×·] *|(?<![\w.]))10"
    r"(?:\^\{?(?P<raised>[-−]?[0-9]+)\}?|(?P<small>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))"
)
_LATEX = [
    (r"(?<=[0-9]),(?=[0-9])", ", "),  # only {,} groups thousands
    (r"(?<=[0-9])(\{,\}|\\,)(?=[0-9]{3})", ","),
    (r"\\[,;!: ]", " "),
    (r"\\%", "%"),
    (r"\\(approx|simeq)(?![a-z])", "≈"),
    (r"\\(times|cdot)(?![a-z])", "×"),
    (r"_\{[0-9, ]+\}", "_i"),
    (r"(?<=frac)([0-9])([0-9])", r"{\1}{\2}"),
    (r"(\\[a-zA-Z]+)(?=[0-9.-])", r"\1 "),
    # After an operand, a minus subtracts; after anything else, it is a sign.
    (r"(?<=[\w})\]])-", "- "),
    (r"(?<=[=(\[,≈<>]) *- +", " -"),
]


@dataclass(frozen=True)
class Claim:
    """A numeral in the text."""

    numeral: Numeral
    line: Line
    is_percentage: bool
    is_notation: bool  # a small whole number in a formula

    def __str__(self) -> str:
        return self.numeral.text + "%" * self.is_percentage


def claims(passage: Passage) -> Iterator[Claim]:
    text, formulas = _plain_reading(passage)
    for number in NUMBER.finditer(text):
        numeral = Numeral(number[0])
        before, after = text[: number.start()], text[number.end() :]
        if numeral.is_whole and re.search("[A-Z]{2}-$", before[-3:]):
            continue  # part of a name, such as PHQ-9
        is_percentage = bool(
            _IS_PERCENTAGE.match(after) or _OPENS_PERCENT_RANGE.match(after)
        )
        is_small = numeral.is_whole and abs(numeral.value) <= LARGEST_NOTATION
        in_formula = any(number.start() in span for span in formulas)
        digits = re.escape(numeral.text.lstrip("-−–+"))
        line = passage.line_with(rf"(?<![\w.]){digits}(?!\.?[0-9])")
        is_notation = is_small and in_formula and not is_percentage
        yield Claim(numeral, line, is_percentage, is_notation)


def _plain_reading(passage: Passage) -> tuple[str, list[range]]:
    """Return a passage with its numbers spelt one way, and where its formulas are."""
    whole, formulas = "", []
    for setting, text in passage.spans:
        if setting == "math":
            for pattern, replacement in _LATEX:
                text = re.sub(pattern, replacement, text)
            if text.lstrip().startswith("×"):  # its mantissa stands in the text
                whole = _with_exponents(whole + text)
                continue
        elif setting == "code":
            text = re.sub(r"(?<=[0-9])_(?=[0-9]{3}\b)", "", text)
            text = re.sub(r"(?<![0-9])\.[0-9]+[efg%]", "", text).replace(",", ", ")
        else:
            text = re.sub(r"(?<=[0-9])[\u2009\u202f](?=[0-9]{3}\b)", ",", text)
            text = text.replace("--", "–")
        text = _with_exponents(text)
        if setting in ("math", "code"):
            formulas.append(range(len(whole), len(whole) + len(text)))
        whole += text
    return whole, formulas


def _with_exponents(text: str) -> str:
    """Write 5.2 × 10²⁰ as 5.2e20, and a bare power of ten as 1e20."""

    def exponent(power: re.Match[str]) -> str:
        mantissa = "1" if power[0].startswith("10") else ""
        digits = power["raised"] or power["small"]
        return f"{mantissa}e{digits.translate(_SUPERSCRIPTS)}"

    return _POWER_OF_TEN.sub(exponent, text)
