"""Tuning scikit-learn's models on its bundled data.

Their optima are unknown, so the cross-validated loss itself stands for the regret. The seed picks the folds.
"""

from collections.abc import Callable
from typing import Any

from sklearn import datasets
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from .problem import Parameter, Point, Problem, choice

BUDGET = 30


def problems(seed: int) -> list[Problem]:
    folds = KFold(3, shuffle=True, random_state=seed)

    def tuning(
        name: str, parameters: list[Parameter], model: Callable[[Point], Any], data: Any, scoring: str
    ) -> Problem:
        def loss(x: Point) -> float:
            score = cross_val_score(model(x), *data, cv=folds, scoring=scoring, error_score="raise").mean()
            return 1 - score if scoring == "accuracy" else -score

        return Problem(name, parameters, loss, 0.0, BUDGET)

    def svr(x: Point) -> Any:
        return make_pipeline(StandardScaler(), SVR(C=x[0], gamma=x[1], epsilon=x[2]))

    def svc(x: Point) -> Any:
        return SVC(C=x[0], gamma=x[1], kernel=("rbf", "poly", "sigmoid")[int(x[2])])

    def boosting(x: Point) -> Any:
        return GradientBoostingClassifier(
            learning_rate=x[0],
            subsample=x[1],
            n_estimators=int(x[2]),
            max_depth=int(x[3]),
            min_samples_leaf=int(x[4]),
            max_features="sqrt",
            random_state=seed,
        )

    def log(low: float, high: float) -> Parameter:
        return Parameter(low, high, log=True)

    images, digits = datasets.load_digits(return_X_y=True)
    trees = [Parameter(5, 50, "integer"), Parameter(1, 6, "integer"), Parameter(1, 60, "integer", log=True)]
    return [
        tuning(
            "svr-diabetes",
            [log(0.1, 1e4), log(1e-4, 1), log(0.01, 100)],
            svr,
            datasets.load_diabetes(return_X_y=True),
            "neg_mean_squared_error",
        ),
        tuning(
            "svc-digits",
            [log(0.01, 1e3), log(1e-6, 0.1), choice(3)],
            svc,
            (images[:700], digits[:700]),
            "accuracy",
        ),
        tuning(
            "boosting-breast-cancer",
            [log(0.01, 1), Parameter(0.3, 1), *trees],
            boosting,
            datasets.load_breast_cancer(return_X_y=True),
            "neg_log_loss",
        ),
    ]
