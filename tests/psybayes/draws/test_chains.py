import numpy as np
import pandas as pd
import pytest
import xarray as xr
from arviz_base import extract, from_dict

from psybayes.draws.chains import as_chains, batches

CHAINS = np.arange(400.0).reshape(4, 100)
IDATA = from_dict({"posterior": {"x": CHAINS}})
X = IDATA.posterior["x"]
SHUFFLED = np.random.default_rng(1).permutation(100)


@pytest.mark.parametrize(
    "draws",
    [
        CHAINS.tolist(),
        X.T,
        X.isel(draw=SHUFFLED),
        X.expand_dims(group=["only"]),
        X.stack(both=("draw", "chain")),
        X.to_series(),
        xr.concat([X.sel(chain=c, drop=True) for c in range(4)], "draw"),
        xr.concat(
            [X.sel(chain=c) for c in range(4)],
            "draw",
            coords="different",
            compat="equals",
        ),
        extract(IDATA),
        extract(IDATA, num_samples=400, random_seed=1),
        extract(IDATA, num_samples=400, random_seed=1).to_series(),
    ],
)
def test_labels_restore_the_chains_and_their_order(draws):
    assert np.array_equal(as_chains(draws), CHAINS)


def test_a_shuffled_subset_is_put_in_the_order_drawn():
    subset = extract(IDATA, num_samples=101, random_seed=1)
    assert np.array_equal(as_chains(subset), [np.sort(subset)])


def test_every_element_keeps_its_own_label_and_draws():
    grid = X + xr.DataArray(
        1000 * np.arange(600).reshape(2, 300), {"side": ["l", "r"], "item": range(300)}
    )
    found = {
        label: chains
        for batch in batches({"y": grid.transpose("side", "draw", "item", "chain")})
        for label, chains in zip(batch.labels, batch.chains, strict=True)
    }
    assert len(found) == 600
    assert np.array_equal(found["y[r, 7]"], CHAINS + 307_000)


@pytest.mark.parametrize(
    ("draws", "cause"),
    [
        (X.rename(chain="parameter"), "several quantities"),
        (np.stack([CHAINS, CHAINS], axis=-1), "several quantities"),
        (X.rename(draw="person").mean("chain"), "none is 'draw'"),
        (pd.DataFrame(CHAINS), "one quantity's column"),
        (IDATA, "select one quantity"),
        (np.ma.masked_less(CHAINS, 1), "masked"),
        ([], "at least 20"),
    ],
)
def test_what_is_not_one_quantitys_draws_is_refused(draws, cause):
    with pytest.raises(ValueError, match=cause):
        as_chains(draws)
