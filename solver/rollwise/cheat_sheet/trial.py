"""Playing a finished sheet, to find an example of each rule and its worst blunder."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np

from rollwise.batches.arrays import PositionArrays
from rollwise.batches.many_games import ManyGames, loss_of
from rollwise.cheat_sheet.patterns import NO_MATCH
from rollwise.cheat_sheet.strategy import Strategy, view_of
from rollwise.reading.game import Game
from rollwise.rules.lattice import Dice, lattice

GAMES = 10_000


class Example(NamedTuple):
    roll: Dice
    keep: Dice


class Blunder(NamedTuple):
    """In numbers, since games whose boxes have other names share a sheet."""

    loss: float
    #: For each box, with None for an open one.
    points: tuple[int | None, ...]
    saved: int
    bonus_rolls_spent: int
    dice: Dice
    rolls_left: int
    played: int
    best: int


class Trial(NamedTuple):
    #: For the rule for sure boxes, if there is one, and then for each keep rule.
    examples: tuple[Example | None, ...]
    worst: Blunder | None


def trial(game: Game, strategy: Strategy) -> Trial:
    games, worst = ManyGames(game, GAMES), None
    seen: list[Counter[tuple[int, int]]] = [Counter() for _ in range(1 + len(strategy.keep_rules))]
    for rows in games.to_the_end(np.random.default_rng(0)):
        positions, advice = games.positions(rows), games.advice(rows)
        moves = strategy.moves(positions)
        loss = loss_of(advice, moves)
        if loss.max() > (worst.loss if worst else 0):
            n = int(loss.argmax())
            card, dice, left = games.position(rows[n])
            state = card.points, card.saved, card.bonus_rolls_spent
            worst = Blunder(float(loss[n]), *state, dice, left, int(moves[n]), int(advice.best[n]))
        # An example should be a move that best play makes too.
        is_good_example = (loss == 0) & (positions.rolls_left > 0)
        _count_rules(strategy, positions[np.flatnonzero(is_good_example)], seen)
        games.play(rows, moves)
    examples = [_commonest(game, counts) for counts in seen]
    return Trial(tuple(examples if strategy.sure else examples[1:]), worst)


def _count_rules(
    strategy: Strategy, positions: PositionArrays, seen: list[Counter[tuple[int, int]]]
) -> None:
    """For each rule, count the rolls that it decides, each with its keep."""
    if not len(positions):
        return
    rules, view = positions.game, view_of(positions, strategy, strategy.margins_in(positions))
    fits = [view.is_made]
    for rule in strategy.keep_rules:
        fits.append((rule.pattern.keeps(rules, view) != NO_MATCH) & rule.is_asked(view))
    keeps, is_undecided = strategy.keeps(rules, view), np.ones(len(positions), bool)
    for counts, is_fit in zip(seen, fits, strict=True):
        decided = is_fit & is_undecided
        counts.update(zip(view.roll[decided].tolist(), keeps[decided].tolist(), strict=True))
        is_undecided &= ~is_fit


def _commonest(game: Game, counts: Counter[tuple[int, int]]) -> Example | None:
    if not counts:
        return None
    [((roll, keep), _)] = counts.most_common(1)
    return Example(lattice(game.dice).rolls[roll], lattice(game.dice).keeps[keep])
