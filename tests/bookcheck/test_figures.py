import numpy as np
import pytest
from matplotlib.figure import Figure

from bookcheck.hold.rule import differences, measure
from bookcheck.run.figures import EMPTY, describe


def described(code):
    fig = Figure()
    exec(code, {"fig": fig, "ax": fig.subplots(), "np": np})
    fig.draw_without_rendering()
    return describe(fig)


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        (
            "ax.plot([1, 2]); ax.plot([2, 1]); ax.legend(['a', 'b'])",
            "'a', 'b'",
            "'b', 'a'",
        ),
        ("ax.plot([1, 2], 'red'); ax.plot([2, 1])", "red", "white"),
        ("ax.plot([1, 2], '--')", "--", ":"),
        ("ax.plot([1, 2, 4])", "1, 2, 4", "4, 2, 1"),
        ("ax.plot([1, 2, 4])", "4", "4.01"),
        ("ax.plot([1, 2]); ax.set_xlabel('Days')", "Days", "Weeks"),
        ("ax.plot([1, 2]); ax.set_title('Week 9')", "9", "8"),
        ("ax.plot([1, 2]); fig.suptitle('Prior')", "Prior", "Posterior"),
        ("ax.plot([1, 2]); ax.set_yscale('log')", "log", "linear"),
        ("ax.plot([1, 2]); ax.set_ylim(0, 3)", "3", "1.5"),
        ("ax.plot([1, 2]); ax.axvline(0.2)", "0.2", "0.3"),
        ("ax.plot([1, 2]); ax.annotate('Here', (0.5, 1))", "0.5", "0.6"),
        ("ax.plot([1, 2]); ax.inset_axes([0, 0, 0.3, 0.3]).plot([5, 6])", "6", "7"),
        ("ax.bar(['a', 'b'], [1, 2])", "'a', 'b'", "'b', 'a'"),
        ("ax.bar(['a', 'b'], [1, 2])", "1, 2", "2, 1"),
        ("ax.scatter([1, 2], [3, 4], c=[0, 1])", "0, 1", "1, 0"),
        ("ax.scatter([1, 2], [3, 4])", "4", "5"),
        ("ax.scatter([1, 2], [3, 4], c=['r', 'b'])", "'r', 'b'", "'b', 'r'"),
        ("ax.axline((0, 0), slope=2)", "2", "3"),
        ("ax.imshow([[1, 2]], vmax=5)", "5", "6"),
        ("ax.quiver([0, 1], [0, 1], [2, 2], [1, 1])", "2, 2", "-2, -2"),
        ("ax.plot([1]); ax.annotate('', (0, 1), (0, 2), arrowprops={})", "2", "3"),
        ("ax.text(np.array(0.2), 0, 'a'); ax.text(0, 0.5, 'b')", "0.5", "0.6"),
        ("ax.fill_between([0, 1], [1, 2])", "2", "3"),
        ("ax.errorbar([0], [1], 0.2)", "0.2", "0.3"),
        ("ax.hist([1, 2, 2, 5])", "2, 2", "2, 5"),
        ("fig.colorbar(ax.imshow([[1, 2], [3, 4]]))", "2], [3", "3], [2"),
        ("ax.contourf([[1, 2], [3, 4]])", "4", "9"),
        ("ax.boxplot([1, 2, 3, 4])", "3", "3.5"),
        ("ax.bar(range(4), [5, 1, 1, 5])", "5, 1, 1, 5", "1, 5, 5, 1"),
        ("ax.barh(range(4), [5, 1, 1, 5])", "5, 1, 1, 5", "1, 5, 5, 1"),
        ("ax.scatter(range(40), +np.tile([1, -1, -1, 1], 10))", "+", "-"),
        ("for k in (1, 2): ax.plot([0, k], 'r', gid=f'frame-{+k % 3}')", "+", "-"),
        ("ax.hist2d(np.arange(9) + 0, np.arange(9))", "+ 0", "+ 50"),
        ("ax.hexbin(np.arange(9) + 0, np.arange(9), gridsize=3)", "+ 0", "+ 50"),
        ("ax.pcolor([0, 1, 2], [0, 1], [[3, 4]])", "0, 1, 2", "5, 6, 7"),
        ("ax.imshow([[1], [2]], extent=(0, 1, 0, 1), origin='upper')", "upp", "low"),
        ("ax.imshow([[(1.0, 0, 0)]])", "1.0, 0, 0", "0, 0, 1.0"),
        ("ax.plot([1, 2]); ax.yaxis.set_inverted(False)", "False", "True"),
        ("ax.plot([1, 2]); ax.axis('off'); ax.xaxis.set_inverted(0)", "(0)", "(1)"),
        ("ax.plot(np.datetime64('2024-01-01') + [0, 40_000], [1, 2])", "1-01", "1-02"),
        ("ax.plot(np.datetime64('2024-01-01T09') + [0, 5], [1, 2])", "T09", "T10"),
        ("ax.plot(np.arange(9) + 1_000_000, np.arange(9))", "_000,", "_001,"),
        (
            "import pandas as pd\n"
            "pd.Series(range(9), pd.date_range('2024-01-01', periods=9)).plot(ax=ax)\n"
            "ax.autoscale(); ax.set_xticks([], minor=True)",
            "1-01",
            "1-02",
        ),
        (
            "from matplotlib.transforms import Affine2D\n"
            "ax.plot([1, 2], transform=Affine2D().translate(3, 0) + ax.transData)",
            "(3",
            "(4",
        ),
        ("ax.pie([1, 2], labels=['a', 'b'])", "2", "3"),
    ],
)
def test_a_change_is_noticed(code, old, new):
    before = described(code)
    assert EMPTY not in before
    entry = measure([before, described(code)])
    assert not entry.spreads
    assert list(differences(entry, described(code.replace(old, new))))


