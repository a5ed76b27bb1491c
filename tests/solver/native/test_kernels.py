"""The native executor against the numpy one, on every kind of rule."""

import os
import subprocess
import sys
from collections import Counter
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import rollwise
from helpers import house
from rollwise.model import points, positions, race
from rollwise.model.futures import states_below
from rollwise.model.layers import Race, blank_layer, sides
from rollwise.model.policy import CardPolicy
from rollwise.model.states import FINISHED, model_of
from rollwise.model.values import bind_values
from rollwise.native import (
    points as native_points,
    positions as native_positions,
    race as native_race,
    values as native_values,
)
from rollwise.native.processor import Processor
from rollwise.native.scores import distribution
from rollwise.rules.lattice import lattice

BOXES = {
    "ones": {"face": 1},
    "twos": {"face": 2},
    "pair": {"groups": [2], "points": "matching"},
    "alike": {"groups": [3], "points": 9},
}
ODD_BOXES = BOXES | {
    "twos": {"face": 2, "plus": -3, "miss": 1},
    "pair": {"groups": [2], "points": "matching", "miss": -4, "first-roll": {"times": 2}},
    "run": {"run": 3, "points": 6, "first-roll": {"plus": -5}},
}
RULES = {
    "plain": {},
    "one roll": {"rolls": 1},
    "jokers": {"joker": "forced", "extra_bonus": 7, "rolls": 4},
    "in order": {"order": "upper-first", "rolls": 2},
    "saved rerolls": {"save_rerolls": True},
    "bonus rolls": {"boxes": ODD_BOXES, "bonus_rolls": 2, "rolls": 2, "last_turn_rolls": 3},
    "penalties": {
        "boxes": BOXES | {"pair": {"groups": [2], "points": "sum", "plus": -20, "miss": -30}}
    },
    "first rolls and penalties": {"boxes": ODD_BOXES},
    "all at once": {"boxes": ODD_BOXES, "save_rerolls": True, "rolls": 2, "joker": "free"},
}


def small(name):
    keys = {"dice": 3, "boxes": BOXES, "upper_bonus": {"threshold": 5, "points": 9}}
    return model_of(house(**keys | RULES[name]))


@pytest.fixture(params=RULES)
def model(request):
    return small(request.param)


def solved(model, solve_rows=native_points.solve_rows, state=None, number=np.float64, **how):
    layout = points.layout_below(model, state or model.first_state)
    table = points.PointsTable(model, layout, np.zeros(layout.size, number))
    for rows in layout.layers:
        solve_rows(table, rows, **how)
    return table


def in_numpy(job):
    for mover in range(len(job.layer.movers)):
        race.solve_mover(job, mover)


def raced(model, contest, solve_layer=native_race.solve_layer, **how):
    layers = []
    for turn, (movers, others) in reversed(list(enumerate(sides(model, contest)))):
        layer = blank_layer(model, contest, turn, movers, others)
        if layers:
            solve_layer(race.LayerJob(model, layer, layers[-1], contest.flips), **how)
        else:
            layer.chances[:] = contest.tie
        layers.append(layer)
    return np.concatenate([layer.chances for layer in layers])


def target(model):
    return Race(model.first_state, FINISHED, -60, 20, 1.0)


def duel(model):
    late = states_below(model, model.first_state)[-3]
    return Race(int(late[-1]), int(late[0]), -4, 4, 0.5)


def advised(table, move_values=native_positions.move_values):
    model, random, count = table.model, np.random.default_rng(1), 301
    state = random.choice(np.concatenate(states_below(model, model.first_state)[:-1]), count)
    # As in a game's log, some neighbours have the same card, and one card has a long run.
    state = np.repeat(state, [40, *random.integers(1, 4, count - 1)])[:count]
    dice = random.integers(1, 7, (count, model.dice), np.uint8)
    rolls_left = random.integers(0, model.rerolls(state) + 1)
    values, best = np.zeros((count, (1 << model.dice) - 1 + model.boxes)), np.zeros(count, np.int64)
    move_values(table, positions.Positions(state, dice, rolls_left, state / 7), values, best)
    return values, best


