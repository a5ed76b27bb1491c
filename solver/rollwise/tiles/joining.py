"""Joining the tiles of the kept layers into one table, a part at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rollwise.base.progress import Meter, Progress
from rollwise.base.sentences import say
from rollwise.rules.lattice import Ints
from rollwise.store import files
from rollwise.tiles.plans import pair_bytes
from rollwise.tiles.tiles import Tiles
from rollwise_tables import Streamed

#: Keeps the lists of states in a part, and all that is worked out for each, small.
_MOST_MOVERS = 1 << 14


def join(layers: Sequence[Tiles], seconds: float, room: int, progress: Progress | None) -> None:
    """Store the table of these layers, holding about so many bytes of them at once."""
    plan, first_turn = layers[-1].plan, layers[-1]
    meta: dict[str, Any] = {"value": None, "states": plan.positions, "seconds": seconds}
    if plan.up_to is None:
        meta["value"] = float(first_turn.gather(*first_turn.states()).chances[0])
    else:
        meta["up_to"] = plan.up_to
    meta["layers"] = [tiles.left for tiles in layers]
    positions = sum(tiles.cut.shape.positions for tiles in layers)
    with Meter(progress, say("Writing the table"), positions) as meter:
        arrays = {
            f"{tiles.left}/{field}": array
            for tiles in layers
            for field, array in _arrays(tiles, room, meter).items()
        }
        files.save_table(plan.rules, plan.goal, meta, arrays)


def _arrays(tiles: Tiles, room: int, meter: Meter) -> dict[str, Streamed]:
    """The layer's arrays. Each is worked out only as it is written."""
    shape = tiles.cut.shape

    def movers() -> Iterator[Ints]:
        yield tiles.states().movers

    def others() -> Iterator[Ints]:
        yield tiles.states().others

    def lows() -> Iterator[Ints]:
        for part in _parts(tiles, room):
            first_leads, _ = tiles.windows(*part)
            yield first_leads

    def starts() -> Iterator[Ints]:
        ends = np.zeros(1, np.int64)
        yield ends
        for part in _parts(tiles, room):
            _, widths = tiles.windows(*part)
            ends = ends[-1] + np.cumsum(widths)
            yield ends

    def chances() -> Iterator[Any]:
        for part in _parts(tiles, room):
            some = tiles.gather(*part).chances
            yield some
            meter.add(len(some))
            del some  # The next part needs its room.

    pairs = shape.movers * shape.others
    return {
        "movers": Streamed(np.int64, shape.movers, movers()),
        "others": Streamed(np.int64, shape.others, others()),
        "lows": Streamed(np.int32, pairs, lows()),
        "starts": Streamed(np.int64, pairs + 1, starts()),
        "chances": Streamed(np.float32, shape.positions, chances()),
    }


def _parts(tiles: Tiles, room: int) -> Iterator[tuple[Ints, Ints]]:
    """The layer's pairs in order: some movers against all others, or one against some."""
    movers, others = tiles.states()
    pairs = max(room // pair_bytes(tiles.cut.shape), 1)
    rows = min(max(pairs // len(others), 1), _MOST_MOVERS)
    for mover in range(0, len(movers), rows):
        for other in range(0, len(others), pairs):
            yield movers[mover : mover + rows], others[other : other + pairs]
