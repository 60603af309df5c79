"""Times the peers on one core, in processor seconds. Prints one JSON line per figure."""

import argparse
import json
import time
import warnings
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np

from .peers import PEERS
from .problem import Point, Problem, cube

GRID = 100
"""Sets are drawn from a square grid with this many cells a side."""
SET_SIZES = (10, 40, 100)


def _say(case: str, seconds: float, **more: float) -> None:
    print(json.dumps({"case": case, "seconds": float(f"{seconds:.3g}"), **more}), flush=True)


def _seconds(work: Callable[[], object], repeats: int = 1) -> float:
    start = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - start) / repeats


def whole_run(peer: str) -> None:
    """110 evaluations of 2-D Rastrigin: the median of three seeds, scaled up if the peer stops early."""

    def run(budget: int, seed: int) -> float:
        values: list[float] = []

        def rastrigin(x: Point) -> float:
            values.append(float((x**2 + 10 - 10 * np.cos(2 * np.pi * x)).sum()))
            return values[-1]

        problem = Problem("rastrigin", cube(-5.12, 5.12, 2), rastrigin, 0, budget)
        return _seconds(lambda: PEERS[peer](problem, rastrigin, seed)) * budget / len(values)

    run(14, 0)  # pays for the imports
    _say(f"{peer}, 110 evaluations", median(run(110, seed) for seed in range(3)))


def ranking() -> None:
    """Draws 10,000 sets of cells, and ranks them by the log determinant of their RBF kernel matrix."""
    rng = np.random.default_rng(0)

    def scores(k: int) -> Point:
        cells = np.stack(
            [rng.choice(GRID**2, k, replace=False) for _ in range(100)]
        )  # a batch fits the cache
        rows, columns = np.divmod(cells.astype(float), GRID)
        squared = (rows[:, :, None] - rows[:, None]) ** 2 + (columns[:, :, None] - columns[:, None]) ** 2
        return np.linalg.slogdet(np.exp(-1e-3 * squared)).logabsdet

    def rank(k: int) -> None:
        np.concatenate([scores(k) for _ in range(100)]).argsort()

    for k in SET_SIZES:
        _say(f"numpy, draw and rank 10,000 sets, k = {k}", _seconds(partial(rank, k)))


def kdpp() -> None:
    """Constructs a k-DPP on every second cell of the grid, and samples from it."""
    from dppy.finite_dpps import FiniteDPP
    from scipy.spatial.distance import cdist

    points = [(row, column) for row in range(0, GRID, 2) for column in range(0, GRID, 2)]
    start = time.process_time()
    whole = FiniteDPP("likelihood", L=np.exp(-1e-2 * cdist(points, points, "sqeuclidean")))
    whole.sample_exact_k_dpp(size=SET_SIZES[0])  # DPPy decomposes the kernel at the first sample
    _say("DPPy, construct, 50 x 50 grid", time.process_time() - start)
    for k in SET_SIZES:
        dpp = FiniteDPP("likelihood", L_eig_dec=(whole.L_eig_vals, whole.eig_vecs))
        sample = partial(dpp.sample_exact_k_dpp, size=k)
        sample()  # the first sample also tabulates the symmetric polynomials for this k
        _say(f"DPPy, one sample, k = {k}", _seconds(sample, repeats=20))


def gp(library: str, sizes: list[int]) -> None:
    """A fit and 1,000 predictions with variance. Small sizes take the best of three runs."""
    from . import gp_peers

    fit = {"sklearn": gp_peers.scikit_learn, "gpytorch": gp_peers.gpytorch_exact}[library]

    def run(n: int) -> tuple[float, float]:
        (x, y), queries = gp_peers.data(n), gp_peers.queries()
        start = time.process_time()
        likelihood = fit(x, y, queries)
        return time.process_time() - start, likelihood

    run(20)  # pays for the imports
    for n in sizes:
        seconds, likelihood = min(run(n) for _ in range(3 if n <= 500 else 1))
        _say(f"{library}, fit and predict, n = {n}", seconds, log_likelihood=round(likelihood, 3))


def main() -> None:
    cases: dict[str, Callable[[], None]] = {
        **{peer: partial(whole_run, peer) for peer in ("egobox", "optuna_gp", "botorch")},
        "ranking": ranking,
        "kdpp": kdpp,
        "sklearn": lambda: gp("sklearn", args.sizes),
        "gpytorch": lambda: gp("gpytorch", args.sizes),
    }
    parser = argparse.ArgumentParser(prog="python -m comparison.speed", description=__doc__)
    parser.add_argument("cases", nargs="+", choices=[*cases, "all"])
    parser.add_argument(
        "--sizes", type=int, nargs="+", default=[100, 500, 2000], help="points in a GP's data"
    )
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    for case in cases if "all" in args.cases else args.cases:
        cases[case]()


if __name__ == "__main__":
    main()
