"""The search's sums, against adding up each position for each rule that could be added."""

from itertools import product

import numpy as np

from rollwise.cheat_sheet.gains import Gains, Play
from rollwise.cheat_sheet.patterns import NO_MATCH
from rollwise.cheat_sheet.sample import MOST_LOSS

POSITIONS, PATTERNS = 9000, 4


def play_of(rules, applies, loss):
    """The first of the rules that applies decides."""
    rules = [*rules, len(loss) - 1]
    decider = applies[rules].argmax(axis=0)
    return Play(rules, decider.astype(np.int8), loss[rules][decider, np.arange(POSITIONS)])


def test_gains_are_exact_as_rules_come_and_go_and_change_places_and_stand_twice():
    random = np.random.default_rng(0)
    loss, of_rules = random.integers(0, MOST_LOSS + 1, (2, 6, POSITIONS), np.int16)
    loss[0] //= 100  # Its sums grow beyond what float32 can add exactly.
    loss = np.where(random.random(loss.shape) < 0.4, np.int16(NO_MATCH), loss)[:PATTERNS]
    applies = random.random(of_rules.shape) < np.array([[0.3]] * 5 + [[1]])
    a, b = random.random((2, POSITIONS)) < 0.5
    is_met = np.array([a | ~a, a, b, ~a, a, a & ~a, ~b])
    gains, patterns, firsts = Gains(loss, is_met), np.array([0, 3, 3]), np.array([1, 6, 2])

    for rules in ([], [0, 1, 2], [1, 2], [2, 0], [0, 2], [2, 0, 2, 1], [4, 0, 3, 2, 1], [4, 0]):
        play = play_of(rules, applies, of_rules)
        gain = np.where(loss == NO_MATCH, 0, play.loss.astype(int) - loss)
        (alone, at_most), paired = gains.alone(play), gains.paired(play, patterns, firsts)
        for place, condition in product(range(len(play.rules)), range(len(is_met))):
            taken = gain * (is_met[condition] & (play.decider >= place))
            assert alone[place, condition].tolist() == taken.sum(axis=1).tolist()
            expected = (taken[patterns] * is_met[firsts]).sum(axis=1)
            assert paired[place, condition].tolist() == expected.tolist()
        assert at_most.tolist() == (is_met @ gain.clip(0).T).tolist()
