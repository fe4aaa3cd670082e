"""Fitting the network: the gradient of its log loss, and Adam with weight decay."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from solver.arrays import Floats
from solver.photo.continuity import CONVOLUTIONS, LAYERS, activations
from solver.photo.ranking import logistic

_CHANNELS = 48
_RATE, _WARMING, _DECAY = 3e-3, 0.05, 0.02  # the rate rises over this share of the steps, then falls to 0
_MEMORY = 0.9, 0.995  # of the gradient, and of its square


def first_weights(features: int, rng: np.random.Generator) -> list[Floats]:
    """He's initialisation, with biases of 0."""
    weights = []
    for (taps, _), (inputs, outputs) in zip(
        LAYERS, pairwise([features, *[_CHANNELS] * (len(LAYERS) - 1), 1]), strict=True
    ):
        matrix = rng.normal(0, (2 / taps / inputs) ** 0.5, (taps * inputs, outputs))
        weights.append(np.vstack([matrix, np.zeros(outputs)], dtype=np.float32))
    return weights


def gradients(weights: list[Floats], features: Floats, mated: Floats) -> tuple[float, list[Floats]]:
    """The mean log loss of a batch, and its gradient for each layer, by backpropagation."""
    *given, log_odds = activations(weights, features)
    loss = float(np.logaddexp(0, log_odds.ravel() * (1 - 2 * mated)).mean())
    errors, found = (logistic(log_odds) - mated[:, None, None]) / len(mated), []
    for layer in reversed(range(len(LAYERS))):
        flat = errors.reshape(-1, errors.shape[2])
        found.append(np.vstack([given[layer].reshape(len(flat), -1).T @ flat, flat.sum(axis=0)]))
        if not layer:
            break
        (taps, step), before, last = LAYERS[layer], given[layer - 1], weights[layer - 1]
        windows = (flat @ weights[layer][:-1].T).reshape(given[layer].shape)
        if layer == len(CONVOLUTIONS):  # the mean has lost which points were active
            active = (before.reshape(-1, len(last) - 1) @ last[:-1] > -last[-1]).reshape(
                *before.shape[:2], -1
            )
            errors = windows / before.shape[1] * active
        else:
            windows *= given[layer] > 0
            errors = np.zeros((*before.shape[:2], last.shape[1]), windows.dtype)
            for tap, part in enumerate(np.split(windows, taps, axis=2)):
                errors[:, tap::step][:, : part.shape[1]] += part
    return loss, found[::-1]


def descend(weights: list[Floats], batches: Iterable[tuple[Floats, Floats]], steps: int) -> Iterator[float]:
    """Improve the weights in place, and yield each batch's loss."""
    means, squares = ([np.zeros_like(matrix) for matrix in weights] for _ in _MEMORY)
    for step, (features, mated) in zip(range(1, steps + 1), batches, strict=False):
        loss, slopes = gradients(weights, features, mated)
        rate = _RATE * min(step / steps / _WARMING, 1 - step / steps)
        for matrix, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += (1 - _MEMORY[0]) * (slope - mean)
            square += max(1 - _MEMORY[1], 1 / step) * (slope**2 - square)
            matrix -= rate * (mean / (np.sqrt(square) + 1e-8) + _DECAY * matrix)
        yield loss
