"""Compares this toolkit with other optimisers on the same problems, budgets and seeds."""

import argparse
import sys
import warnings
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from . import ours, report, runs
from .peers import PEERS
from .problem import Optimiser
from .ratios import matching
from .rust import Bridge
from .suites import SUITES, Sources, Suite


def _optimisers(suite: Suite, args: argparse.Namespace, bridge: Bridge) -> dict[str, tuple[Optimiser, str]]:
    """The optimisers to run, each with a pattern for its problems."""
    if args.optimiser == "peers":
        return {name: (PEERS[name], pattern) for name, pattern in ({"random": "*"} | suite.peers).items()}
    if args.optimiser != ours.NAME:
        return {args.optimiser: (PEERS[args.optimiser], "*")}
    return {ours.NAME: (ours.Command(args.bo) if suite.through_command else ours.Library(bridge), "*")}


def run(args: argparse.Namespace) -> None:
    warnings.simplefilter("ignore")  # the peers warn at almost every step
    sources = Sources(Bridge(args.bridge), args.tables)
    args.out.parent.mkdir(parents=True, exist_ok=True)
    args.out.open("w" if args.overwrite else "a").close()
    done = {(r.suite, r.optimiser, r.problem, r.seed) for r in runs.read(args.out)}
    for name in SUITES if "all" in args.suites else args.suites:
        suite, made, kept = SUITES[name], 0, 0
        for seed in args.seeds or range(suite.seeds):
            for problem in suite.problems(seed, sources):
                if not any(fnmatch(problem.name, pattern) for pattern in args.problems):
                    continue
                for label, (optimiser, pattern) in _optimisers(suite, args, sources.bridge).items():
                    if (case := (name, label, problem.name, seed)) in done:
                        kept += 1
                    elif fnmatch(problem.name, pattern):
                        runs.append(args.out, runs.Run(*case, *runs.measure(optimiser, problem, seed)))
                        made += 1
        print(f"{name}: {made} new runs, {kept} already in {args.out}", file=sys.stderr)


def compare(args: argparse.Namespace) -> None:
    mine = runs.read(args.file)
    mine = list({id(r): r for pattern in args.problems for r in matching(mine, pattern)}.values())
    if len(names := {r.optimiser for r in mine}) != 1:
        raise ValueError(
            f"{args.file} should hold one optimiser's runs of these problems, but has {len(names)}"
        )
    recorded = runs.recorded()
    others = [
        replace(r, optimiser=path.stem) if r.optimiser in names else r
        for path in args.against
        for r in runs.read(path)
    ]
    comparisons = list(report.comparisons(mine, others if args.against else recorded, recorded))
    print("\n\n".join(report.section(c, args.brief) for c in comparisons))
    if not (args.against or args.brief):
        print(f"\n{report.versions()}")
    if args.figure:
        from .figure import draw  # matplotlib is slow to import

        draw(comparisons, args.figure)


def seeds(text: str) -> range:
    first, _, last = text.partition("-")
    if not (chosen := range(int(first), int(last or first) + 1)):
        raise ValueError(text)
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m comparison", description=__doc__)
    commands = parser.add_subparsers(required=True)
    running = commands.add_parser("run", help="add the runs that a file lacks")
    running.set_defaults(command=run)
    add = running.add_argument
    add("suites", nargs="+", choices=[*SUITES, "all"])
    add("--out", type=Path, required=True, help="a file of JSON lines")
    add("--overwrite", action="store_true", help="empty the file first")
    add("--optimiser", choices=[ours.NAME, "peers", *PEERS], default=ours.NAME, help="default: %(default)s")
    add("--seeds", type=seeds, metavar="FIRST-LAST", help="default: the recorded ones")
    add("--tables", type=Path, help="the folder with lda.csv and svm.csv")
    add("--bridge", type=Path, default="target/release/comparison-bridge", help="default: %(default)s")
    add("--bo", type=Path, default="target/release/bo", help="default: %(default)s")
    reporting = commands.add_parser("report", help="compare a file's runs with others, pair by pair")
    reporting.set_defaults(command=compare)
    add = reporting.add_argument
    add("file", type=Path, help="one optimiser's runs")
    add("against", type=Path, nargs="*", help="other runs; default: the recorded peers")
    add("--brief", action="store_true", help="leave out the single problems")
    add("--figure", type=Path, metavar="SVG", help="draw the ratios too")
    for command in (running, reporting):
        command.add_argument("--problems", nargs="+", default=["*"], metavar="PATTERN", help="such as '*-2d'")
    args = parser.parse_args()
    try:
        args.command(args)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
