"""Paired comparisons of two optimisers' runs in one suite."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from statistics import geometric_mean

import numpy as np

from .runs import Run

FLOOR = 1e-4
"""Regret counts down to this share of random search's, so that a few very exact runs cannot carry a mean."""
RESAMPLES = 10_000

Measure = Callable[[Run], float | None]


@dataclass(frozen=True)
class Ratio:
    """A geometric mean of ratios, with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        style = ".3f" if 0.9 < self.value < 1.1 else ".3g"  # near 1, the side that a bound is on matters
        interval = f" [{self.low:{style}}, {self.high:{style}}]" if np.isfinite(self.high) else ""
        return f"{self.value:{style}}{interval}"


def regret_at(checkpoint: int) -> Measure:
    """The regret at a run's first, second, ... checkpoint; -1 is its last."""
    return lambda run: list(run.regret.values())[checkpoint]


def grouped(runs: Iterable[Run], key: Callable[[Run], str]) -> dict[str, list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[key(run)].append(run)
    return dict(groups)


def matching(runs: Iterable[Run], pattern: str) -> list[Run]:
    return [run for run in runs if fnmatch(run.problem, pattern)]


def floored(runs: Iterable[Run], random: Iterable[Run]) -> list[Run]:
    """Raises each regret to its problem's floor, which random search's final regrets set."""
    floors = {
        problem: FLOOR * geometric_mean(run.regret[max(run.regret)] for run in group)
        for problem, group in grouped(random, lambda run: run.problem).items()
    }
    return [
        replace(run, regret={n: max(r, floors.get(run.problem, 0)) for n, r in run.regret.items()})
        for run in runs
    ]


def ratio(ours: Iterable[Run], theirs: Iterable[Run], measure: Measure) -> Ratio | None:
    """Ours over theirs, on the problems and seeds that both ran.

    The bootstrap draws whole seeds, because the runs of one seed share their random numbers across problems.
    """
    partners = {(run.problem, run.seed): measure(run) for run in theirs}
    logs = defaultdict(list)
    for run in ours:
        if (mine := measure(run)) and (other := partners.get((run.problem, run.seed))):
            logs[run.seed].append(np.log(mine / other))
    if not logs:
        return None
    sums, counts = np.array([(sum(logs[seed]), len(logs[seed])) for seed in sorted(logs)]).T
    value = float(np.exp(sums.sum() / counts.sum()))
    if len(logs) == 1:
        return Ratio(value, 0, np.inf)
    draws = np.random.default_rng(0).integers(len(logs), size=(RESAMPLES, len(logs)))
    low, high = np.exp(np.quantile(sums[draws].sum(axis=1) / counts[draws].sum(axis=1), [0.025, 0.975]))
    return Ratio(value, float(low), float(high))
