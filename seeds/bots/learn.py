"""Sample positions, label them, train a small network on the labels, and grade it."""

import numpy as np

import rollwise

GAME = rollwise.game("yahtzee")
POSITIONS, HIDDEN, STEPS, BATCH = 500_000, 128, 12_000, 256


def features(positions):
    """[position, feature], all between 0 and 1."""
    counts = (positions.dice[:, :, None] == np.arange(1, 7)).sum(axis=1)
    columns = [
        *(counts >= least for least in range(1, 5)),
        *(positions.dice == face for face in range(1, 7)),
        positions.open,
        positions.points / 50,
        positions.points > 0,
        positions.rolls_left[:, None] == np.arange(GAME.rolls),
        np.minimum(positions.upper, 63) / 63,
    ]
    return np.column_stack([column.astype(np.float32) for column in columns])


def forward(weights, inputs, legal):
    """The hidden layer, and a score for each move."""
    hidden = np.maximum(inputs @ weights[0] + weights[1], 0)
    return hidden, np.where(legal, hidden @ weights[2] + weights[3], -np.inf)


def train(inputs, legal, loss, rng):
    """Adam on the cross-entropy, toward the moves that lose little or nothing."""
    wanted = np.exp(-2 * loss.astype(np.float32))
    wanted /= wanted.sum(axis=1, keepdims=True)
    shapes = [(inputs.shape[1], HIDDEN), HIDDEN, (HIDDEN, legal.shape[1]), legal.shape[1]]
    weights = [0.1 * rng.standard_normal(shape, np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(layer) for layer in weights] for _ in range(2))
    for step in range(STEPS):
        rows = rng.integers(len(inputs), size=BATCH)
        hidden, scores = forward(weights, inputs[rows], legal[rows])
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        error = chances / chances.sum(axis=1, keepdims=True) - wanted[rows]
        back = (error @ weights[2].T) * (hidden > 0)
        slopes = [inputs[rows].T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0)]
        for layer, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer -= 0.01 * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-6)
    return weights


def main():
    # A learner makes mistakes, so it should also see the positions that they lead to.
    sample = rollwise.sample_positions(POSITIONS, game=GAME, seed=1, mistakes=0.05)
    labels = rollwise.advise_batch(sample)
    weights = train(features(sample), labels.legal, labels.loss, np.random.default_rng(1))

    def network(positions):
        return forward(weights, features(positions), positions.legal)[1].argmax(axis=1)

    result = rollwise.simulate(network, game=GAME, games=5000)
    mean, margin = result.policies[0].skill
    print(f"The network averages {mean:.1f} +/- {margin:.1f}, and best play {result.optimum:.1f}.")


if __name__ == "__main__":
    main()
