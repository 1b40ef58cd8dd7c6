"""Linear models, fitted with SciPy's L-BFGS-B.

Each is fitted twice: on the many tasks from history, and then on the few real ones, held near the first result.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from measured import Choice
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

Numbers = NDArray[np.float64]
# From a score for each row: the loss, and its slope by each score.
Loss = Callable[[Numbers], tuple[float, Numbers]]

STEPS = 80
# Keeps a rare input from being scaled up until the penalty no longer holds it.
SPREAD_MIN = 0.05
TINY = 1e-12


@dataclass
class Columns:
    """The inputs that a model may use."""

    numbers: list[int]
    directions: list[int]
    spreads: Numbers


def columns_for(rows: NDArray[np.float32], numbers: list[int], directions: list[int]) -> Columns:
    return Columns(numbers, directions, rows[:, numbers].std(axis=0).astype(np.float64) + SPREAD_MIN)


def fit(rows: NDArray[np.float32], columns: Columns, loss: Loss, near: Numbers, penalty: float) -> Numbers:
    """A weight for each input. It pays `penalty` times the square of its distance from `near`."""
    scaled = rows[:, columns.numbers] / columns.spreads.astype(np.float32)
    start = near[columns.numbers] * columns.spreads

    def cost(weights: Numbers) -> tuple[float, Numbers]:
        value, slopes = loss((scaled @ weights.astype(np.float32)).astype(np.float64))
        away = weights - start
        by_weight = (slopes.astype(np.float32) @ scaled).astype(np.float64)
        return value + penalty * float(away @ away), by_weight + 2 * penalty * away

    bounds = [(0 if way > 0 else None, 0 if way < 0 else None) for way in columns.directions]
    best = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": STEPS})
    weights = np.zeros(len(near))
    weights[columns.numbers] = best.x / columns.spreads
    return weights


class Contests:
    """Several choices, laid end to end. Those with no right rival, or no wrong one, teach nothing and are left out."""

    def __init__(self, choices: list[Choice]) -> None:
        choices = [choice for choice in choices if choice.is_right.any() and not choice.is_right.all()]
        self.rows = np.concatenate([choice.inputs for choice in choices])
        self.is_right = np.concatenate([choice.is_right for choice in choices])
        self.sizes = np.array([len(choice.is_right) for choice in choices])
        self.starts = np.cumsum(self.sizes) - self.sizes

    def totals(self, values: Numbers) -> Numbers:
        """For each row, the sum over its contest."""
        return np.repeat(np.add.reduceat(values, self.starts), self.sizes)

    def loss(self, scores: Numbers) -> tuple[float, Numbers]:
        """Cross-entropy of a softmax. Half asks that some right rival wins, and half that each of them does well."""
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes))
        shares = odds / self.totals(odds)
        of_the_right = self.totals(shares * self.is_right) + TINY
        evenly = self.is_right / self.totals(self.is_right.astype(np.float64))
        value = -(np.log(of_the_right[self.starts]).sum() + evenly @ np.log(shares + TINY)) / 2
        return float(value), shares - (shares * self.is_right / of_the_right + evenly) / 2


def yes_or_no(answers: NDArray[np.bool_], weights: Numbers) -> Loss:
    """The loss of a logistic regression."""

    def loss(scores: Numbers) -> tuple[float, Numbers]:
        value = weights @ (np.logaddexp(0, scores) - answers * scores)
        return float(value), weights * (expit(scores) - answers)

    return loss
