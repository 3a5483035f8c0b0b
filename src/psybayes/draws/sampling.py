"""Seeds, cores and progress for samplers and simulations.

Three environment variables let a script steer a chapter without editing it:
``BOOK_SEED`` shifts every seed, ``BOOK_CORES`` limits the chains that run at once,
and ``BOOK_QUIET`` switches progress displays off.
"""

from typing import Any

from book_variables import cores, is_quiet, seed_shift

_USUAL_CHAINS = 4
# Larger than any seed in a chapter, so that shifted seeds never coincide.
_SEED_STRIDE = 1_000_003


def seed(base: int) -> int:
    """Return ``base`` unchanged, unless ``BOOK_SEED`` is set to shift every seed.

    In your own work, a plain number does as well.
    """
    return (base + _SEED_STRIDE * seed_shift()) % 2**31


def pymc_options(base_seed: int) -> dict[str, Any]:
    """Return the seed, cores and progress keywords of ``pm.sample``.

    The ``fit`` method of a Bambi model takes them too.
    """
    return {
        "random_seed": seed(base_seed),
        "cores": cores(_USUAL_CHAINS),
        "quiet": is_quiet(),
    }


def stan_options(base_seed: int) -> dict[str, Any]:
    """Return the seed, cores and progress keywords of ``CmdStanModel.sample``."""
    return {
        "seed": seed(base_seed),
        "parallel_chains": cores(_USUAL_CHAINS),
        "show_progress": not is_quiet(),
    }
