"""Rollwise against yatzy-solver, a threaded Rust solver in float64: solves, batches and queries."""

import os
import subprocess
import sys
from functools import partial
from statistics import median

import numpy as np
import yatzy_solver as peer

import rollwise
from common import agree, in_turn, own_tables, processor, ratio, solve_in_memory, spread
from rollwise.cards.card import state_of
from rollwise.model import options, states
from rollwise.model.upper import upper_section
from rollwise.native.threads import thread_count
from rollwise.rules import boxes

VARIANTS = {"yahtzee": "american+forced-joker", "yatzy": "yatzy-scandinavian"}
SOLVES = 5
POSITIONS = 100_000
QUERIES = 2000


def solve(game, threads):
    """From the rules alone: whatever depends on the game is worked out again."""
    for cached in (states.model_of, upper_section, options.options):
        cached.cache_clear()
    boxes.points_by_roll.cache_clear()
    return solve_in_memory(game, threads)


def positions(solver):
    """The peer's own games, as its notation and as arrays."""
    logs = solver.simulate(POSITIONS // 30, logs=True)["logs"]
    texts = [line.split(" => ")[0] for log in logs for line in log if " => " in line][:POSITIONS]
    return texts, solver.variant.situation_arrays(texts)


def compare(name, threads):
    game, variant = rollwise.game(name), peer.Variant(VARIANTS[name])
    table, solver = solve(game, threads), peer.Solver.build(variant)
    agree(name, table.take(table.model.first_state), solver.state_value("upper 0 | filled -"), 1e-9)
    ours, theirs = partial(solve, game, threads), partial(peer.Solver.build, variant)
    report(f"solve {name}", in_turn(SOLVES, ours=ours, theirs=theirs))

    texts, arrays = positions(solver)
    filled, upper, armed, dice, left = arrays.values() if isinstance(arrays, dict) else arrays
    is_open = filled[:, None] >> np.arange(len(game.boxes), dtype=np.uint32) & 1 == 0
    how = {"open": is_open, "upper": upper, "armed": armed, "rolls_left": left, "game": game}
    ours = partial(rollwise.advise_batch, dice, threads=threads, **how)
    theirs = partial(solver.option_values_batch, filled, upper, armed, dice, left)
    best = np.nanmax(theirs()[1], axis=1)
    agree(f"{name} batch", np.abs(ours().values.max(axis=1) - best).max(), 0, 1e-9)
    times = in_turn(2 * SOLVES, ours=ours, theirs=theirs)
    report(f"batch of {len(texts):,} in {name}", times)
    print(f"    {len(texts) / median(times['ours']):,.0f} positions a second")

    if threads == 1:
        cards = [card(game, *row) for row in zip(is_open[:QUERIES], upper, armed, strict=False)]
        asked = list(zip(dice.tolist(), cards, left.tolist(), strict=False))
        agree(
            "a state",
            table.take(state_of(cards[-1])),
            solver.state_values(filled, upper, armed)[QUERIES - 1],
            1e-9,
        )
        times = in_turn(
            2 * SOLVES,
            ours=lambda: [rollwise.advise(d, card=c, rolls_left=n).moves for d, c, n in asked],
            best=lambda: [rollwise.advise(d, card=c, rolls_left=n).best for d, c, n in asked],
            theirs=lambda: [solver.option_values(text) for text in texts[:QUERIES]],
        )
        report(f"one query in {name}", times, 1e6 / QUERIES, "us")
        report("its best move alone", times | {"ours": times["best"]}, 1e6 / QUERIES, "us")


def card(game, is_open, upper, armed):
    entries = {"open": [box.id for box, flag in zip(game.boxes, is_open, strict=True) if flag]}
    if "five-of-a-kind" not in entries["open"]:
        entries["five-of-a-kind"] = 50 * int(armed)
    # The peer caps the subtotal at the threshold, which the filled boxes may not make exactly.
    for subtotal in range(upper, 106):
        try:
            return game.card(entries | {"upper": subtotal})
        except rollwise.InputError:
            continue
    raise AssertionError(entries)


def report(what, times, *unit):
    ours, theirs = spread(times["ours"], *unit), spread(times["theirs"], *unit)
    print(f"  {what}: ours {ours}, peer {theirs}: {ratio(times['theirs'], times['ours']):.2f}x")


def scaling():
    for name in VARIANTS:
        game = rollwise.game(name)
        solve(game, 1)
        one, two = (partial(solve_in_memory, game, threads) for threads in (1, 2))
        times = in_turn(31, one=one, two=two)
        print(f"two threads against one, {name}: {ratio(times['one'], times['two']):.2f}x")


if __name__ == "__main__":
    if sys.argv[1:]:
        print(f"{sys.argv[1]} thread(s):")
        with own_tables():
            for name in VARIANTS:
                compare(name, int(sys.argv[1]))
    else:
        print(processor(), flush=True)
        # The peer reads its number of threads once, so each number gets a process.
        for threads in map(str, sorted({1, thread_count()})):
            env = os.environ | {"RAYON_NUM_THREADS": threads}
            subprocess.run([sys.executable, __file__, threads], env=env, check=True)
        scaling()
