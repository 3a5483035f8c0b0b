import logging
import warnings
from pathlib import Path

import arviz as az
import bambi as bmb
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import psybayes as pb
from psybayes.teaching.notebook import UPSTREAM_WARNINGS

NOTICE = "Non-fatal error during sampling:\n"
OVERFLOW = "Exception: normal_lpdf: Scale parameter is 0, but must be positive! (in…)\n"
BUG = "\tException: normal_lpdf: Scale parameter is -0.4, but must be positive!\n"


@pytest.mark.parametrize(
    ("message", "is_shown"),
    [
        (NOTICE + OVERFLOW * 2, False),
        (NOTICE + OVERFLOW * 100, True),
        (NOTICE + OVERFLOW + BUG, True),
        ("Chain 1 had 12 divergent transitions", True),
    ],
)
def test_only_a_few_overflows_are_kept_quiet(message, is_shown, caplog, monkeypatch):
    logger = logging.getLogger("cmdstanpy")
    monkeypatch.setattr(logger, "filters", [])
    monkeypatch.delenv("BOOK_QUIET", raising=False)
    with matplotlib.rc_context(), pd.option_context("display.expand_frame_repr", True):
        pb.setup_notebook()
    logger.warning(message)
    assert bool(caplog.records) == is_shown


def test_each_filtered_warning_is_still_given_and_no_other_is_lost():
    def warned():
        az.plot_forest(idata, backend="matplotlib")
        az.diagnose(idata)
        plt.close("all")
        bambi_model.predict(idata, inplace=False)
        warnings.warn(UPSTREAM_WARNINGS[0][0], FutureWarning, stacklevel=1)
        return {(str(w.message).partition(",")[0], source(w.filename)) for w in caught}

    def source(filename):
        packages = Path(az.__file__).parent.parent
        if filename == __file__:
            return "this test"
        return Path(filename).relative_to(packages).parts[0]

    draws = np.random.default_rng(1).normal(size=(4, 500))
    stats = {"diverging": draws > 9}
    idata = az.from_dict({"posterior": {"Intercept": draws}, "sample_stats": stats})
    bambi_model = bmb.Model("y ~ 1", pd.DataFrame({"y": [0, 1]}), family="bernoulli")
    ours = {(UPSTREAM_WARNINGS[0][0], "this test")}
    with (
        warnings.catch_warnings(record=True, action="always") as caught,
        matplotlib.rc_context(),
        pd.option_context("display.expand_frame_repr", True),
    ):
        assert warned() == ours | set(UPSTREAM_WARNINGS)
        caught.clear()
        pb.setup_notebook()
        assert warned() == ours
