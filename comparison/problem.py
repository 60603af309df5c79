"""What an optimiser is asked to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Point = NDArray[np.float64]
Function = Callable[[Point], float]


@dataclass(frozen=True)
class Parameter:
    """One input. A choice is an index from `low` = 0 to `high`, in no meaningful order."""

    low: float
    high: float
    kind: Literal["real", "integer", "choice"] = "real"
    log: bool = False


def choice(count: int) -> Parameter:
    return Parameter(0, count - 1, "choice")


def cube(low: float, high: float, dim: int) -> list[Parameter]:
    return [Parameter(low, high)] * dim


@dataclass(frozen=True)
class Problem:
    """A function to minimise, and the conditions under which it is searched."""

    name: str
    parameters: Sequence[Parameter]
    function: Function
    optimum: float
    budget: int
    noise: float = 0.0
    """The standard deviation of the normal noise on each result."""
    batch: int = 1
    """How many points are chosen before any of their results is known."""
    states_budget: bool = True
    """Whether the optimiser is told its budget."""
    least_regret: float = 1e-12
    """What finding the optimum counts as, since regrets are averaged as logarithms."""
    checkpoints: tuple[int, ...] = ()
    """The evaluation counts at which regret is recorded; by default half and all of the budget."""

    @property
    def bounds(self) -> NDArray[np.float64]:
        """A row of lower bounds above a row of upper bounds."""
        return np.array([(p.low, p.high) for p in self.parameters], dtype=float).T

    def sample(self, count: int, rng: np.random.Generator) -> NDArray[np.float64]:
        """Random points, uniform on each parameter's own scale."""
        points = rng.random((count, len(self.parameters)))
        for column, p in zip(points.T, self.parameters, strict=True):
            margin = 0.0 if p.kind == "real" else 0.5
            low, high = p.low - margin, p.high + margin
            values = low * (high / low) ** column if p.log else low + (high - low) * column
            column[:] = values if p.kind == "real" else values.round()
        return points

    def check(self, point: Point) -> None:
        """Refuses a point outside the space, which could score better than the optimum."""
        for x, p in zip(point, self.parameters, strict=True):
            if not p.low - 1e-9 <= x <= p.high + 1e-9 or (p.kind != "real" and x != round(x)):
                raise ValueError(f"{self.name}: {point} is outside the space")


@dataclass(frozen=True)
class Finish:
    """What an optimiser says at the end of a run."""

    recommended: Point | None = None
    seconds: float | None = None
    """Its own processor time, if it can tell."""


Optimiser = Callable[[Problem, Function, int], Finish]
"""Spends a problem's budget on a function, given a seed."""
