"""This toolkit's default strategy, as a library and through `bo run`."""

import json
import os
import select
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .problem import Finish, Function, Parameter, Problem
from .rust import Bridge

NAME = "bo"


@dataclass(frozen=True)
class Library:
    """bo-optimizer's ask and tell."""

    bridge: Bridge

    def __call__(self, problem: Problem, f: Function, seed: int) -> Finish:
        call = self.bridge.call
        parameters = [{"name": f"x{i}", "domain": _domain(p)} for i, p in enumerate(problem.parameters)]
        call(
            "start",
            parameters=parameters,
            seed=seed,
            budget=problem.budget if problem.states_budget else None,
        )
        for _ in range(problem.budget // problem.batch):
            for point in call("ask", count=problem.batch):
                call("tell", point=point, value=f(np.array(point)))
        recommended = np.array(call("recommend")) if problem.noise else None
        return Finish(recommended, call("seconds"))


def _labels(parameter: Parameter) -> list[str]:
    return [f"c{index}" for index in range(int(parameter.high) + 1)]


def _domain(p: Parameter) -> dict[str, object]:
    if p.kind == "choice":
        return {"choice": _labels(p)}
    return {"range": {"low": p.low, "high": p.high, "log": p.log, "step": 1 if p.kind == "integer" else None}}


@dataclass(frozen=True)
class Command:
    """`bo run`. Its job hands the point to this process over a named pipe, so that models load only once."""

    program: Path

    def __call__(self, problem: Problem, f: Function, seed: int) -> Finish:
        job = ["sh", "-c", 'echo "$@" > points && cat results', "sh"]
        job += [f"{{x{i}}}" for i in range(len(problem.parameters))]
        options = f"--space space.toml --data trials.csv --budget {problem.budget} --seed {seed}"
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "space.toml").write_text(_space_file(problem))
            os.mkfifo(folder / "points")
            os.mkfifo(folder / "results")
            with (folder / "log").open("w") as log:
                command = [str(self.program.resolve()), "run", *options.split(), "--", *job]
                child = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
            try:
                _serve(folder, f, lambda: child.poll() is None)
            finally:
                child.terminate()
            if child.returncode:
                raise ChildProcessError(f"bo run failed: {(folder / 'log').read_text()}")
        return Finish()


def _serve(folder: Path, f: Function, is_running: Callable[[], bool]) -> None:
    # Opened for writing too, the pipe neither blocks now nor reaches its end between two jobs.
    with (folder / "points").open("r+b", buffering=0) as points:
        while is_running():
            if select.select([points], [], [], 0.05)[0]:
                point = np.array([float(word.removeprefix(b"c")) for word in points.readline().split()])
                (folder / "results").write_text(f"{f(point)}\n")


def _space_file(problem: Problem) -> str:
    lines = ["[objective]", 'name = "loss"', 'goal = "minimize"']
    for i, p in enumerate(problem.parameters):
        values = (
            {"values": _labels(p)} if p.kind == "choice" else {"low": p.low, "high": p.high, "log": p.log}
        )
        fields = {"name": f"x{i}", "type": p.kind, **values}
        lines += ["[[parameter]]", *(f"{key} = {json.dumps(value)}" for key, value in fields.items())]
    return "\n".join(lines) + "\n"
