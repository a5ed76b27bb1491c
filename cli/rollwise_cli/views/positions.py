"""A position that has no history, such as a link: one player's card, or their seat at poker dice.

Its keys are those of a link. Advice is always about a position, so a match gives one too.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rollwise import Card, InputError, Match
from rollwise.base.sentences import Sentence, all_of, say, say_counted
from rollwise.base.text import whole
from rollwise.cards.card import card_at, moment_of
from rollwise.match.scorecard import OneSeat
from rollwise.match.variants import Variant, variant
from rollwise.model.budget import Moment
from rollwise.rules.dice import read_roll, show_dice
from rollwise.rules.hands import DICE
from rollwise_cli.views.actions import written_entry
from rollwise_cli.views.cards import card_view
from rollwise_cli.views.request import Json, Request, house_keys

_FIRST_SEAT = {"beat": None, "facing": None, "tied": 1, "after": 1}


def position_in(match: Match) -> Json:
    """What the player whose turn it is knows."""
    return (house_of(match.variant) or {}) | match.variant.position(match.situation)


def house_of(kind: Variant) -> Json | None:
    return house_keys(kind.house) if kind.house else None


def rolls_in_hand(first: Moment, now: Moment) -> Json:
    return {"rerolls": first.rolls_left, "bonus_rolls": now.bonus}


def cards_in(request: Request) -> list[Card]:
    """The cards as they stand, once this turn has `spent` bonus rolls or `announced` a box."""
    own, *others = _cards_before_the_turn(request)
    spent = whole(request.get("spent", int) or 0, say("Bonus rolls used"), 0, own.bonus_rolls)
    own = replace(own, bonus_rolls_spent=own.bonus_rolls_spent + spent)
    announced = request.get("announced", str)
    return [own.announce(announced) if announced else own, *others]


def _cards_before_the_turn(request: Request) -> list[Card]:
    """The player's card, and then the opponents' in the order in which they move."""
    position, game = request.part("position"), request.game()
    texts = [position.get("card", str), *position.each("vs", str)]
    whole(len(texts), say("The number of players"), 1, variant(game).players[-1])
    return [game.card(text) for text in texts]


def poker_faces(dice: list[int]) -> str:
    return show_dice(read_roll(dice, DICE, "poker dice")[0], poker=True)


def seat_in(position: Request) -> dict[str, Any]:
    """The arguments of `advise_hand`, but for the player's own dice."""
    house = position.house()
    seat = {"house": house, "players_after": position.get("after", int)}
    if beat := position.get("beat", list):
        took = position.get("took", int) if house.leader_sets_rolls else None
        tied = position.get("tied", int)
        return seat | {"beat": poker_faces(beat), "tied": tied, "leader_took": took}
    if not house.in_the_open:
        return seat
    if not (facing := position.get("facing", list)):
        cause = say("In the open, the advice depends on the other's roll.")
        raise InputError(cause, code="shown-roll-needed", fix=say("Enter it."))
    return {"house": house, "vs": poker_faces(facing)}


def table(request: Request) -> Json:
    return _poker_table(request) if request.is_poker() else _card_table(request)


def _poker_table(request: Request) -> Json:
    position, seat = request.need("position", dict), request.part("position")
    kind = variant(seat.house())
    rolls = kind.rolls
    if request.has("move"):
        # The next hand has a hand to beat of its own.
        position = position | _FIRST_SEAT
    elif position.get("beat") and seat.flag("leader_sets_rolls"):
        rolls = min(seat.get("took", int) or rolls, rolls)
    first = Moment(rolls - 1, first=True)
    return rolls_in_hand(first, first) | {
        "game": kind.id,
        "house": house_of(kind),
        "own_dice": True,
        "source": position,
        "position": position,
        "players": [{"name": request.you(), "turn": []}],
        "seat": 0,
        "rules": kind.sentences(),
    }


def _card_table(request: Request) -> Json:
    match = _after_action(request)
    position = request.need("position", dict) | position_in(match)
    players = zip(match.players, match.cards, strict=True)
    first = match.variant.first_moment(match.situation)
    view = rolls_in_hand(first, first) | {
        "game": match.variant.id,
        "house": None,
        "own_dice": True,
        "source": position,
        "players": [{"name": name, "card": card_view(card), "turn": []} for name, card in players],
        "seat": 0,
    }
    return view | ({"position": position} if match.cards[0].open else _own_ending(match, request))


def _after_action(request: Request) -> Match:
    """The cards as a match in which only the first seat plays."""
    own, *others = _cards_before_the_turn(request)
    opponents = [f"{request.opponent()} {number}" for number in range(1, len(others) + 1)]
    names = [request.you(), *([request.opponent()] if len(others) == 1 else opponents)]

    def joined(card: Card) -> Match:
        return Match.start(OneSeat(request.game()), names, own_dice=True, cards=[card, *others])

    if request.has("write"):
        seat, entry = written_entry(request)
        return joined(own).correct(seat, entry.box or "", entry.points)
    if request.has("move"):
        left = request.need("left", int)
        # A link's card may leave out the saved rerolls that `left` counts.
        return joined(card_at(own, moment_of(own, left))).enter(
            request.need("move", str),
            dice=request.need("dice", list),
            rolls_left=left,
            bonus_rolls_used=request.get("spent", int) or 0,
        )
    return joined(own)


def _own_ending(match: Match, request: Request) -> Json:
    """What there is to say once the player's own card is full."""
    playing = [name for name, card in zip(match.players, match.cards, strict=True) if card.open]
    if playing:
        note = say_counted(
            "You are done, but {players} still has a turn: write it in.",
            "You are done, but {players} still have a turn: write it in.",
            len(playing),
            players=all_of(playing),
        )
        return {"note": note}
    if any(card.total is None for card in match.cards):
        return {"result": say("Game over. The card does not give the total.")}
    return ending_of(match, request)


def ending_of(match: Match, request: Request) -> Json:
    winners = match.leaders if len(match.players) > 1 else ()
    result: Sentence | str | None = match.result
    if [match.players[seat] for seat in winners] == [request.you()]:
        result = say("You win with {best}.", best=match.standing(winners[0]))
    return {"result": result, "winners": winners}
