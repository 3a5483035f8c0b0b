"""What the rule makes of a figure's layers, in which chance plays a larger part."""

import re
from collections.abc import Iterator, Sequence

from bookcheck.hold.numbers import NUMBER
from bookcheck.results import APPROXIMATE, NO_POINTS

_POINTS = rf" \({APPROXIMATE}[^)]*\)"
_COORDINATE = re.compile(rf"{APPROXIMATE}\S+ sd \S+{_POINTS}")
_NEW_IN_FORMAT_3 = re.compile(rf"{_POINTS}|\n +[xy] axis reversed")
# Format 2 pooled the frames of a slider, and placed a grid's cells by row and column.
_OTHER_IN_FORMAT_2 = re.compile(
    r"^ +(\w*(Image|QuadMesh) |.* in \S+: \d+ points)", re.M
)


def without_occasional(text: str, others: Sequence[str]) -> str:
    """Blank each layer, such as one of outliers, that ``others`` show may be empty."""
    lines = text.split("\n")
    for other in (other for other in others if NO_POINTS in other):
        for index, line in enumerate(other.split("\n")[: len(lines)]):
            look = line.removesuffix(NO_POINTS)
            if look != line and lines[index].startswith(look):
                lines[index] = line
    return "\n".join(lines)


def coordinates(text: str) -> Iterator[range]:
    """Yield the positions of each coordinate's numbers: mean, SD, and a few points."""
    position = done = 0
    for found in _COORDINATE.finditer(text):
        first = position + len(NUMBER.findall(text, done, found.start()))
        position, done = first + len(NUMBER.findall(found[0])), found.end()
        yield range(first, position)


def as_in_format_2(text: str) -> str | None:
    """Return what an earlier record would say of this figure, if that can be told."""
    return None if _OTHER_IN_FORMAT_2.search(text) else _NEW_IN_FORMAT_3.sub("", text)
