"""The best move in classic poker dice, and what each seat can expect."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from rollwise.advice.ranking import CHANCE_TIE, Ranked, keep_moves, ranked
from rollwise.cards.moves import Move, Stand
from rollwise.errors import InputError, prefixed
from rollwise.goals.showdown import Seat, move_prospects, whole_game
from rollwise.rules.dice import DiceLike, read_roll
from rollwise.rules.files import CLASSIC_POKER
from rollwise.rules.hands import (
    DICE,
    MAX_PLAYERS,
    NAME,
    ROLLS,
    HouseRules,
    hand_name,
    ranks,
    strength,
)
from rollwise.rules.lattice import Dice, lattice
from rollwise.text import whole

_HEADING = {"game": CLASSIC_POKER, "goal": "showdown", "exact": True}


class HandAdvice(NamedTuple):
    """Every legal move, best first. A value is the share of the pot."""

    dice: Dice
    rolls_left: int
    players_after: int
    #: The hand's name, and that of the hand to beat, in the faces that the dice were given in.
    hand: str
    beat: str | None
    moves: tuple[Ranked, ...]

    @property
    def best(self) -> Move:
        return self.moves[0].move

    def to_json(self) -> dict[str, Any]:
        return _HEADING | {"hand": self.hand, "moves": [move.to_json() for move in self.moves]}


class Seats(NamedTuple):
    #: Each seat's share of the pot, in playing order.
    shares: tuple[float, ...]
    #: How often the winning hand has each rank, from the best rank down.
    ranks: Mapping[str, float]

    def to_json(self) -> dict[str, Any]:
        return _HEADING | {"seats": list(self.shares), "ranks": self.ranks}


def advise_hand(
    dice: DiceLike,
    *,
    rolls_left: int | None = None,
    beat: DiceLike | None = None,
    tied: int | None = None,
    players_after: int | None = None,
    leader_took: int | None = None,
    house: HouseRules | None = None,
) -> HandAdvice:
    """Rank every move. By default you are the first of two, or the last if there is a hand to beat.

    `tied` counts those who hold the hand to beat, and `leader_took` the first player's rolls.
    """
    house = house or HouseRules()
    typed, poker = read_roll(dice, DICE, NAME.lower())
    roll = tuple(sorted(typed))
    if beat is None:
        if tied is not None or leader_took is not None:
            raise InputError("--tied and --leader-took are about earlier players: add --beat HAND.")
        after = whole(
            1 if players_after is None else players_after,
            "Without a hand to beat, the players after you",
            1,
            MAX_PLAYERS - 1,
        )
        seat, best = Seat(house, ROLLS, after, 0), None
    else:
        seat, best = _later_seat(house, tied, players_after, leader_took), _to_beat(beat, poker)
    most = seat.rolls - 1
    left = most if rolls_left is None else whole(rolls_left, "Rolls left", 0, most)

    keeps, numbers = keep_moves(roll)
    moves = [Stand(), *(keeps if left else ())]
    rows = [lattice(DICE).index[roll], *(numbers if left else ())]
    prospects = move_prospects(seat, strength(house, best) if best else 0, left)[rows].clip(0, 1)
    results = {
        move: {"win": win, "tie": max(unbeaten - win, 0.0), "lose": 1 - unbeaten}
        for move, (_, win, unbeaten) in zip(moves, prospects.tolist(), strict=True)
    }
    order = tuple(
        Ranked(*move[:3], **results[move.move])
        for move in ranked(moves, prospects[:, 0], CHANCE_TIE)
    )
    beat_name = hand_name(house, best, poker) if best else None
    return HandAdvice(roll, left, seat.after, hand_name(house, roll, poker), beat_name, order)


def _to_beat(beat: DiceLike, poker: bool) -> Dice:
    with prefixed("In the hand to beat: "):
        roll, in_poker_faces = read_roll(beat, DICE, NAME.lower())
    if in_poker_faces != poker:
        raise InputError("One hand is in pips and the other in poker faces: write both alike.")
    return roll


def _later_seat(house: HouseRules, tied: int | None, after: int | None, took: int | None) -> Seat:
    if house.leader_sets_rolls and took is None:
        raise InputError("The first player sets the number of rolls: add --leader-took N.")
    seat = Seat(
        replace(house, leader_sets_rolls=took is not None),
        whole(ROLLS if took is None else took, "The leader's rolls", 1, ROLLS),
        whole(after or 0, "Players after you", 0, MAX_PLAYERS - 2),
        whole(1 if tied is None else tied, "Tied players", 1, MAX_PLAYERS - 1),
    )
    if (players := seat.holders + 1 + seat.after) > MAX_PLAYERS:
        raise InputError(f"That makes {players} players, but the limit is {MAX_PLAYERS}.")
    return seat


def seats(players: int = 2, *, house: HouseRules | None = None) -> Seats:
    """What a table of perfect players can expect before the first roll."""
    house = house or HouseRules()
    shares, winning = whole_game(house, whole(players, "Players", 2, MAX_PLAYERS))
    by_rank = dict(zip(reversed(ranks(house)), winning[::-1].tolist(), strict=True))
    return Seats(tuple(shares.tolist()), by_rank)
