"""A Matplotlib figure as text: its words, and a few numbers for each thing drawn.

This is imported in the chapter's kernel, once that has shown a figure.
"""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryFormatter
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.container import BarContainer
from matplotlib.figure import SubFigure
from matplotlib.legend import Legend
from matplotlib.patches import Rectangle
from matplotlib.table import Table
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter, FixedLocator, FuncFormatter

from bookcheck.results import APPROXIMATE, EMPTY, NO_POINTS

_DIGITS = 5
# How many of a layer's points are held one by one.
_PLACES = 7
# An axis that is narrower than this, for its distance from zero, shows only noise.
_FINEST = 1e-6


def describe(figure: Any) -> str:
    panels = [lines for axes in _all_axes(figure) if (lines := list(_panel(axes)))]
    lines = list(_words(figure))
    for number, panel in enumerate(panels, start=1):
        lines += [f"panel {number}", *(f"  {line}" for line in panel)]
    return "\n".join(lines if panels else [*lines, EMPTY])


def _all_axes(parent: Any) -> Iterator[Any]:
    for axes in getattr(parent, "child_axes", parent.axes):
        if axes.get_visible():
            yield axes
            yield from _all_axes(axes)


def _words(owner: Any) -> Iterator[str]:
    """Yield the free text and the legends of a figure or a panel."""
    for child in filter(lambda child: child.get_visible(), owner.get_children()):
        if isinstance(child, Text) and child.get_text().strip():
            is_placed = child.get_transform() is getattr(owner, "transData", None)
            place = getattr(child, "xy", child.get_position() if is_placed else None)
            where = "" if place is None else f" at {_point(owner, place)}"
            yield f"text: {child.get_text()}{where}"
        elif getattr(child, "arrow_patch", None):
            tail, head = _point(owner, child.get_position()), _point(owner, child.xy)
            yield f"arrow from {tail} to {head}"
        elif isinstance(child, Legend):
            yield f"legend: {child.get_title().get_text()}"
            for text, key in zip(child.get_texts(), child.legend_handles, strict=True):
                yield f"  {text.get_text()}: {_look(key) if key else ''}"
        elif isinstance(child, Table):
            cells = child.get_celld().values()
            yield "table: " + " | ".join(cell.get_text().get_text() for cell in cells)
        elif isinstance(child, SubFigure):
            yield from _words(child)


def _panel(axes: Any) -> Iterator[str]:
    yield from _words(axes)
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        if axes.axison and axis.get_visible():
            yield from _axis(name, axis, axes)
        if axis.get_inverted():
            yield f"{name} axis reversed"
    groups, shared = defaultdict(list), _histogram_labels(axes)
    for artist in (*axes.lines, *axes.patches, *axes.collections, *axes.images):
        if artist.get_visible() and artist.get_alpha() != 0:
            label = shared.get(artist) or artist.get_label() or "_"
            named = "" if label.startswith("_") else f" {label!r}"
            # Each frame of an animation or a slider has an id of its own.
            named += f" in {artist.get_gid()}" if artist.get_gid() else ""
            groups[f"{_look(artist)}{named}"].append(artist)
    drawn = {look: text for look in groups if (text := _summary(groups[look], axes))}
    yield from (f"{look}: {drawn.get(look, NO_POINTS)}" for look in sorted(groups))
    background = _colours(axes.get_facecolor())
    is_seen = any(set(look.split(" ")[1].split("/")) - {background} for look in drawn)
    for artist in (*axes.collections, *axes.images):
        yield from _colour_limits(artist)
    if _is_a_plot(axes) and not (is_seen and _is_in_view(axes)):
        yield EMPTY


def _histogram_labels(axes: Any) -> dict[Any, str]:
    """Matplotlib names only the first bar, which alone would be a rare event."""
    return {
        bar: bars[0].get_label()
        for bars in axes.containers
        if isinstance(bars, BarContainer)
        for bar in bars
        if (bar.get_label() or "_").startswith("_")
    }


def _colour_limits(artist: Any) -> Iterator[str]:
    values, limits = artist.get_array(), artist.get_clim()
    if values is None or None in limits or not values.size:
        return
    if limits != (values.min(), values.max()):
        size = max(map(abs, limits))
        yield "colours from {} to {}".format(*(_number(end, size) for end in limits))


