"""What a student waits for: the set-up, JupyterLab and a Stan program of their own."""

import subprocess
import time
from pathlib import Path

import psutil

from benchmarks.timing import Row, Rows, Timing, measure, ratio, total

# Not the book's, so that nothing was tuned to them.
_PROGRAMS = {
    "poisson": """
        data { int N; int K; matrix[N, K] X; array[N] int y; }
        parameters { real a; vector[K] b; }
        model { a ~ normal(0, 2); b ~ std_normal(); y ~ poisson_log(a + X * b); }
    """,
    "robust": """
        data { int N; int J; array[N] int group; vector[N] y; }
        parameters { real mu; real<lower=0> tau, sigma; real<lower=1> nu; vector[J] z; }
        model {
          nu ~ gamma(2, 0.1); z ~ std_normal(); tau ~ exponential(1);
          y ~ student_t(nu, mu + tau * z[group], sigma);
        }
    """,
    "covariance": """
        data { int N; int K; array[N] vector[K] y; }
        parameters { vector[K] mu; vector<lower=0>[K] sd; cholesky_factor_corr[K] L; }
        model {
          L ~ lkj_corr_cholesky(2); sd ~ exponential(1);
          y ~ multi_normal_cholesky(mu, diag_pre_multiply(sd, L));
        }
    """,
}
_OURS = "import psybayes, sys; psybayes.stan_model(sys.argv[1])"
_STOCK = "import cmdstanpy, sys; cmdstanpy.CmdStanModel(stan_file=sys.argv[1])"


def first_use(clone: Path, scratch: Path) -> Rows:
    """This sets the clone up, and fills its caches for all other rows."""
    setup = measure(clone, "make", "setup")
    yield Row("`make setup`, from downloaded packages", str(setup))
    yield Row("The first `make lab` after it, until it serves", str(_lab(clone)))
    yield Row("The first `make book` after it", str(measure(clone, "make", "book")))
    size = subprocess.check_output(["du", "-sk", scratch]).split()[0]
    yield Row("Disk used by then, with all caches", f"{int(size) * 1024 / 1e9:.1f} GB")


def commands(clone: Path, scratch: Path) -> Rows:
    ours, stock = [], []
    for name, code in _PROGRAMS.items():
        (path := scratch / f"{name}.stan").write_text(code)
        ours.append(measure(clone, "python", "-c", _OURS, path))
        stock.append(measure(clone, "python", "-c", _STOCK, path))
    work = "Compile three Stan programs of one's own"
    yield ratio(work, total(ours), "`CmdStanModel`", total(stock))
    notebooks = measure(clone, "psybayes", "notebooks", scratch / "copy")
    yield Row("`psybayes notebooks`", str(notebooks))
    yield Row("`psybayes doctor`", str(measure(clone, "psybayes", "doctor")))


def _lab(clone: Path) -> Timing:
    started = time.perf_counter()
    command = ["env", "BROWSER=true", "make", "lab"]
    with psutil.Popen(
        command, cwd=clone, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as lab:
        next(line for line in lab.stderr if b"is running at" in line)
        seconds = time.perf_counter() - started
        for process in lab.children(recursive=True):
            process.kill()
    return Timing(seconds, 0)
