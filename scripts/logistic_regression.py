"""Fits a logistic model whose score is the maximum over several feature vectors."""

import math
from typing import NamedTuple

#: The nonzero features of a vector, as pairs of index and value.
Vector = tuple[tuple[int, float], ...]

NEWTON_STEP_COUNT = 14
COORDINATE_PASS_COUNT = 40
#: The coefficient of the squared weights in the loss.
REGULARIZATION = 0.5
#: A step is shortened to change no weight by more, since the best vector can change with it.
MAX_STEP = 2.0
MIN_CURVATURE = 1e-4


class Example(NamedTuple):
    vectors: tuple[Vector, ...]
    is_positive: bool
    importance: float


def find_best_vector(vectors: tuple[Vector, ...], weights: list[float]) -> tuple[float, Vector]:
    """Returns the highest score of `vectors` and its vector. The score of none is `-inf`."""
    scored = (
        (sum([weights[index] * value for index, value in vector]), vector) for vector in vectors
    )
    return max(scored, default=(-math.inf, ()))


def compute_derivatives(
    examples: list[Example], weights: list[float], penalties: list[float]
) -> tuple[list[float], list[list[float]]]:
    """Returns the gradient and the Hessian of the loss at `weights`."""
    gradient = [penalty * weight for penalty, weight in zip(penalties, weights, strict=True)]
    hessian = [[0.0] * len(weights) for _ in weights]
    for index, penalty in enumerate(penalties):
        hessian[index][index] = penalty
    for vectors, is_positive, importance in examples:
        score, vector = find_best_vector(vectors, weights)
        probability = (1 + math.tanh(score / 2)) / 2
        curvature = importance * probability * (1 - probability)
        for index, value in vector:
            gradient[index] += importance * (probability - is_positive) * value
            if curvature > MIN_CURVATURE:
                row = hessian[index]
                for other_index, other_value in vector:
                    row[other_index] += curvature * value * other_value
    return gradient, hessian


def fit_model(examples: list[Example], upper_bounds: list[float], bias_index: int) -> list[float]:
    """Returns the weights, none above its upper bound, that minimize the loss on `examples`.

    Each step of Newton's method solves its bounded quadratic problem by coordinate descent.
    """
    weights = [min(0.0, bound) for bound in upper_bounds]
    penalties = [REGULARIZATION] * len(weights)
    penalties[bias_index] = MIN_CURVATURE
    for _ in range(NEWTON_STEP_COUNT):
        gradient, hessian = compute_derivatives(examples, weights, penalties)
        step = [0.0] * len(weights)
        for _ in range(COORDINATE_PASS_COUNT):
            for index, row in enumerate(hessian):
                slope = gradient[index] + sum(map(float.__mul__, row, step))
                limit = upper_bounds[index] - weights[index]
                step[index] = min(step[index] - slope / row[index], limit)
        scale = MAX_STEP / max(MAX_STEP, *map(abs, step))
        weights = [weight + scale * change for weight, change in zip(weights, step, strict=True)]
    return weights