def _is_a_plot(axes: Any) -> bool:
    """A second scale, or a panel of words, need draw nothing of its own."""
    has_scales = len(axes.get_xticks()) and len(axes.get_yticks())
    is_words = axes.tables or len(axes.texts) > bool(has_scales)
    is_twin = not axes.patch.get_visible() and (
        axes.get_shared_x_axes().get_siblings(axes)[1:]
        or axes.get_shared_y_axes().get_siblings(axes)[1:]
    )
    return isinstance(axes, Axes) and axes.axison and not (is_words or is_twin)


def _is_in_view(axes: Any) -> bool:
    pairs = (
        (axes.dataLim.intervalx, sorted(axes.get_xlim())),
        (axes.dataLim.intervaly, sorted(axes.get_ylim())),
    )
    # The data's limits are the wrong way round where nothing has set them.
    return all(a > b or (a <= high and low <= b) for (a, b), (low, high) in pairs)


def _axis(name: str, axis: Any, axes: Any) -> Iterator[str]:
    if axis.get_label_text() or axis.get_scale() != "linear":
        yield f"{name} axis ({axis.get_scale()}): {axis.get_label_text()}"
    formatter = axis.get_major_formatter()
    is_named = isinstance(formatter, FixedFormatter | FuncFormatter) and isinstance(
        axis.get_major_locator(), FixedLocator
    )
    if is_named or isinstance(formatter, StrCategoryFormatter):
        labels = [label.get_text() for label in axis.get_majorticklabels()]
        yield f"{name} ticks: {' | '.join(labels)}"
    if not getattr(axes, f"get_autoscale{name}_on")():
        low, high = axis.get_transform().transform(axis.get_view_interval())
        size = _size(max(abs(low), abs(high)), axis)
        yield f"{name} from {_number(low, size)} to {_number(high, size)}"


def _look(artist: Any) -> str:
    """Name an artist's kind, colours and style. The colours are the second word."""
    kind = type(artist).__name__
    if getattr(artist, "get_array", lambda: None)() is not None:
        return f"{kind} {artist.get_cmap().name}"
    if hasattr(artist, "get_marker"):
        styles = [artist.get_linestyle(), str(artist.get_marker())]
        styles = [style for style in styles if style.strip() not in ("", "None")]
        colours = [artist.get_color()] if styles else []
        if artist.get_marker() not in ("", "None"):
            colours += [artist.get_markerfacecolor(), artist.get_markeredgecolor()]
        return " ".join([kind, _colours(*colours), *styles])
    return f"{kind} {_colours(artist.get_facecolor(), artist.get_edgecolor())}"


def _colours(*given: Any) -> str:
    rgba = [row for colours in given for row in to_rgba_array(colours) if row[3]]
    # Joined to a word, so that its digits are not taken for a number.
    names = sorted({to_hex(row).replace("#", "rgb_") for row in rgba})
    return "/".join(names) or "rgb_ffffff"


def _points(artist: Any, axes: Any) -> Any:
    """Return rows of x, y and any value shown by colour, on the axes' own scales."""
    values = getattr(artist, "get_array", lambda: None)()
    if hasattr(artist, "get_extent") or hasattr(artist, "get_coordinates"):
        points, values = _cells(artist)
    elif hasattr(artist, "get_slope"):
        x, y = artist.get_xy1()
        points = np.array([(x, y), artist.get_xy2() or (x + 1, y + artist.get_slope())])
    elif hasattr(artist, "set_UVC"):  # arrows, as their tails and heads
        tails = artist.get_offsets()
        points = np.vstack([tails, tails + np.column_stack([artist.U, artist.V])])
    elif hasattr(artist, "get_xydata"):
        points = artist.get_xydata()
    elif hasattr(artist, "get_patch_transform"):
        points = artist.get_patch_transform().transform(artist.get_path().vertices)
    elif (
        artist.get_offset_transform() is axes.transData or artist.get_offsets()[1:].size
    ):
        points = artist.get_offsets()
        colours, which = np.unique(artist.get_facecolor(), axis=0, return_inverse=True)
        if values is None and len(colours) > 1:
            values = which
    else:
        vertices = [path.vertices for path in artist.get_paths()]
        points = np.vstack([np.empty((0, 2)), *vertices])
    points, own = np.ma.filled(points, np.nan), Artist.get_transform(artist)
    if own is not axes.transData and own.contains_branch(axes.transData):
        points = (own - axes.transData).transform(points)
    points = axes.transScale.transform(points)
    if values is not None and len(values) == len(points):
        return np.column_stack([points, np.ma.filled(values.astype(float), np.nan)])
    return points