def forecast(table, threads=None):
    first = table.model.first_state
    return distribution(
        table, states_below(table.model, first), map(np.array, ([first], [0], [1.0])), threads
    )


def test_points_are_the_numpy_turns(model):
    assert solved(model).values == approx(solved(model, points.solve_rows).values, abs=1e-11)


def test_a_late_card_is_solved_without_the_rest_of_the_table(model):
    state = int(states_below(model, model.first_state)[2][-1])
    assert solved(model, state=state).take(state) == solved(model).take(state)


def test_a_table_may_be_stored_in_float32():
    model = small("saved rerolls")
    assert solved(model, number=np.float32).values == approx(solved(model).values, abs=1e-5)


@pytest.mark.parametrize("contest", [target, duel])
def test_chances_are_the_numpy_turns(model, contest):
    ours, theirs = raced(model, contest(model)), raced(model, contest(model), in_numpy)
    assert ours == approx(theirs, abs=4e-7)
    assert ours.min() >= 0
    assert ours.max() <= 1


@pytest.mark.parametrize("dice", range(1, 7))
def test_certain_results_are_exactly_0_and_1(dice):
    """Two boxes that always pay 5 make 10, never more and never less."""
    boxes = {name: {"any": True, "points": 5} for name in ("one", "other")}
    model = model_of(house(dice=dice, boxes=boxes))
    chances = raced(model, Race(model.first_state, FINISHED, -20, 0, 1.0))
    assert set(chances.tolist()) == {1}
    beating = raced(model, Race(model.first_state, FINISHED, -10, -10, 0.0))
    assert set(beating.tolist()) == {0}


@pytest.mark.parametrize(("dice", "within"), [(1, 3e-7), (5, 4e-7)])
def test_float32_does_not_drift_over_a_long_game(dice, within):
    """Thirteen boxes that each pay 1 for any six in three rolls: a binomial count."""
    model = model_of(
        house(dice=dice, boxes={f"six-{n}": {"faces": [6], "points": 1} for n in range(13)})
    )
    hit, counts = 1 - (5 / 6) ** (3 * dice), np.ones(1)
    for _ in range(13):
        counts = np.convolve(counts, [1 - hit, hit])
    chances = raced(model, Race(model.first_state, FINISHED, -13, 0, 1.0))[-14:]
    assert chances == approx(counts[::-1].cumsum(), abs=within)


def test_moves_and_their_ties_are_the_numpy_turns(model):
    table = solved(model)
    (values, best), (expected, expected_best) = (
        advised(table),
        advised(table, positions.move_values),
    )
    assert np.allclose(values, expected, rtol=0, atol=1e-11)
    assert best.tolist() == expected_best.tolist()


def test_a_single_turn_has_the_very_bits_of_the_numpy_turn(model):
    table = solved(model)
    ours, theirs = native_values.bind_values(table), bind_values(table)
    for state in np.concatenate(states_below(model, model.first_state)[:-1])[::3].tolist():
        first = model.first_moment(state)
        found, expected = ours(state, first), theirs(state, first).turn(0)
        for now in first.onward():
            assert found.solved[now].tolist() == expected.values(now).tolist()
            assert found.turn(0).worth(now).tolist() == expected.worth(now).tolist()


def test_a_stored_chance_that_was_rounded_to_above_1_is_a_certain_loss_for_the_other():
    model = small("plain")
    contest = duel(model)
    later, layer = (blank_layer(model, contest, n, *sides(model, contest)[n]) for n in (1, 0))
    # So wide a run holds every lead that is looked up.
    starts = 400 * np.arange(len(later.lows) + 1)
    later = later._replace(lows=np.full_like(later.lows, -200), starts=starts)
    later = later._replace(chances=np.full(starts[-1], np.nextafter(np.float32(1), 2)))
    native_race.solve_layer(race.LayerJob(model, layer, later, True))
    assert set(layer.chances.tolist()) == {0}