def test_size_and_the_last_bits_of_a_float_are_not_held():
    entry = measure([described("ax.plot([-1, 1])")] * 2)
    larger = described("fig.set_size_inches(9, 9); ax.plot([-1, 1 + 1e-9], lw=4)")
    assert not list(differences(entry, larger))


def test_a_rare_draw_in_a_named_histograms_first_bar_is_no_change():
    def with_counts(*counts):
        bars = f"ax.hist([0, 1, 2], [0, 1, 2, 3], weights={counts}, label='Draws')"
        return described(bars)

    entry = measure([with_counts(0, 500 + k, 500 - 2 * k) for k in range(-6, 6)])
    assert not list(differences(entry, with_counts(1, 500, 499)))
    assert list(differences(entry, with_counts(500, 500, 0)))


def test_sampled_bars_may_vary_but_not_change_places():
    def bars(heights, seed):
        noise = np.random.default_rng(seed).normal(0, 0.05, 4)
        return described(f"ax.bar(range(4), {(heights + noise).tolist()})")

    entry = measure([bars([5, 1, 1, 5], seed) for seed in range(12)])
    assert not list(differences(entry, bars([5, 1, 1, 5], 12)))
    assert list(differences(entry, bars([1, 5, 5, 1], 12)))


def test_a_layer_that_may_have_no_points_is_not_held():
    without, some = (described(f"ax.boxplot([1, 2, 3, 4, {x}])") for x in (5, 50))
    entry = measure([some, without])
    assert not list(differences(entry, some))
    assert not list(differences(entry, without))


@pytest.mark.parametrize(
    "code",
    [
        "fig.clear()",
        "ax.set(xlabel='x', title='T')",
        "ax.plot([], [], label='a'); ax.legend()",
        "ax.plot([np.nan, np.nan])",
        "ax.plot([1, 2], color='white')",
        "ax.plot([1, 2], alpha=0)",
        "ax.plot([1, 2]); ax.set_xlim(5, 6)",
        "ax.text(0.5, 0.5, 'Soon')",
        "ax.plot([1, 2]); fig.add_subplot(2, 2, 4)",
    ],
)
def test_empty_axes_are_found(code):
    assert EMPTY in described(code)


@pytest.mark.parametrize(
    "code",
    ["fig.add_subplot(2, 2, 4).axis('off')", "ax.secondary_xaxis('top')", "ax.twinx()"],
)
def test_axes_that_are_off_or_only_a_scale_are_not_empty(code):
    assert EMPTY not in described(f"ax.plot([1, 2]); {code}")
