"""One optimiser on one problem with one seed, and the files that hold such runs."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from .problem import Optimiser, Point, Problem

RECORDED = Path(__file__).parent / "recorded"


@dataclass(frozen=True)
class Run:
    suite: str
    optimiser: str
    problem: str
    seed: int
    regret: dict[int, float]
    """By number of evaluations: how far the best value so far is above the optimum or, with noise, how far
    the recommended point's true value is."""
    seconds: float | None = None
    """Processor time in the optimiser."""


def measure(optimiser: Optimiser, problem: Problem, seed: int) -> tuple[dict[int, float], float | None]:
    """A run's regrets and seconds."""
    values: list[float] = []
    noise = np.random.default_rng([seed, 2])  # every optimiser meets the same sequence of errors

    def f(point: Point) -> float:
        problem.check(point)
        values.append(float(problem.function(point)))
        return values[-1] + problem.noise * noise.standard_normal()

    finish = optimiser(problem, f, seed)
    if not problem.noise:
        reached = {n: min(values[:n]) for n in problem.checkpoints or (problem.budget // 2, problem.budget)}
    elif finish.recommended is None:
        raise ValueError(f"{problem.name} needs an optimiser that recommends a point")
    else:
        reached = {problem.budget: problem.function(finish.recommended)}
    regret = {n: float(f"{max(y - problem.optimum, problem.least_regret):.5g}") for n, y in reached.items()}
    return regret, finish.seconds and float(f"{finish.seconds:.3g}")


def read(path: Path) -> list[Run]:
    runs = []
    for number, line in enumerate(path.read_text().splitlines(), start=1):
        try:
            row = json.loads(line)
            runs.append(Run(**row | {"regret": {int(n): r for n, r in row["regret"].items()}}))
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path}, line {number}, is not a run: {error}") from error
    return runs


def recorded() -> list[Run]:
    """The peers' runs that come with the repository."""
    return [run for path in sorted(RECORDED.glob("*.jsonl")) for run in read(path)]


def append(path: Path, run: Run) -> None:
    with path.open("a") as file:
        file.write(json.dumps(asdict(run), separators=(",", ":")) + "\n")
