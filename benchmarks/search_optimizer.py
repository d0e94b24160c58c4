"""BFGS with a backtracking line search."""

from collections.abc import Callable

import numpy as np

from corpusmap_pipeline.search.store.arrays import Array

LONGEST_STEP = 1  # for any one weight; a longer one may overflow the odds


def minimize(
    objective: Callable[[Array], tuple[float, Array]], x: Array, scales: Array, rounds: int
) -> Array:
    """`objective` gives a value and its gradient; `scales` is the first inverse Hessian."""
    inverse = np.diag(scales)
    value, gradient = objective(x)
    for _ in range(rounds):
        step = -inverse @ gradient
        step /= max(1, abs(step).max() / LONGEST_STEP)
        while (tried := objective(x + step))[0] > value and abs(step).max() > 1e-3:
            step /= 3
        if (curve := step @ (change := tried[1] - gradient)) > 0:
            turn = np.eye(len(x)) - np.outer(step, change) / curve
            inverse = turn @ inverse @ turn.T + np.outer(step, step) / curve
        x, (value, gradient) = x + step, tried
        if abs(step).max() < 0.005:
            break
    return x
