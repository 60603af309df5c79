"""Conditional spaces and fixed settings, through `bo suggest`. Run `python -m comparison.spaces --help`."""

import argparse
import csv
import io
import json
import random
import statistics
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

Row = dict[str, str]
Section = dict[str, Any]


def suggest(
    bo: Path, parameters: list[Section], rows: list[Row], seed: int, budget: int, options: Sequence[str] = ()
) -> list[Row]:
    """The next rows of a campaign that minimises `loss`."""

    def spelt(value: Any) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {spelt(inner)}" for key, inner in value.items()) + "}"
        return json.dumps(value)

    with tempfile.TemporaryDirectory() as name:
        sections = ", ".join(map(spelt, parameters))
        Path(name, "space.toml").write_text(
            f'objective = {{name = "loss", goal = "minimize"}}\nparameter = [{sections}]'
        )
        with Path(name, "results.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, [*(parameter["name"] for parameter in parameters), "loss"])
            writer.writeheader()
            writer.writerows(rows)
        command = [str(bo.resolve()), "suggest", f"--seed={seed}", f"--budget={budget}", *options]
        printed = subprocess.run(command, cwd=name, check=True, capture_output=True, text=True).stdout
    return list(csv.DictReader(io.StringIO(printed)))


def choice(name: str, values: Sequence[str], **when: list[str]) -> Section:
    return {"name": name, "type": "choice", "values": list(values)} | ({"when": when} if when else {})


def number(name: str, low: float, high: float, **when: list[str]) -> Section:
    kind = "integer" if isinstance(low, int) else "real"
    return {"name": name, "type": kind, "low": low, "high": high, "log": True, "when": when}


PIPELINE = [
    choice("scaler", ["none", "standard"]),
    choice("reduce", ["none", "pca"]),
    number("components", 2, 40, reduce=["pca"]),
    choice("model", ["svm", "neighbours", "tree"]),
    number("c", 0.01, 1000.0, model=["svm"]),
    choice("kernel", ["linear", "rbf", "poly"], model=["svm"]),
    number("gamma", 1e-5, 1.0, kernel=["rbf", "poly"]),
    number("degree", 2, 5, kernel=["poly"]),
    number("k", 1, 40, model=["neighbours"]),
    choice("weights", ["uniform", "distance"], model=["neighbours"]),
    number("depth", 2, 20, model=["tree"]),
]
TRIALS = 40


def pipeline_loss(seed: int) -> Callable[[Row], float]:
    """The cross-validated error on 450 of scikit-learn's digits. The seed picks those, and the folds."""
    from sklearn import datasets, decomposition, model_selection, neighbors, preprocessing, svm, tree, utils
    from sklearn.pipeline import make_pipeline

    images, digits = utils.shuffle(*datasets.load_digits(return_X_y=True), random_state=seed, n_samples=450)

    def loss(x: Row) -> float:
        steps = [preprocessing.StandardScaler()] if x["scaler"] == "standard" else []
        if x["reduce"] == "pca":
            steps.append(decomposition.PCA(int(x["components"]), random_state=0))
        if x["model"] == "svm":
            shape = {"gamma": float(x.get("gamma") or 1), "degree": int(x.get("degree") or 3)}
            steps.append(svm.SVC(C=float(x["c"]), kernel=x["kernel"], max_iter=20_000, **shape))
        elif x["model"] == "neighbours":
            steps.append(neighbors.KNeighborsClassifier(int(x["k"]), weights=x["weights"]))
        else:
            steps.append(tree.DecisionTreeClassifier(max_depth=int(x["depth"]), random_state=0))
        return float(1 - model_selection.cross_val_score(make_pipeline(*steps), images, digits, cv=3).mean())

    return loss


def tune_with_optuna(sampler: str, loss: Callable[[Row], float], seed: int) -> list[Row]:
    """Define-by-run, which is how Optuna's manual states conditions."""
    import optuna

    rows: list[Row] = []

    def objective(trial: Any) -> float:
        x: Row = {}
        for p in PIPELINE:
            if all(x.get(parent) in values for parent, values in p.get("when", {}).items()):
                if p["type"] == "choice":
                    x[p["name"]] = trial.suggest_categorical(p["name"], p["values"])
                else:
                    draw = trial.suggest_int if p["type"] == "integer" else trial.suggest_float
                    x[p["name"]] = str(draw(p["name"], p["low"], p["high"], log=True))
        rows.append(x | {"loss": str(loss(x))})
        return float(rows[-1]["loss"])

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    optuna.create_study(sampler=getattr(optuna.samplers, sampler)(seed=seed)).optimize(objective, TRIALS)
    return rows


def tune(bo: Path, optimiser: str, seed: int) -> tuple[float, float, int]:
    """The least error in per cent after half of the trials and after all, and how many were repeats."""
    warnings.simplefilter("ignore")
    loss = pipeline_loss(seed)
    rows = [] if optimiser == "bo" else tune_with_optuna(optimiser, loss, seed)
    while len(rows) < TRIALS:
        rows += [x | {"loss": str(loss(x))} for x in suggest(bo, PIPELINE, rows, seed, TRIALS)]
    errors = [100 * float(row["loss"]) for row in rows]
    settings = {tuple(row.get(p["name"]) for p in PIPELINE) for row in rows}
    return min(errors[: TRIALS // 2]), min(errors), TRIALS - len(settings)


def transfer(bo: Path, table: Path, earlier_rows: int, seed: int) -> list[float]:
    """The best yield on a new substrate after each of four plates, as a percentage of its highest."""
    plate, substrate = 5, "aryl_halide"
    with table.open() as file:
        measured = list(csv.DictReader(file))
    names = [name for name in measured[0] if name != "yield"]
    yields = {tuple(row[name] for name in names): float(row["yield"]) for row in measured}
    values = {name: sorted({row[name] for row in measured}) for name in names}
    # Among equals the first listed value is tried first, so no order may be the same for all seeds.
    order = random.Random(seed)
    parameters = [choice(name, order.sample(values[name], len(values[name]))) for name in names]
    *others, new = order.sample(values[substrate], len(values[substrate]))
    rows: list[Row] = []
    for value, count in [*((other, earlier_rows) for other in others), (new, 4 * plate)]:
        budget = len(rows) + count
        while len(rows) < budget:
            batch = suggest(
                bo, parameters, rows, seed, budget, [f"--count={plate}", f"--fix={substrate}={value}"]
            )
            rows += [x | {"loss": str(-yields[tuple(x[name] for name in names)])} for x in batch]
    highest = max(found for key, found in yields.items() if key[names.index(substrate)] == new)
    found = [-100 * float(row["loss"]) / highest for row in rows[-4 * plate :]]
    return [max(found[:count]) for count in range(plate, 5 * plate, plate)]


def summary(name: str, run: Callable[[int], Sequence[float]], seeds: int) -> None:
    """Prints each figure's mean over the seeds, with its standard error."""
    with ProcessPoolExecutor() as pool:
        columns = list(zip(*pool.map(run, range(seeds)), strict=True))
    cells = (f"{statistics.mean(c):.2f} ± {statistics.stdev(c) / seeds**0.5:.2f}" for c in columns)
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bo", type=Path, default=Path("target/release/bo"))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("tables", type=Path, nargs="*", help="amination tables; with none, tune the pipeline")
    arguments = parser.parse_args()
    for table in arguments.tables:
        for earlier_rows in (0, 30):
            run = partial(transfer, arguments.bo, table, earlier_rows)
            summary(f"{table.stem}, {earlier_rows} rows on each other substrate", run, arguments.seeds)
    for optimiser in () if arguments.tables else ("bo", "TPESampler", "GPSampler"):
        summary(optimiser, partial(tune, arguments.bo, optimiser), arguments.seeds)


if __name__ == "__main__":
    main()
