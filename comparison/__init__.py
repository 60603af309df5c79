"""Compares this toolkit with other optimisers on the same problems, budgets and seeds."""

import os

# Thread pools read these when they load, so they are set before any module imports numpy.
for pool in ("OMP", "OPENBLAS", "MKL", "RAYON"):
    os.environ[f"{pool}_NUM_THREADS"] = "1"
