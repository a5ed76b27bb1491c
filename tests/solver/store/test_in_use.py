"""A process that asks about many cards goes over to machine code, and no answer shows it."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from threading import current_thread, main_thread

import pytest

import rollwise
from helpers import house, play_at_random
from rollwise.native import obstacles, values
from rollwise.store import in_use
from rollwise.store.cache import cache


def questions(game):
    steps = [
        step
        for seed in range(3)
        for step in play_at_random(rollwise.Match.start(game, seed=seed), Random(seed)).steps
    ]
    return [(step.dice, step.card, step.rolls_left) for step in steps]


def answer(question):
    dice, card, left = question
    return rollwise.advise(dice, card=card, rolls_left=left).to_json()


@pytest.fixture
def after(monkeypatch):
    """Starts afresh with so many cards left to numpy. Its list gets the tables that are bound."""
    bound, bind = [], values.bind_values
    monkeypatch.setattr(values, "bind_values", lambda table: bound.append(table) or bind(table))

    def start(cards):
        monkeypatch.setattr(in_use, "STATES_IN_NUMPY", cards)
        cache.close()
        bound.clear()
        return bound

    yield start
    cache.close()


@pytest.mark.parametrize("rules", ["yahtzee", "generala", {"save_rerolls": True, "bonus_rolls": 1}])
def test_machine_code_takes_over_after_some_cards_and_gives_the_same_bits(after, rules):
    boxes = {"sixes": {"face": 6}, "ones": {"face": 1}, "run": {"run": 3, "points": 9}}
    game = rules if isinstance(rules, str) else house(dice=3, boxes=boxes, **rules)
    asked, bound = questions(game), after(1000)
    expected = list(map(answer, asked))
    assert not bound
    bound = after(-1000)
    assert list(map(answer, asked)) == expected
    assert len(bound) == 1


def test_numpy_answers_the_first_cards(after):
    asked, bound = questions("dice-poker"), after(5)
    for cards, question in enumerate(
        {card: (roll, card, n) for roll, card, n in asked}.values(), 1
    ):
        answer(question)
        assert len(bound) == (cards > 5)


def test_threads_do_not_write_over_each_others_turns(after):
    asked = questions("dice-poker")
    expected = list(map(answer, asked))
    for _ in range(10):
        after(0)
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(answer, asked)) == expected


def test_compiling_is_kept_off_the_thread_that_ctrl_c_reaches(after, monkeypatch):
    threads, bind = [], values.bind
    monkeypatch.setattr(values, "bind", lambda *job: threads.append(current_thread()) or bind(*job))
    after(0)
    rollwise.advise("13244")
    assert threads[0] is not main_thread()


def test_without_a_compiler_numpy_goes_on(after, monkeypatch):
    asked = questions("dice-poker")
    expected, bound = list(map(answer, asked)), after(2)
    monkeypatch.setattr(obstacles, "_failure", obstacles.Obstacle("It is gone.", None))
    assert list(map(answer, asked)) == expected
    assert not bound


def test_machine_code_reads_no_damaged_table(after, tables):
    asked = questions("dice-poker")
    expected, path = list(map(answer, asked)), Path(rollwise.solve().path)
    after(0)
    data = path.read_bytes()
    path.write_bytes(data[:40_000] + bytes(100) + data[40_100:])
    with pytest.warns(rollwise.RollwiseWarning, match="Rebuilding"):
        assert list(map(answer, asked)) == expected
