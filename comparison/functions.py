"""Problems given by a formula or a table, and ways to vary them."""

from dataclasses import replace
from pathlib import Path

import ioh
import numpy as np

from .problem import Parameter, Point, Problem, choice, cube


def bbob(number: int, dim: int, seed: int, budget: int) -> Problem:
    """A BBOB function. Each seed has its own instance: a shift, a rotation and an optimal value."""
    f = ioh.get_problem(number, instance=seed + 1, dimension=dim)
    return Problem(f"bbob-f{number}-{dim}d", cube(-5, 5, dim), lambda x: f(x.tolist()), f.optimum.y, budget)


def branin(budget: int) -> Problem:
    def f(point: Point) -> float:
        x, y = point
        return (
            (y - 5.1 * x**2 / (4 * np.pi**2) + 5 * x / np.pi - 6) ** 2
            + (10 * (1 - 1 / (8 * np.pi)) * np.cos(x))
            + 10
        )

    return Problem("branin", [Parameter(-5, 10), Parameter(0, 15)], f, 5 / (4 * np.pi), budget)


# Per dimension: the sharpness and the centre (times 10,000) of the four wells, and the least value.
HARTMANN = {
    3: (
        [[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]],
        [[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]],
        -3.86277978733266,
    ),
    6: (
        [
            [10, 3, 17, 3.5, 1.7, 8],
            [0.05, 10, 17, 0.1, 8, 14],
            [3, 3.5, 1.7, 10, 17, 8],
            [17, 8, 0.05, 10, 0.1, 14],
        ],
        [
            [1312, 1696, 5569, 124, 8283, 5886],
            [2329, 4135, 8307, 3736, 1004, 9991],
            [2348, 1451, 3522, 2883, 3047, 6650],
            [4047, 8828, 8732, 5743, 1091, 381],
        ],
        -3.32236801141551,
    ),
}


def hartmann(dim: int, budget: int) -> Problem:
    sharpness, centres, optimum = HARTMANN[dim]
    a, p, depths = np.array(sharpness), 1e-4 * np.array(centres), np.array([1, 1.2, 3, 3.2])

    def f(x: Point) -> float:
        return -depths @ np.exp(-(a * (x - p) ** 2).sum(axis=1))

    return Problem(f"hartmann{dim}", cube(0, 1, dim), f, optimum, budget)


def table(path: Path, budget: int) -> Problem:
    """A full grid of three parameters and a result. Each parameter is searched by the rank of its level."""
    rows = np.loadtxt(path, delimiter=",")
    ranks = np.array([np.unique(column, return_inverse=True)[1] for column in rows.T[:3]])
    results = dict(zip(map(tuple, ranks.T), rows[:, 3], strict=True))
    best, second = np.unique(rows[:, 3])[:2]
    parameters = [Parameter(0, int(column.max()), "integer") for column in ranks]
    return Problem(
        path.stem, parameters, lambda x: results[tuple(x)], best, budget, least_regret=(second - best) / 2
    )


def noisy(problem: Problem, percent: int) -> Problem:
    """Adds noise, as a percentage of the function's standard deviation over the space."""
    spread = np.std([problem.function(x) for x in problem.sample(2000, np.random.default_rng(0))])
    return replace(problem, name=f"{problem.name}-noise{percent}", noise=float(spread) * percent / 100)


def embedded(problem: Problem, dim: int, seed: int) -> Problem:
    """Hides a problem on the unit cube among inputs that have no effect."""
    active = np.random.default_rng(seed).permutation(dim)[: len(problem.parameters)]
    return replace(
        problem,
        name=f"{problem.name}-in-{dim}d",
        parameters=cube(0, 1, dim),
        function=lambda x: problem.function(x[active]),
    )


def mixed_bbob(number: int, reals: int, integers: int, choices: int, seed: int, budget: int) -> Problem:
    """A BBOB function with some inputs cut to 11 ordered or 5 shuffled values, one of which is optimal."""
    dim = reals + integers + choices
    problem = bbob(number, dim, seed, budget)
    best = ioh.get_problem(number, instance=seed + 1, dimension=dim).optimum.x
    rng = np.random.default_rng(seed)

    def levels(axis: int, count: int) -> Point:
        step = 10 / count
        return -5 + (best[axis] + 5) % step + step * np.arange(count, dtype=float)

    values = [levels(axis, 11) for axis in range(reals, reals + integers)]
    values += [rng.permutation(levels(axis, 5)) for axis in range(reals + integers, dim)]

    def f(x: Point) -> float:
        discrete = [column[int(index)] for column, index in zip(values, x[reals:], strict=True)]
        return problem.function(np.array([*x[:reals], *discrete]))

    parameters = cube(-5, 5, reals) + [Parameter(0, 10, "integer")] * integers + [choice(5)] * choices
    return replace(problem, name=f"mixed-f{number}-{dim}d", parameters=parameters, function=f)


def branches(seed: int, budget: int) -> Problem:
    """A choice among four bowls in two reals and an integer, each with its own centre and depth."""
    rng = np.random.default_rng([seed, 1])
    centres = np.column_stack([rng.uniform(-4, 4, (4, 2)), rng.integers(-4, 5, 4)])
    floors = rng.permutation([0.0, 2.0, 5.0, 10.0]) + 20

    def f(x: Point) -> float:
        return floors[int(x[3])] + ((x[:3] - centres[int(x[3])]) ** 2).sum()

    return Problem("branches-4d", [*cube(-5, 5, 2), Parameter(-5, 5, "integer"), choice(4)], f, 20, budget)
