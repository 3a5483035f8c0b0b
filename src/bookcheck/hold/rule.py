"""The one rule: words and exact numbers stay, and sampled ones stay in their spread."""

import difflib
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from bookcheck.hold.layers import coordinates, without_occasional
from bookcheck.hold.numbers import NUMBER, Numeral, numerals, words
from bookcheck.results import APPROXIMATE

# Those that `record` measures with, which leave the small ones free to test it.
SEEDS = (0, *range(1001, 1012))
MULTIPLE = 10
_TINY = Decimal("0.001")


class Spread(NamedTuple):
    """How a number varied between runs, and the worth of its last printed digit.

    With ``is_log``, ``sd`` is that of its logarithm, and ``mean`` is geometric.
    An ``sd`` of zero marks a sampled number that rounding kept constant.
    """

    mean: Decimal
    sd: Decimal
    unit: Decimal
    is_log: bool = False

    @classmethod
    def of(cls, seen: Sequence[Numeral], may_be_log: bool) -> "Spread":
        values = [numeral.value for numeral in seen]
        unit = statistics.median_low(numeral.unit for numeral in seen)
        # A tail probability or a vast Bayes factor varies by factors, not by amounts.
        is_extreme = all(10 * unit <= abs(value) < _TINY for value in values) or any(
            "e" in numeral.text.lower() for numeral in seen
        )
        if may_be_log and is_extreme and min(values) * max(values) > 0:
            logs = [abs(value).ln() for value in values]
            mean = Decimal(f"{statistics.mean(logs).exp():.6g}").copy_sign(values[0])
            return cls(mean, Decimal(f"{statistics.stdev(logs):.2g}"), unit, True)
        sd = Decimal(f"{statistics.stdev(values):.2g}")
        return cls(round(statistics.mean(values), 1 - sd.adjusted()), sd, unit)

    def limits(self, multiple: int = MULTIPLE) -> tuple[Decimal, Decimal]:
        if not self.is_log:
            allowed = multiple * self.sd + self.unit
            return self.mean - allowed, self.mean + allowed
        factor = (multiple * self.sd).exp() * (1 + self.unit / abs(self.mean))
        low, high = sorted([self.mean / factor, self.mean * factor])
        return low, high

    def allows(self, value: Decimal, multiple: int = MULTIPLE) -> bool:
        low, high = self.limits(multiple)
        return low <= value <= high


@dataclass(frozen=True)
class Entry:
    """An output, figure, value or condition, as a record holds it."""

    text: str  # what one run showed
    runs: int  # with fewer than two, it is not yet measured
    spreads: dict[int, Spread] = field(default_factory=dict)  # by the number's position


class Difference(NamedTuple):
    """One way in which a text fails to match its entry."""

    reason: str
    label: str = ""
    position: int | None = None  # this and the next two are None if words differ
    was: Numeral | None = None
    now: Numeral | None = None
    may_be_rounding: bool = False  # if rounding could have kept a sampled one steady

    def __str__(self) -> str:
        if self.was is None or self.now is None:
            return self.reason
        change = f"recorded {self.was.text}, now {self.now.text}"
        return f"{self.label}{change}; {self.reason}"


def measure(texts: Sequence[str], unrounded: Sequence[Sequence[float]] = ()) -> Entry:
    """Make an entry from one text for each run. They must have the same words.

    ``unrounded`` has the numbers that the first two runs rounded to write their texts.
    """
    texts = [without_occasional(text, texts) for text in texts]
    spreads = {
        position: Spread.of(seen, may_be_log=APPROXIMATE not in texts[0])
        for position, seen in enumerate(zip(*map(numerals, texts), strict=True))
        if len({numeral.value for numeral in seen}) > 1
    }
    for numbers in coordinates(texts[0]):
        spreads |= _pooled(numbers, spreads)
    if unrounded:
        steady = set(unrounded[0]) & set(unrounded[1])
        first, second = map(_from_draws, texts[:2], unrounded, [steady] * 2)
        spreads = {at: first[at] for at in first.keys() & second.keys()} | spreads
    return Entry(texts[0], len(texts), dict(sorted(spreads.items())))