def _cells(artist: Any) -> tuple[Any, Any]:
    """Return the centre and the value of each cell of an image or a mesh."""
    values = artist.get_array()
    if values.ndim == 3:  # unequal weights tell red from blue
        values = np.ma.average(values, axis=-1, weights=range(1, values.shape[2] + 1))
    if hasattr(artist, "get_coordinates"):
        grid = artist.get_coordinates()
    else:
        left, right, bottom, top = artist.get_extent()
        ends = (top, bottom) if artist.origin == "upper" else (bottom, top)
        rows, columns = np.add(values.shape, 1)
        edges = np.linspace(left, right, columns), np.linspace(*ends, rows)
        grid = np.dstack(np.meshgrid(*edges))
    if grid[..., 0].size > values.size:
        grid = (grid[:-1, :-1] + grid[1:, 1:]) / 2
    return grid.reshape(-1, 2), values.ravel()


def _summary(artists: list[Any], axes: Any) -> str:
    """Give the points' number, and each coordinate's mean, SD and covariance.

    Those cannot tell a shape from its mirror image, so a few points follow in brackets.
    """
    pieces = [_points(artist, axes) for artist in artists]
    width = min(piece.shape[1] for piece in pieces)

    def joined(pieces: list[Any]) -> Any:
        points = np.vstack([piece[:, :width] for piece in pieces])
        return points[np.isfinite(points).all(axis=1)]

    points = joined(pieces)
    if not len(points):
        return ""
    # A bar's far corner is the one that shows its length.
    is_bars = isinstance(artists[0], Rectangle)
    ordered = joined([piece[2:3] for piece in pieces]) if is_bars else points
    ordered = ordered if len(ordered) else points
    chosen = ordered[np.linspace(0, len(ordered) - 1, _PLACES).round().astype(int)]
    sizes, centred = np.abs(points).max(axis=0), points - points.mean(axis=0)
    sizes[:2] = _size(sizes[0], axes.xaxis), _size(sizes[1], axes.yaxis)
    parts = [f"{len(points)} points"]
    for index, (name, size) in enumerate(zip("xyz", sizes, strict=False)):
        mean, sd = points[:, index].mean(), points[:, index].std()
        few = " ".join(_number(value, size) for value in chosen[:, index])
        parts.append(f"{name} {_number(mean, size)} sd {_number(sd, size)} ({few})")
        for other in range(index):
            covariance = np.mean(centred[:, index] * centred[:, other])
            parts.append(f"cov {_number(covariance, size * sizes[other])}")
    return ", ".join(parts)


def _point(owner: Any, place: Any) -> str:
    if hasattr(owner, "convert_xunits"):
        place = owner.convert_xunits(place[0]), owner.convert_yunits(place[1])
    values = np.hstack(place).astype(float)
    sizes = [max(abs(value), 1e-3) for value in values]
    if hasattr(owner, "xaxis"):
        sizes = [*map(_size, sizes, (owner.xaxis, owner.yaxis))]
    return " ".join(map(_number, values, sizes))


def _size(largest: float, axis: Any) -> float:
    """Say what to count digits from, since an axis may be narrow and far from 0."""
    low, high = axis.get_view_interval()
    if "Date" in type(axis.get_major_formatter()).__name__:
        return largest * _FINEST
    if axis.get_scale() != "linear":
        return largest
    return float(max(min(largest, 10 * abs(high - low)), largest * _FINEST))


def _number(value: float, size: float) -> str:
    """Round to a few digits of ``size``, so that a mean near zero is not all noise."""
    if not abs(value) < float("inf"):
        return str(value)
    unit = Decimal(1).scaleb(Decimal(float(size) or 1).adjusted() - _DIGITS + 1)
    return f"{APPROXIMATE}{Decimal(float(value)).quantize(unit):zg}"