def followed(table, start):
    """The chance of each gain and option, and the mean upper bonus, with the numpy turn."""
    model, cards, options = table.model, start, np.zeros(len(table.model.box))
    bonus = 0
    while model.turns_left(next(iter(cards))):
        later = {}
        for state, gains in cards.items():
            policy, first_rolls = CardPolicy(table.turn(state)), lattice(model.dice).chances[0]
            ends = policy.option_chances(model.first_moment(state), first_rolls)
            for rerolls, chances in enumerate(ends):
                options += chances * gains.total()
                for option in np.flatnonzero(chances):
                    after, gain = map(int, model.step(state, option, rerolls))
                    bonus += chances[option] * gains.total() * model.upper_bonus(state, option)
                    passed_on = {so_far + gain: p * chances[option] for so_far, p in gains.items()}
                    later.setdefault(after, Counter()).update(passed_on)
        cards = later
    return sum(cards.values(), Counter()), options, bonus


def test_the_distribution_from_the_middle_of_a_turn_is_the_numpy_turns(model):
    table, turns = solved(model), states_below(model, model.first_state)[1:]
    one, other = int(turns[0][0]), int(turns[0][-1])
    ours = distribution(
        table, turns, map(np.array, ([one, other, one], [3, -2, 11], [0.5, 0.3, 0.2]))
    )
    start = {one: Counter({3: 0.5, 11: 0.2}), other: Counter({-2: 0.3})}
    gains, options, bonus = followed(table, start)
    assert {ours.lowest + n: p for n, p in enumerate(ours.gains) if p} == approx(dict(gains))
    assert ours.options == approx(options, abs=1e-12)
    assert ours.upper_bonus == approx(bonus, abs=1e-12)


def everything(model, threads=None):
    table = solved(model, threads=threads)
    chances = [raced(model, contest(model), threads=threads) for contest in (target, duel)]
    found = [table.values, *chances, *advised(table), forecast(table, threads).gains]
    return [array.tobytes() for array in found]


@pytest.mark.parametrize("vector_bytes", [16, 32, 64])
def test_the_width_of_a_vector_changes_no_bit(vector_bytes, monkeypatch):
    """LLVM splits a vector that is wider than this processor's registers."""
    model = small("all at once")
    expected = everything(model)
    monkeypatch.setattr(Processor, "vector_bytes", vector_bytes)
    assert everything(model) == expected


def digest_of_tables():
    model = small("jokers")
    return sha256(solved(model).values.tobytes() + raced(model, duel(model)).tobytes()).hexdigest()


def test_a_processor_with_only_the_oldest_instructions_gets_the_same_bits():
    paths = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    printed = subprocess.check_output(
        [sys.executable, "-c", "import test_kernels; print(test_kernels.digest_of_tables())"],
        env=os.environ | {"NUMBA_CPU_NAME": "generic", "PYTHONPATH": paths},
        text=True,
    )
    assert printed.strip() == digest_of_tables()


@pytest.mark.parametrize(
    ("triple", "features", "vector_bytes"),
    [
        ("x86_64-pc-windows-msvc", "+sse2,-avx,-avx512f", 16),
        ("x86_64-unknown-linux-gnu", "+avx,+avx2,-avx512f", 32),
        ("x86_64-unknown-linux-gnu", "+avx,+avx2,+avx512f", 64),
        ("arm64-apple-darwin23.0.0", "", 32),
    ],
)
def test_vectors_fit_the_processor(triple, features, vector_bytes):
    assert Processor(triple, "any", features).vector_bytes == vector_bytes


def test_the_number_of_threads_changes_no_bit():
    model = small("all at once")
    assert everything(model, 1) == everything(model, 2) == everything(model, 5)
    tables = [solved(model_of(rollwise.game("dice-poker")), threads=count) for count in (1, 5)]
    assert tables[0].values.tobytes() == tables[1].values.tobytes()
    assert forecast(tables[0], 1).gains.tobytes() == forecast(tables[0], 5).gains.tobytes()