def _pooled(numbers: range, spreads: dict[int, Spread]) -> dict[int, Spread]:
    """Give a sampled coordinate's points one SD, since each alone may seldom move."""
    varied = [spreads[at] for at in numbers if at in spreads]
    points = numbers[2:]
    if not varied:
        return {}
    widest = max(varied, key=lambda spread: spread.sd)
    # A histogram's tail is empty in most runs, so a point that never moved is not held.
    unheld = Spread(Decimal(0), Decimal("Infinity"), widest.unit)
    return {
        at: spreads[at]._replace(sd=widest.sd) if at in spreads else unheld
        for at in points
    }


def _from_draws(
    text: str, unrounded: Sequence[float], steady: set[float]
) -> dict[int, Spread]:
    """Find the numerals that sampled numbers, and no others, were rounded to."""
    places, found, drawn = defaultdict(list), dict[int, Spread](), {*unrounded} - steady
    for position, match in enumerate(NUMBER.finditer(text) if drawn else ()):
        scale, numeral = 100 if text[match.end() :][:1] == "%" else 1, Numeral(match[0])
        size = float(numeral.unit) / scale / 2, float(numeral.value) / scale
        places[size].append((position, Spread(numeral.value, Decimal(0), numeral.unit)))
    # The finest first: the draws behind 0.503 say nothing of a 0.5 beside it.
    for (half, value), written in sorted(places.items()):
        behind = {x for x in drawn if abs(x - value) <= half}
        drawn -= behind
        # A table that was rounded before it was shown has its own numerals among these.
        least = 1e-6 * half if " | " in text else 0
        is_exact = any(least <= abs(x - value) <= half for x in steady)
        if len(behind) >= len(written) and not is_exact:
            found.update(written)
    return found


def differences(
    entry: Entry, text: str, multiple: int = MULTIPLE
) -> Iterator[Difference]:
    text = without_occasional(text, [entry.text])
    if words(entry.text) != words(text):
        yield Difference(word_difference("the words differ", entry.text, text))
        return
    pairs = zip(numerals(entry.text), NUMBER.finditer(text), strict=True)
    for position, (was, found) in enumerate(pairs):
        now, may_be_rounding = Numeral(found[0]), False
        unit = max(was.unit, now.unit)
        spread = entry.spreads.get(position)
        if spread and spread.sd:
            if spread.allows(now.value, multiple):
                continue
            limit = "it varies from {:.4g} to {:.4g}".format(*spread.limits(multiple))
        else:
            moved = abs(now.value - was.value)
            is_unseen = text.endswith(APPROXIMATE, 0, found.start())
            if moved <= (min(was.unit, now.unit) if spread else unit * is_unseen):
                continue
            limit = "it was the same in every run" if spread else "it is exact"
            # Fewer runs leave room for a wider spread behind the same digits.
            units = 1 if entry.runs >= len(SEEDS) else MULTIPLE
            may_be_rounding = moved <= unit * units
        label = _label(text, found.start())
        yield Difference(limit, label, position, was, now, may_be_rounding)


def contradictions(old: str, entry: Entry) -> Iterator[Difference]:
    """Report what new runs rule out in a text whose own spreads are unknown."""
    if words(old) != words(entry.text):
        yield from differences(Entry(old, runs=1), entry.text)
        return
    for found in differences(entry, old):
        yield found._replace(was=found.now, now=found.was)


def word_difference(heading: str, old: str, new: str) -> str:
    """Show the lines whose words differ, and not those in which only numbers do."""
    before, after = old.splitlines(), new.splitlines()
    matcher = difflib.SequenceMatcher(
        None, [str(words(x)) for x in before], [str(words(x)) for x in after], False
    )
    lines = [
        f"{sign} {line.strip()[:160]}"
        for change, a, b, c, d in matcher.get_opcodes()
        if change != "equal"
        for sign, part in (("-", before[a:b]), ("+", after[c:d]))
        for line in part[:6]
    ]
    return "\n    ".join([f"{heading}:", *lines[:24]])


def _label(text: str, start: int) -> str:
    row = text[text.rfind("\n", 0, start) + 1 : start].strip()
    name = row.split(" | ")[0].split(": ")[0].split("  ")[0].rstrip(":= ≈")[-40:]
    return f"after {name!r}: " if name else ""
