"""Fitting a net to targets: its first weights, its gradient, and the steps that it takes.

The targets have no dice luck in them, so what limits learning is how well each step is aimed. The
steps are those of SOAP (Vyas and others, 2024): Adam, along the principal axes of each layer's
gradients.
"""

from __future__ import annotations

import numpy as np

from rollwise.model.columns.cards import ColumnModel
from rollwise.model.columns.net import FIRST_UNITS, SECOND_UNITS, Net, Singles, Weights, layers_of
from rollwise.model.columns.side_tables import chances_when_pursued, inputs_for

#: In units of the net's `scale`.
_MOST_PULL = 0.3
_MOMENTUM = 0.95
_MEMORY = 0.99
_STEPS_BETWEEN_AXES = 50


def first_net(model: ColumnModel, random: np.random.Generator) -> Net:
    """A net that takes each open box to be worth what a turn played for it would average."""
    inputs = inputs_for(model)
    moments = inputs.clock.shape[1]
    chances = np.array([chances_when_pursued(model, box) for box in range(model.boxes)])
    by_box = chances @ model.counted
    scale = max(float(np.mean(chances @ np.abs(model.counted)) * model.times.mean()), 1.0)
    by_input = np.zeros((model.columns, inputs.per_column))
    by_input[:, : model.boxes] = np.outer(model.times, by_box) / scale
    last = np.zeros((inputs.size + FIRST_UNITS + SECOND_UNITS, moments), np.float32)
    last[: by_input.size] = by_input.reshape(-1, 1)

    def scattered(rows: int, units: int) -> Singles:
        return random.standard_normal((rows, units), np.float32) / np.float32(rows**0.5)

    first = scattered(inputs.size, FIRST_UNITS)
    second = scattered(moments + FIRST_UNITS, SECOND_UNITS)
    return Net(inputs, Weights(first, second, last), scale)


def gradient(weights: Weights, inputs: Singles, targets: Singles) -> Weights:
    """The gradient of half the mean squared error, with the pull of any one card capped."""
    signals, clock, first, second, value = layers_of(weights, inputs)
    first_at, moments = inputs.shape[1], clock.shape[1]
    second_at = first_at + first.shape[1]
    pull = np.clip(value - targets, -_MOST_PULL, _MOST_PULL) / len(targets)
    by_moment = clock * pull[:, None]
    by_second = by_moment @ weights.last[second_at:].T
    by_second *= second > 0
    onward = np.hstack([weights.second[moments:], weights.last[first_at:second_at]])
    by_first = np.hstack([by_second, by_moment]) @ onward.T
    by_first *= first > 0
    return Weights(
        first=inputs.T @ by_first,
        second=signals[:, first_at - moments : second_at].T @ by_second,
        last=signals.T @ by_moment,
    )


class Stepper:
    """Turns the gradients of one matrix of weights into steps of about equal length."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._steps = 0
        #: For the rows and for the columns: how their gradients go together, and the axes of that.
        self._scatter = [np.zeros((size, size), np.float32) for size in shape]
        self._axes = [np.eye(size, dtype=np.float32) for size in shape]
        #: Running means of the gradient and of its square, along those axes.
        self._mean, self._square = np.zeros((2, *shape), np.float32)

    def step(self, gradient: Singles) -> Singles:
        self._scatter[0] += gradient @ gradient.T
        self._scatter[1] += gradient.T @ gradient
        # Early on the axes change fast.
        if self._steps % _STEPS_BETWEEN_AXES == 0 or self._steps in (5, 10, 20):
            self._find_axes()
        self._steps += 1
        turned = self._along_axes(gradient)
        self._mean += (1 - _MOMENTUM) * (turned - self._mean)
        self._square += max(1 - _MEMORY, 1 / self._steps) * (turned * turned - self._square)
        return self._from_axes(self._mean / (np.sqrt(self._square) + 1e-9))

    def _find_axes(self) -> None:
        mean = self._from_axes(self._mean)
        self._axes = [np.linalg.eigh(scatter)[1] for scatter in self._scatter]
        self._mean = self._along_axes(mean)
        for scatter in self._scatter:
            scatter *= _MEMORY**_STEPS_BETWEEN_AXES

    def _along_axes(self, matrix: Singles) -> Singles:
        return self._axes[0].T @ matrix @ self._axes[1]

    def _from_axes(self, matrix: Singles) -> Singles:
        return self._axes[0] @ matrix @ self._axes[1].T
