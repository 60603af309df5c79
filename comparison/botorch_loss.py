"""The loss that BoTorch minimises to fit its default model, computed without GPyTorch's overhead.

In 20 dimensions or more, a fit takes hundreds of iterations and a run takes minutes. With this closure
BoTorch's own optimiser minimises the same function several times as fast. A test checks that it is the same.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist


def closure(model: Any) -> Callable[[], tuple[torch.Tensor, tuple[torch.Tensor, ...]]]:
    """The negative log posterior per point of a `SingleTaskGP`, and its gradient for each parameter."""
    x, y = model.train_inputs[0].numpy(), model.train_targets.numpy()
    parameters = [parameter.detach().numpy() for parameter in model.parameters()]  # views, kept up to date
    priors = [(float(prior.loc), float(prior.scale)) for _, _, prior, *_ in model.named_priors()]
    identity = np.eye(len(y))

    def loss_and_gradients() -> tuple[torch.Tensor, tuple[torch.Tensor, ...]]:
        noise, mean, lengthscales = parameters
        z = x / lengthscales
        kernel = np.exp(-cdist(z, z, "sqeuclidean") / 2)
        factor = cho_factor(kernel + noise * identity)
        inverse = cho_solve(factor, identity)
        weights = inverse @ (y - mean)
        loss = (y - mean) @ weights / 2 + np.log(factor[0].diagonal()).sum() + len(y) * np.log(2 * np.pi) / 2
        by_covariance = (inverse - np.outer(weights, weights)) / 2
        m = by_covariance * kernel
        by_noise = np.trace(by_covariance)
        by_lengthscales = 2 * (m.sum(axis=0) @ z**2 - (z * (m @ z)).sum(axis=0)) / lengthscales
        gradients = []
        for value, gradient, (centre, width) in zip(
            (noise, lengthscales), (by_noise, by_lengthscales), priors, strict=True
        ):
            score = (np.log(value) - centre) / width  # both priors are log-normal
            loss += (score**2 / 2 + np.log(value * width * np.sqrt(2 * np.pi))).sum()
            gradients.append(gradient + (score / width + 1) / value)
        gradients.insert(1, -weights.sum())
        return torch.tensor(loss / len(y)), tuple(torch.tensor(g / len(y)) for g in gradients)

    return loss_and_gradients
