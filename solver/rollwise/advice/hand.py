"""The best move in classic poker dice, and what each seat can expect."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from rollwise.advice.ranking import Ranked, keep_moves, moves_as_html, ranked
from rollwise.base.errors import InputError, at
from rollwise.base.sentences import Argument, Sentence, say
from rollwise.base.text import whole
from rollwise.cards.moves import Move, Stand, show_move
from rollwise.goals.showdown import Seat, move_prospects, whole_game
from rollwise.model.ties import CHANCE_TIE
from rollwise.rules.dice import DiceLike, read_roll, show_dice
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
    #: The most rolls that each player was taken to have.
    rolls: int = ROLLS
    #: In the open: the name of the hand that the other player shows, and will reroll.
    vs: str | None = None
    #: The seat, and the strength of the hand to beat.
    facing: tuple[Seat, int] | None = None

    @property
    def best(self) -> Move:
        return self.moves[0].move

    @property
    def exact(self) -> bool:
        return True

    def to_json(self) -> dict[str, Any]:
        moves = [move.to_json() for move in self.moves]
        return _HEADING | {"rolls": self.rolls, "hand": self.hand, "moves": moves}

    def __repr__(self) -> str:
        share = self.moves[0].value
        return f"<HandAdvice {self._question()}: {show_move(self.best)}, for {share:.2%}>"

    def _repr_html_(self) -> str:
        return moves_as_html(self._question(), self.moves, is_chance=True)

    def _question(self) -> str:
        return f"{show_dice(self.dice)}, rolls_left={self.rolls_left}"


class Seats(NamedTuple):
    #: Each seat's share of the pot, in playing order.
    shares: tuple[float, ...]
    #: How often the winning hand has each rank, from the best rank down.
    ranks: Mapping[str, float]
    #: The most rolls that each player was taken to have.
    rolls: int = ROLLS

    def to_json(self) -> dict[str, Any]:
        return _HEADING | {"rolls": self.rolls, "seats": list(self.shares), "ranks": self.ranks}


def advise_hand(
    dice: DiceLike,
    *,
    rolls_left: int | None = None,
    beat: DiceLike | None = None,
    tied: int | None = None,
    players_after: int | None = None,
    leader_took: int | None = None,
    house: HouseRules | None = None,
    rolls: int | None = None,
    vs: DiceLike | None = None,
) -> HandAdvice:
    """Rank every move. By default you are the first of two, or the last if there is a hand to beat.

    `tied` counts those who hold the hand to beat, and `leader_took` the first player's rolls.
    `vs` is the first roll of the one player after you, where both have rolled in the open.
    """
    house = _house(house, rolls)
    typed, poker = read_roll(dice, DICE, NAME.lower())
    roll = tuple(sorted(typed))
    best = None if beat is None else _other_hand(beat, poker, say("In the hand to beat"))
    shown = None if vs is None else _other_hand(vs, poker, say("In the other player's dice"))
    if best is None:
        _check_nobody_played(tied, leader_took)
        seat = _first_seat(house, players_after, shown)
    else:
        _check_nothing_shown(shown)
        seat = _later_seat(house, tied, players_after, leader_took)
    now = seat.first_moment
    if rolls_left is not None:
        now = now.with_rolls_left(whole(rolls_left, say("Rolls left"), 0, now.rolls_left))

    moves: list[Move] = [Stand()]
    rows = [lattice(DICE).index[roll]]
    if now.can_keep:
        keeps, numbers = keep_moves(roll)
        moves += keeps
        rows += numbers.tolist()
    facing = seat, strength(house, best) if best else 0
    prospects = move_prospects(*facing, now)[rows].clip(0, 1)
    results = {
        move: {"win": win, "tie": max(unbeaten - win, 0.0), "lose": 1 - unbeaten}
        for move, (_, win, unbeaten) in zip(moves, prospects.tolist(), strict=True)
    }
    order = tuple(
        Ranked(*move[:3], **results[move.move])
        for move in ranked(moves, prospects[:, 0].tolist(), CHANCE_TIE)
    )

    def name(hand: Dice | None) -> str | None:
        return hand_name(house, hand, poker) if hand else None

    own = hand_name(house, roll, poker)
    return HandAdvice(
        roll, now.rolls_left, seat.after, own, name(best), order, seat.rolls, name(shown), facing
    )


def _house(house: HouseRules | None, rolls: int | None) -> HouseRules:
    house = house or HouseRules()
    return house if rolls is None else replace(house, rolls=rolls)


def _other_hand(dice: DiceLike, poker: bool, place: Sentence) -> Dice:
    with at(place):
        roll, in_poker_faces = read_roll(dice, DICE, NAME.lower())
    if in_poker_faces != poker:
        raise InputError(
            say("One hand is in pips and the other in poker faces."),
            code="mixed-faces",
            fix=say("Write both alike."),
        )
    return roll


def _check_nobody_played(tied: int | None, leader_took: int | None) -> None:
    if tied is not None or leader_took is not None:
        raise InputError(
            say("There is no hand to beat, so nobody has played yet."),
            code="needs-beat",
            fix=say(
                "{tied} and {took} are about earlier players: add {beat}.",
                tied=Argument("tied"),
                took=Argument("leader_took"),
                beat=Argument("beat"),
            ),
        )


def _check_nothing_shown(shown: Dice | None) -> None:
    if shown is not None:
        raise InputError(
            say("The other player's hand cannot both stand and still be rerolled."),
            code="beat-and-vs",
            fix=say(
                "Give {vs} for dice that will still be rerolled, or {beat} for a hand that stands, "
                "but not both.",
                vs=Argument("vs"),
                beat=Argument("beat"),
            ),
        )


def _first_seat(house: HouseRules, after: int | None, shown: Dice | None) -> Seat:
    what = say("Without a hand to beat, the players after you")
    after = 1 if after is None else whole(after, what, 1, MAX_PLAYERS - 1)
    if shown is None:
        if house.in_the_open:
            raise InputError(
                say("In the open, you see the other player's dice."),
                code="needs-vs",
                fix=say("Add {vs}.", vs=Argument("vs")),
            )
        return Seat(house, house.rolls, after, 0)
    _check_two(after + 1)
    return Seat(house, house.rolls, after, 0, lattice(DICE).roll_number(shown))


def _check_two(players: int) -> None:
    if players != 2:
        raise InputError(
            say("Poker dice in the open is for two players, not {players}.", players=players),
            code="open-needs-two",
        )


def _later_seat(house: HouseRules, tied: int | None, after: int | None, took: int | None) -> Seat:
    if house.leader_sets_rolls and took is None:
        raise InputError(
            say("The first player sets the number of rolls."),
            code="needs-leader-took",
            fix=say("Add {took}.", took=Argument("leader_took")),
        )
    seat = Seat(
        replace(house, leader_sets_rolls=took is not None),
        whole(house.rolls if took is None else took, say("The leader's rolls"), 1, house.rolls),
        whole(after or 0, say("Players after you"), 0, MAX_PLAYERS - 2),
        whole(1 if tied is None else tied, say("Tied players"), 1, MAX_PLAYERS - 1),
    )
    if (players := seat.holders + 1 + seat.after) > MAX_PLAYERS:
        raise InputError(
            say(
                "That makes {players} players, but the limit is {most}.",
                players=players,
                most=MAX_PLAYERS,
            ),
            code="too-many-players",
        )
    if house.in_the_open:
        _check_two(players)
    return seat


def seats(players: int = 2, *, house: HouseRules | None = None, rolls: int | None = None) -> Seats:
    """What a table of perfect players can expect before the first roll."""
    house, players = _house(house, rolls), whole(players, say("Players"), 2, MAX_PLAYERS)
    if house.in_the_open:
        _check_two(players)
    shares, winning = whole_game(house, players)
    by_rank = dict(zip(reversed(ranks(house)), winning[::-1].tolist(), strict=True))
    return Seats(tuple(shares.tolist()), by_rank, house.rolls)
