"""The Python end of `bridge/`, which serves the toolkit's optimiser and wildcat wells."""

import atexit
import json
import subprocess
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from .problem import Problem, cube


class Bridge:
    """A child process that starts at the first request, and ends when this process does."""

    def __init__(self, program: Path) -> None:
        self.program = program

    @cached_property
    def _pipes(self) -> tuple[IO[str], IO[str]]:
        child = subprocess.Popen([self.program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        atexit.register(child.communicate)  # closes its input, and waits for it
        assert child.stdin and child.stdout
        return child.stdin, child.stdout

    def call(self, request: str, **fields: object) -> Any:
        requests, replies = self._pipes
        print(json.dumps({"request": request, **fields}), file=requests, flush=True)
        if not (reply := replies.readline()):
            raise ChildProcessError(f"{self.program} stopped at the request `{request}`")
        return json.loads(reply)

    def wildcat(self, family: str, seed: int, budget: int) -> Problem:
        """A 2-D wildcat wells landscape, upside down, with its peak at -100."""
        name = f"wildcat-{family}-2d"
        index = self.call("function", name=name, seed=seed)
        return Problem(
            name,
            cube(0, 100, 2),
            lambda x: self.call("gap", index=index, point=x.tolist()) - 100,
            -100,
            budget,
        )
