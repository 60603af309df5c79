"""Run with `python -m unittest comparison.tests`. BRIDGE names the bridge, if it is not the release build."""

import os
import tempfile
import unittest
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.optimize import differential_evolution

from . import functions, ours, report, runs
from .peers import PEERS
from .problem import Finish, Function, Problem, cube
from .ratios import floored, ratio, regret_at
from .runs import Run, measure
from .rust import Bridge
from .suites import SUITES, Sources

BRIDGE = Bridge(Path(os.environ.get("BRIDGE", "target/release/comparison-bridge")))


def made_up(optimiser: str, regrets: list[float], problem: str = "p") -> list[Run]:
    return [Run("mixed", optimiser, problem, seed, {10: regret}) for seed, regret in enumerate(regrets)]


class Problems(unittest.TestCase):
    def test_a_long_search_ends_at_the_stated_optimum(self) -> None:
        mixed = [functions.branches(0, 0), functions.mixed_bbob(1, 2, 2, 2, seed=0, budget=0)]
        for p in [functions.branin(0), functions.hartmann(3, 0), *mixed]:
            whole = [parameter.kind != "real" for parameter in p.parameters]
            found = differential_evolution(p.function, p.bounds.T, integrality=whole, tol=1e-9, rng=1)
            self.assertAlmostEqual(found.fun, p.optimum, places=6, msg=p.name)

    def test_random_search_repeats_its_recorded_runs(self) -> None:
        """If a problem changes, the peers' recorded runs are void."""
        recorded = {
            (r.suite, r.problem): r for r in runs.recorded() if (r.optimiser, r.seed) == ("random", 1)
        }
        for name, suite in SUITES.items():
            for problem in suite.problems(1, Sources(BRIDGE, None)) if name != "sklearn" else []:
                regret, _ = measure(PEERS["random"], problem, 1)
                expected = recorded[name, problem.name].regret
                np.testing.assert_allclose(
                    [*regret.values()], [*expected.values()], 1e-4, err_msg=problem.name
                )


class Scoring(unittest.TestCase):
    line = Problem("line", cube(1, 9, 1), lambda x: x[0], optimum=1, budget=4)

    @staticmethod
    def descend(_problem: Problem, f: Function, _seed: int) -> Finish:
        for x in (9, 7, 5, 6, 2):
            f(np.array([x]))
        return Finish(recommended=np.array([6.0]))

    def test_evaluations_past_the_budget_do_not_count(self) -> None:
        self.assertEqual(measure(self.descend, self.line, 0)[0], {2: 6, 4: 4})

    def test_with_noise_the_recommended_point_counts(self) -> None:
        self.assertEqual(measure(self.descend, replace(self.line, noise=3), 0)[0], {4: 5})

    def test_a_point_outside_the_space_is_refused(self) -> None:
        with self.assertRaisesRegex(ValueError, "outside"):
            measure(self.descend, replace(self.line, parameters=cube(1, 8, 1)), 0)

    def test_a_file_gives_back_its_runs(self) -> None:
        [run] = made_up("bo", [0.25])
        with tempfile.TemporaryDirectory() as folder:
            runs.append(Path(folder, "runs"), run)
            self.assertEqual(runs.read(Path(folder, "runs")), [run])


class Ratios(unittest.TestCase):
    def test_pairing_cancels_what_the_seeds_share(self) -> None:
        r = ratio(made_up("a", [1, 100, 1e4, 7]), made_up("b", [2, 200, 2e4])[::-1], regret_at(-1))
        assert r
        np.testing.assert_allclose([r.value, r.low, r.high], 0.5)

    def test_the_interval_agrees_with_normal_theory(self) -> None:
        logs = np.random.default_rng(0).normal(size=200)
        r = ratio(made_up("a", np.exp(logs).tolist()), made_up("b", [1] * 200), regret_at(-1))
        assert r
        expected = logs.mean() + np.array([-1.96, 1.96]) * logs.std() / np.sqrt(200)
        np.testing.assert_allclose(np.log([r.low, r.high]), expected, atol=0.01)

    def test_the_floor_follows_random_search(self) -> None:
        raised = floored(made_up("a", [1e-9, 3]), made_up("random", [1, 100]))
        np.testing.assert_allclose([run.regret[10] for run in raised], [1e-3, 3])

    def test_only_lost_problems_are_listed(self) -> None:
        mine = made_up("bo", [1, 1], "won") + made_up("bo", [3, 3], "lost")
        [c] = report.comparisons(mine, made_up("b", [2, 2], "won") + made_up("b", [2, 2], "lost"), [])
        self.assertRegex(report.losses(c), r"lost .* 1\.5 \[1\.5, 1\.5\] .* yes")
        self.assertNotIn("won", report.losses(c))


class Optimisers(unittest.TestCase):
    def test_ours_spends_its_budget_in_batches_and_beats_random_search(self) -> None:
        problem, points = replace(functions.branches(0, 32), batch=4), []

        def f(x: np.ndarray) -> float:
            points.append(x)
            return problem.function(x)

        regret, seconds = measure(ours.Library(BRIDGE), replace(problem, function=f), 0)
        self.assertEqual(len(points), 32)
        self.assertLess(regret[32], measure(PEERS["random"], problem, 0)[0][32])
        self.assertTrue(seconds)

    @unittest.skipUnless(find_spec("botorch"), "BoTorch is not installed")
    def test_the_quick_loss_is_the_one_that_botorch_minimises(self) -> None:
        import torch
        from botorch.models import SingleTaskGP
        from gpytorch.mlls import ExactMarginalLogLikelihood

        from .botorch_loss import closure

        torch.manual_seed(0)
        x = torch.rand(30, 20, dtype=torch.double)
        model = SingleTaskGP(x, (5 * x).sin().sum(dim=1, keepdim=True))
        quick = closure(model)
        for parameter in model.parameters():
            parameter.data += torch.rand_like(parameter)
        loss = -ExactMarginalLogLikelihood(model.likelihood, model)(model(x), model.train_targets)
        expected = loss.detach(), torch.autograd.grad(loss, list(model.parameters()))
        torch.testing.assert_close(quick(), expected)
