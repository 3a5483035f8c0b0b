"""The slow imports and compiling that chapters share, done once for many kernels.

Nothing here may draw, print, start a thread, or import the book's own library.
"""

import os

# pandas imports Arrow, whose allocator would start a thread.
os.environ["JE_ARROW_MALLOC_CONF"] = "background_thread:false"

import arviz  # noqa: F401
import bambi  # noqa: F401
import jax  # noqa: F401
import matplotlib.pyplot  # noqa: F401
import nutpie
import pandas as pd
import pymc as pm
import statsmodels.formula.api  # noqa: F401

# On import, pandas chooses this in a notebook, and the terminal's width elsewhere.
pd.set_option("display.max_columns", 20)

# Numba first compiles routines of its own, which takes two seconds.
with pm.Model() as model:
    pm.Normal("y", pm.Normal("mu"), observed=0)
nutpie.compile_pymc_model(model)
