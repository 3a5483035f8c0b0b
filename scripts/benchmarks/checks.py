"""The whole book, beside nbval and Jupyter Book as they come."""

import shutil
from pathlib import Path

import yaml

from benchmarks.timing import STOCK_NBVAL, Row, Rows, Timing, limit, measure, ratio
from psybayes.stan.clang import discard_header


def whole_book(clone: Path, scratch: Path) -> Rows:
    notebooks = scratch / "notebooks"
    measure(clone, "psybayes", "notebooks", notebooks)
    nbval = measure(clone, *STOCK_NBVAL, notebooks)
    stock = Timing(nbval.seconds + _stock_build(clone, scratch).seconds, 0)
    shutil.rmtree(clone / "_build")
    ours = measure(clone, "make", "book")
    yield ratio(
        "Check and render", ours, "nbval, then a build that executes", stock, 0.25
    )
    check = measure(clone, "bookcheck", "check")
    yield ratio("Check", check, "nbval", nbval, 0.5)

    discard_header(clone / ".conda/bin/cmdstan")
    ours = measure(clone, "bookcheck", "check", PSYBAYES_CACHE=scratch / "ours")
    empty = {"PSYBAYES_CACHE": scratch / "stock", "PSYBAYES_CLANG": 0}
    stock = measure(clone, *STOCK_NBVAL, notebooks, **empty)
    name = "nbval, compiling with GCC"
    yield ratio("Check from an empty Stan cache", ours, name, stock, 0.45)
    # This fails unless GCC's programs meet the same records as Clang's.
    yield Row(
        "Check with GCC's programs", f"{measure(clone, 'bookcheck', 'check', **empty)}"
    )

    peak = max(run.peak_kernel_bytes for run in (check, ours, nbval))
    yield Row("Largest kernel", f"{peak / 1e9:.2f} GB", target="2 GB")
    yield limit("`make test`, Stan compiled", measure(clone, "make", "test"), 480)


def _stock_build(clone: Path, scratch: Path) -> Timing:
    """Build the site with Jupyter Book executing the chapters itself."""
    config = yaml.safe_load((clone / "_config.yml").read_text("utf-8"))
    extensions = config["sphinx"]["extra_extensions"]
    extensions[extensions.index("bookcheck.sphinx")] = "sphinx.ext.graphviz"
    config["only_build_toc_files"] = True
    config["exclude_patterns"] = [".*"]
    config["execute"] = {"execute_notebooks": "force", "timeout": -1}
    config["sphinx"]["config"]["nb_execution_raise_on_error"] = True
    config["sphinx"]["config"]["suppress_warnings"] = ["mystnb.eval"]  # left unfilled
    path = clone / ".stock.yml"  # its paths are relative to its own place
    path.write_text(yaml.safe_dump(config), "utf-8")
    options = ["--config", path, "--path-output", scratch, "-q"]
    return measure(clone, "jupyter-book", "build", ".", *options)
