"""Markdown tables of one optimiser's runs against others'."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from .ratios import floored, grouped, matching, ratio, regret_at
from .runs import RECORDED, Run
from .suites import SUITES

LABELS = {
    "random": "random search",
    "optuna_gp": "Optuna GP",
    "botorch": "BoTorch",
    "egobox": "egobox",
    "pybads": "PyBADS",
}


@dataclass(frozen=True)
class Comparison:
    """One suite's runs, with floored regrets. Each rival keeps only the runs that pair with one of ours."""

    suite: str
    ours: list[Run]
    rivals: dict[str, list[Run]]

    @property
    def checkpoints(self) -> list[str]:
        counts = list(self.ours[0].regret)
        return ["half budget", "full budget"][-len(counts) :] if len(counts) <= 2 else list(map(str, counts))


def comparisons(ours: list[Run], others: list[Run], recorded: list[Run]) -> Iterator[Comparison]:
    for suite, mine in grouped(ours, lambda run: run.suite).items():
        random = [run for run in recorded if (run.suite, run.optimiser) == (suite, "random")]
        cases = {(suite, run.problem, run.seed) for run in mine}
        paired = [run for run in others if (run.suite, run.problem, run.seed) in cases]
        rivals = grouped(floored(paired, random), lambda run: LABELS.get(run.optimiser, run.optimiser))
        yield Comparison(suite, floored(mine, random), rivals)


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Padded, so that it reads well in a terminal too."""
    cells = [["" if cell is None else str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)


def _mean(runs: list[Run], checkpoint: int) -> str | None:
    return f"{geometric_mean(list(run.regret.values())[checkpoint] for run in runs):.4g}" if runs else None


def summary(c: Comparison) -> str:
    """Ratios over all problems, and over each of the suite's groups."""
    rows: list[list[object]] = []
    for pattern in ("*", *SUITES[c.suite].groups):
        if ours := matching(c.ours, pattern):
            for i, checkpoint in enumerate(c.checkpoints):
                ratios = [ratio(ours, theirs, regret_at(i)) for theirs in c.rivals.values()]
                rows.append([f"{pattern.lstrip('*-') or 'all'}, {checkpoint}", _mean(ours, i), *ratios])
    times = [ratio(c.ours, theirs, lambda run: run.seconds) for theirs in c.rivals.values()]
    if seconds := [run.seconds for run in c.ours if run.seconds]:
        rows.append(["seconds per run", f"{geometric_mean(seconds):.3g}", *times])
    rows.append(["runs", len(c.ours), *map(len, c.rivals.values())])
    return _table(["", "ours", *(f"ours / {name}" for name in c.rivals)], rows)


def details(c: Comparison) -> str:
    """Per problem: our regret at each checkpoint, and each rival's at the last one."""
    header = ["problem", "budget", *(f"ours, {checkpoint}" for checkpoint in c.checkpoints)]
    header += [title for name in c.rivals for title in (name, f"ours / {name}")]
    rows = []
    for problem, ours in grouped(c.ours, lambda run: run.problem).items():
        row: list[object] = [
            problem,
            max(ours[0].regret),
            *(_mean(ours, i) for i in range(len(c.checkpoints))),
        ]
        for theirs in c.rivals.values():
            row += [_mean(matching(theirs, problem), -1), ratio(ours, theirs, regret_at(-1))]
        rows.append(row)
    return _table(header, rows)


def losses(c: Comparison) -> str:
    """Every problem, rival and checkpoint at which our mean regret is the higher."""
    rows = [
        [problem, name, checkpoint, r, "yes" if r.low > 1 else "no"]
        for problem, ours in grouped(c.ours, lambda run: run.problem).items()
        for name, theirs in c.rivals.items()
        for i, checkpoint in enumerate(c.checkpoints)
        if (r := ratio(ours, theirs, regret_at(i))) and r.value > 1
    ]
    if not rows:
        return "We lose on no problem."
    return "We lose on:\n\n" + _table(["problem", "to", "at", "ours / theirs", "interval above 1"], rows)


def section(c: Comparison, brief: bool) -> str:
    problems, seeds = len({run.problem for run in c.ours}), len({run.seed for run in c.ours})
    parts = [
        f"## {c.suite}",
        f"{SUITES[c.suite].description}. Problems: {problems}. Seeds: {seeds}.",
        summary(c),
    ]
    if not brief:
        parts += [details(c), losses(c) if c.rivals else "No other run has these problems and seeds."]
    return "\n\n".join(parts)


def versions() -> str:
    """The pinned versions, with which the peers were recorded."""
    pins = (RECORDED.parent / "requirements.txt").read_text().splitlines()
    return "The peers were recorded with " + ", ".join(p.replace("==", " ") for p in pins if "==" in p) + "."
