"""How the parts of a Matplotlib figure look, in a form that can be compared."""

from typing import Any

from psybayes.extras import require

# Each is read by Matplotlib's getter of that name, from the artists that have one.
_PROPERTIES = [
    "alpha",
    "array",
    "clim",
    "color",
    "edgecolor",
    "extent",
    "facecolor",
    "fontsize",
    "fontweight",
    "hatch",
    "linestyle",
    "linewidth",
    "marker",
    "markeredgecolor",
    "markerfacecolor",
    "markersize",
    "offsets",
    "rotation",
    "sizes",
    "text",
    "unitless_position",
    "visible",
    "xydata",
    "zorder",
]


def backdrop(figure: Any, fixed: list[Any]) -> dict[str, Any]:
    """Describe a figure's axes and these artists of theirs, each under a name."""
    looks: dict[str, Any] = {"the figure's axes": list(figure.axes)}
    looks["the figure's own title, text or legend"] = [
        appearance(part) for part in figure.get_children() if part not in figure.axes
    ]
    looks["a legend"] = [axes.get_legend() for axes in figure.axes]
    # Limits that follow the data end up fitting every frame.
    looks["the limits of the axes"] = [
        (
            axes.get_autoscalex_on() or axes.get_xlim(),
            axes.get_autoscaley_on() or axes.get_ylim(),
        )
        for axes in figure.axes
    ]
    for artist in fixed:
        looks.setdefault(name_of(artist), []).append(appearance(artist))
    return looks


def name_of(artist: Any) -> str:
    names = {
        "Text": "a title or other text",
        "XAxis": "the label, scale or ticks of an x axis",
        "YAxis": "the label, scale or ticks of a y axis",
    }
    kind = type(artist).__name__
    return names.get(kind, f"an existing {kind}")


def appearance(artist: Any) -> list[Any]:
    if isinstance(artist, require("matplotlib.axis").Axis):
        places = list(getattr(artist.get_major_locator(), "locs", []))
        labels = artist.get_major_formatter().format_ticks(places) if places else []
        return [artist.get_label_text(), artist.get_scale(), places, labels]
    getters = (getattr(artist, f"get_{name}", None) for name in _PROPERTIES)
    values = [getter() for getter in getters if getter]
    if hasattr(artist, "get_paths"):
        values += [path.vertices for path in artist.get_paths()]
    elif hasattr(artist, "get_patch_transform"):
        values.append(
            artist.get_patch_transform().transform(artist.get_path().vertices)
        )
    is_removed = artist.get_figure() is None
    children = map(appearance, artist.get_children())
    return [is_removed, *map(_frozen, values), *children]


def _frozen(value: Any) -> Any:
    """Copy an array's contents, in a form where NaN equals NaN."""
    return value.tobytes() if hasattr(value, "tobytes") else repr(value)
