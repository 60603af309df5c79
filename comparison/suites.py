"""Which problems, seeds and peers make up each comparison."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from .functions import bbob, branches, branin, embedded, hartmann, mixed_bbob, noisy, table
from .problem import Problem
from .rust import Bridge


@dataclass(frozen=True)
class Sources:
    """Where the problems that are not formulas come from."""

    bridge: Bridge
    tables: Path | None


@dataclass(frozen=True)
class Suite:
    description: str
    problems: Callable[[int, Sources], list[Problem]]
    """The problems of one seed."""
    seeds: int = 10
    peers: dict[str, str] = field(default_factory=dict)
    """The recorded peers besides random search, each with a pattern for the problems that it ran."""
    groups: tuple[str, ...] = ()
    """Patterns for problems that the report also averages apart."""
    through_command: bool = False
    """Whether this toolkit runs as `bo run` rather than as a library."""


def _standard(seed: int, _: Sources) -> list[Problem]:
    planar = [bbob(number, 2, seed, 40) for number in (3, 8, 13, 21)]
    return [branin(30), hartmann(6, 60), *planar, *(bbob(number, 5, seed, 60) for number in (1, 7, 10, 17))]


def _bbob(seed: int, _: Sources) -> list[Problem]:
    budgets = {2: 40, 3: 50, 5: 60, 10: 100}
    return [bbob(number, dim, seed, budget) for dim, budget in budgets.items() for number in range(1, 25)]


def _robust(seed: int, sources: Sources) -> list[Problem]:
    problems = [sources.bridge.wildcat(family, seed, 50) for family in ("low", "medium", "high")]
    problems.append(hartmann(6, 60))
    if sources.tables:
        problems += [table(sources.tables / name, 50) for name in ("lda.csv", "svm.csv")]
    elif seed == 0:
        print("Without --tables, lda and svm are left out.", file=sys.stderr)
    return problems


def _noisy(_seed: int, _: Sources) -> list[Problem]:
    return [noisy(p, percent) for p in (branin(30), hartmann(3, 40), hartmann(6, 50)) for percent in (5, 20)]


def _mixed(seed: int, _: Sources) -> list[Problem]:
    return [
        branches(seed, 40),
        mixed_bbob(21, reals=2, integers=1, choices=1, seed=seed, budget=50),
        mixed_bbob(8, reals=2, integers=2, choices=1, seed=seed, budget=50),
        mixed_bbob(1, reals=2, integers=2, choices=2, seed=seed, budget=50),
    ]


def _sklearn(seed: int, _: Sources) -> list[Problem]:
    from . import models  # scikit-learn is slow to import, and only this suite needs it

    return models.problems(seed)


def _batch(seed: int, _: Sources) -> list[Problem]:
    problems = [branin(40), hartmann(6, 64), bbob(8, 2, seed, 40), bbob(17, 5, seed, 64)]
    return [replace(problem, batch=4) for problem in problems]


def _high(seed: int, _: Sources) -> list[Problem]:
    return [bbob(8, 20, seed, 60), bbob(17, 30, seed, 60), embedded(hartmann(6, 80), 50, seed)]


def _long(seed: int, _: Sources) -> list[Problem]:
    multimodal = [bbob(3, 2, seed, 300), bbob(22, 3, seed, 300), bbob(21, 5, seed, 300), hartmann(6, 300)]
    return [
        replace(p, name=f"{p.name}-{label}", states_budget=stated, checkpoints=(100, 200, 300))
        for p in multimodal
        for label, stated in (("stated", True), ("unstated", False))
    ]


_OPTUNA = {"optuna_gp": "*"}

SUITES = {
    "standard": Suite(
        "Ten problems in 2 to 6 dimensions",
        _standard,
        seeds=16,
        peers=dict.fromkeys(("optuna_gp", "botorch", "egobox", "pybads"), "*"),
    ),
    "bbob": Suite(
        "All 24 BBOB functions in 2, 3, 5 and 10 dimensions",
        _bbob,
        peers={"egobox": "*-2d", "pybads": "*-2d"},
        groups=("*-2d", "*-3d", "*-5d", "*-10d"),
    ),
    "robust": Suite("Rugged landscapes and tables of measurements", _robust, seeds=20, peers=_OPTUNA),
    "noisy": Suite(
        "The true value at the recommended point, with noise of 5% and 20% of the function's spread",
        _noisy,
        seeds=20,
        peers=_OPTUNA | {"botorch": "*"},
        groups=("*-noise5", "*-noise20"),
    ),
    "mixed": Suite("Real, integer and choice parameters together", _mixed, seeds=20, peers=_OPTUNA),
    "sklearn": Suite(
        "The cross-validated loss of scikit-learn models, tuned through `bo run`",
        _sklearn,
        peers=_OPTUNA,
        through_command=True,
    ),
    "batch": Suite("Batches of 4", _batch, peers=_OPTUNA),
    "high": Suite("20, 30 and 50 dimensions", _high, peers={"botorch": "*"}),
    "long": Suite(
        "300 evaluations of multimodal problems, with and without a stated budget",
        _long,
        groups=("*-stated", "*-unstated"),
    ),
}
