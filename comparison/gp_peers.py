"""One regression task for scikit-learn's and GPyTorch's Gaussian processes.

Both standardise the results and fit Matérn 5/2 with one lengthscale per input, a signal variance and a noise
variance. They start from the same values and run SciPy's L-BFGS-B, with exact gradients, to its default
tolerance. Each predicts with variance, and returns the log marginal likelihood in the data's own units.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

START_LENGTHSCALE, START_SIGNAL, START_NOISE = 1.0, 1.0, 0.1


def _inputs(first: int, count: int) -> Array:
    """A Kronecker sequence in five dimensions, which any language repeats exactly."""
    return np.outer(np.arange(first, first + count, dtype=float), np.sqrt([2, 3, 5, 7, 11])) % 1


def data(n: int) -> tuple[Array, Array]:
    """A smooth function of all five inputs, plus errors that are uniform on ±0.1."""
    x, i = _inputs(1, n), np.arange(1, n + 1)
    errors = 0.2 * (i * i * np.sqrt(13) % 1 - 0.5)
    a, b, c, d, e = x.T
    return x, np.sin(6 * a) + np.cos(4 * b) * c + 2 * (d - 0.5) ** 2 + 0.5 * np.sin(3 * e) + errors


def queries() -> Array:
    return _inputs(10_001, 1000)


def scikit_learn(x: Array, y: Array, at: Array) -> float:
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

    matern = Matern([START_LENGTHSCALE] * x.shape[1], nu=2.5)
    kernel = ConstantKernel(START_SIGNAL) * matern + WhiteKernel(START_NOISE)
    model = GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y)
    model.predict(at, return_std=True)
    return model.log_marginal_likelihood_value_ - len(y) * np.log(y.std())


def gpytorch_exact(x: Array, y: Array, at: Array) -> float:
    import gpytorch
    import torch
    from botorch.optim.fit import fit_gpytorch_mll_scipy
    from gpytorch.constraints import Positive
    from gpytorch.kernels import MaternKernel, ScaleKernel

    def logarithmic() -> Positive:
        # As in scikit-learn. The default, softplus, needs more iterations to reach large values.
        return Positive(transform=torch.exp, inv_transform=torch.log)

    class Model(gpytorch.models.ExactGP):  # type: ignore[misc]
        def forward(self, points: Any) -> Any:
            return gpytorch.distributions.MultivariateNormal(
                points.new_zeros(len(points)), self.kernel(points)
            )

    likelihood = gpytorch.likelihoods.GaussianLikelihood(noise_constraint=logarithmic())
    model = Model(torch.tensor(x), torch.tensor((y - y.mean()) / y.std()), likelihood)
    matern = MaternKernel(2.5, ard_num_dims=x.shape[1], lengthscale_constraint=logarithmic())
    model.kernel = ScaleKernel(matern, outputscale_constraint=logarithmic())
    model.double()
    matern.lengthscale, model.kernel.outputscale, likelihood.noise = (
        START_LENGTHSCALE,
        START_SIGNAL,
        START_NOISE,
    )
    marginal = gpytorch.mlls.ExactMarginalLogLikelihood(likelihood, model)

    def loss_and_gradients() -> Any:
        loss = -marginal(model(*model.train_inputs), model.train_targets)
        return loss.detach(), torch.autograd.grad(loss, list(marginal.parameters()))

    # Above 800 points GPyTorch's default only estimates the likelihood, too roughly for a line search.
    with gpytorch.settings.max_cholesky_size(len(y) + len(at)):
        result = fit_gpytorch_mll_scipy(marginal, closure=loss_and_gradients)
        with torch.no_grad(), gpytorch.settings.fast_pred_var():
            prediction = model.eval()(torch.tensor(at))
            _ = prediction.mean, prediction.variance
    return -len(y) * (result.fval + np.log(y.std()))
