"""The speed limit: one turn's arithmetic at this core's measured vector rate, and our share."""

import ctypes
from functools import partial
from statistics import median
from typing import NamedTuple

import numpy as np

import rollwise
from common import in_turn, processor, ratio, solve_in_memory
from rollwise.model.states import model_of
from rollwise.native.code import machine_code
from rollwise.native.kernels import bind
from rollwise.native.processor import lanes_of
from rollwise.native.straight import module_of
from rollwise.native.sweeps import tight_places
from rollwise.native.turn import Turn, new_turn, solve_moment
from rollwise.rules.lattice import lattice

LANES = lanes_of(np.float64)
ROUNDS = 20_000_000
#: Enough to keep the units busy, and few enough for the 16 registers of AVX2.
CHAINS = 14


def arithmetic():
    """Additions and maxima, half and half, in independent chains that stay in registers."""
    vector, chains = f"<{LANES.width} x double>", range(CHAINS)
    lines = [f"define void @peak({vector}* %place) {{", "start:"]
    lines += [f"%first{n} = load volatile {vector}, {vector}* %place, align 8" for n in chains]
    lines += [f"%step = load {vector}, {vector}* %place, align 8", "br label %loop", "loop:"]
    lines += [f"%old{n} = phi {vector} [%first{n}, %start], [%new{n}, %loop]" for n in chains]
    lines += ["%done = phi i64 [0, %start], [%more, %loop]"]
    for n in chains:
        if n < CHAINS // 2:
            lines += [f"%new{n} = fadd {vector} %old{n}, %step"]
        else:
            lines += [f"%above{n} = fcmp ogt {vector} %old{n}, %step"]
            lines += [
                f"%new{n} = select <{LANES.width} x i1> %above{n}, {vector} %old{n}, {vector} %step"
            ]
    lines += ["%more = add i64 %done, 1", f"%over = icmp eq i64 %more, {ROUNDS}"]
    lines += ["br i1 %over, label %end, label %loop", "end:"]
    lines += [f"store volatile {vector} %new{n}, {vector}* %place, align 8" for n in chains]
    text = "\n".join([*lines, "ret void", "}"])
    address = machine_code(text, ("peak",), partial(module_of, text)).functions["peak"]
    place = (ctypes.c_double * LANES.width)()
    return partial(ctypes.CFUNCTYPE(None, ctypes.c_void_p)(address), place)


class Turns(NamedTuple):
    turn: Turn
    rerolls: int


def turns_alone(job, start, stop):
    """The straight-line steps, without loading the next cards' values."""
    for _ in range(start, stop):
        for rerolls in range(job.rerolls + 1):
            solve_moment(job.turn, rerolls, job.rerolls, rerolls == 0)


def operations(game):
    """For one state: both sweeps for each reroll, and the mean over the first roll."""
    keeps = lattice(game.dice)
    return (game.rolls - 1) * 2 * keeps.larger.size + 2 * len(keeps.rolls)


if __name__ == "__main__":
    print(processor())
    for game in map(rollwise.game, ("yahtzee", "yatzy")):
        count = solve_in_memory(game, 1).layout.states
        turn = new_turn(model_of(game), LANES, tight_places(model_of(game)), is_never_negative=True)
        turns = bind(turns_alone, Turns(turn, game.rolls - 1))
        works = {
            "peak": arithmetic(),
            "turns": partial(turns, 0, count // LANES.width),
            "solve": partial(solve_in_memory, game, 1),
        }
        times = in_turn(11, **works)
        in_peak = ROUNDS * CHAINS * LANES.width
        needed = count * operations(game) / in_peak
        print(
            f"{game.id}: {in_peak / median(times['peak']) / 1e9:.1f} billion operations a second "
            f"and {operations(game):,} for a state allow "
            f"{needed * median(times['peak']) / count * 1e9:.0f} ns; "
            f"we take {median(times['solve']) / count * 1e9:.0f} ns, "
            f"{needed * ratio(times['peak'], times['solve']):.0%} of the limit; "
            f"the straight-line steps are {ratio(times['turns'], times['solve']):.0%} of that time"
        )
