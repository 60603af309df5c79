"""The other optimisers, at their defaults. Each imports its library only when it runs."""

import time
from collections.abc import Callable

import numpy as np

from .problem import Finish, Function, Optimiser, Point, Problem


def _box(problem: Problem, peer: str) -> Point:
    """The bounds, for a peer that is only set up to try one point of a plain box at a time."""
    if problem.batch > 1 or any(p.kind != "real" or p.log for p in problem.parameters):
        raise ValueError(f"{problem.name}: {peer} is only set up for single points in a box of reals")
    return problem.bounds


def random(problem: Problem, f: Function, seed: int) -> Point:
    return min(problem.sample(problem.budget, np.random.default_rng(seed)), key=f)


def optuna_gp(problem: Problem, f: Function, seed: int) -> Point:
    """Optuna's GP sampler, which recommends its best trial."""
    import optuna

    def suggest(trial: optuna.trial.BaseTrial) -> Point:
        point: list[float] = []
        for i, p in enumerate(problem.parameters):
            if p.kind == "real":
                point.append(trial.suggest_float(f"x{i}", p.low, p.high, log=p.log))
            elif p.kind == "integer":
                point.append(trial.suggest_int(f"x{i}", int(p.low), int(p.high), log=p.log))
            else:
                point.append(trial.suggest_categorical(f"x{i}", range(int(p.high) + 1)))
        return np.array(point, dtype=float)

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.GPSampler(seed=seed))
    for _ in range(problem.budget // problem.batch):
        # Each trial gets its values before the next is asked for, so that the sampler sees them as running.
        batch = [(trial := study.ask(), suggest(trial)) for _ in range(problem.batch)]
        for trial, point in batch:
            study.tell(trial, f(point))
    return suggest(study.best_trial)


def botorch(problem: Problem, f: Function, seed: int) -> Point:
    """SingleTaskGP and LogEI, recommending the tried point with the best posterior mean.

    BoTorch has no default design. This one has 2d Sobol points, but at least 5 and at most 20.
    """
    import torch
    from botorch.acquisition import LogExpectedImprovement
    from botorch.fit import fit_gpytorch_mll
    from botorch.models import SingleTaskGP
    from botorch.optim import optimize_acqf
    from gpytorch.mlls import ExactMarginalLogLikelihood

    from .botorch_loss import closure

    (low, high), dim = _box(problem, "botorch"), len(problem.parameters)
    unit_cube = torch.stack([torch.zeros(dim), torch.ones(dim)]).double()
    torch.manual_seed(seed)
    sobol = torch.quasirandom.SobolEngine(dim, scramble=True, seed=seed)
    tried = sobol.draw(min(max(5, 2 * dim), 20), dtype=torch.double)
    gains: list[list[float]] = []
    while True:
        points = low + tried.numpy() * (high - low)
        gains += [[-f(point)] for point in points[len(gains) :]]
        targets = torch.tensor(gains, dtype=torch.double)
        model = SingleTaskGP(tried, targets)
        loss = closure(model) if dim >= 20 else None
        fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model), closure=loss)
        if len(tried) >= problem.budget:
            return points[int(model.posterior(tried).mean.argmax())]
        acquisition = LogExpectedImprovement(model, targets.max())
        proposal, _ = optimize_acqf(acquisition, unit_cube, q=1, num_restarts=10, raw_samples=512)
        tried = torch.cat([tried, proposal])


def egobox(problem: Problem, f: Function, seed: int) -> None:
    """Egor, which may stop before the budget is spent."""
    from egobox import Egor

    design = max(5, len(problem.parameters) + 1)
    egor = Egor(_box(problem, "egobox").T.copy(), seed=seed)
    egor.minimize(lambda points: np.array([[f(x)] for x in points]), max_iters=problem.budget - design)


def pybads(problem: Problem, f: Function, seed: int) -> None:
    """PyBADS, from a random start. It needs a plausible box, and gets the middle 80% of each range."""
    from pybads import BADS

    low, high = _box(problem, "pybads")
    plausible = low + 0.1 * (high - low), high - 0.1 * (high - low)
    np.random.seed(seed)
    start = np.random.uniform(*plausible)
    options = {
        "max_fun_evals": problem.budget,
        "uncertainty_handling": False,
        "random_seed": seed,
        "display": "off",
    }
    BADS(lambda x: f(np.ravel(x)), start, low, high, *plausible, options=options).optimize()


def _timed(peer: Callable[[Problem, Function, int], Point | None]) -> Optimiser:
    """Counts the processor time that a peer spends outside the objective."""

    def optimiser(problem: Problem, f: Function, seed: int) -> Finish:
        evaluating = 0.0

        def timed_f(point: Point) -> float:
            nonlocal evaluating
            start = time.process_time()
            value = f(point)
            evaluating += time.process_time() - start
            return value

        start = time.process_time()
        recommended = peer(problem, timed_f, seed)
        return Finish(recommended, time.process_time() - start - evaluating)

    return optimiser


PEERS = {peer.__name__: _timed(peer) for peer in (random, optuna_gp, botorch, egobox, pybads)}
