"""A position that has no history, such as a link: one player's card, or their seat at poker dice.

Its keys are those of a link. Advice is always about a position, so a match gives one too.
"""

from __future__ import annotations

from typing import Any

from rollwise import Card, HouseRules, InputError, Match
from rollwise.base.text import listed, whole
from rollwise.cards.card import rerolls
from rollwise.cards.corrections import corrected
from rollwise.match.variants import variant
from rollwise.rules.dice import read_roll, show_dice
from rollwise.rules.hands import DICE
from rollwise_cli.views.cards import card_view
from rollwise_cli.views.request import Json, Request, house_keys

_FIRST_SEAT = {"beat": None, "facing": None, "tied": 1, "after": 1}


def position_in(match: Match) -> Json:
    """What the player whose turn it is knows."""
    seat, house = match.seat, match.game
    if not isinstance(house, HouseRules):
        others = match.cards[seat + 1 :] + match.cards[:seat]
        return {"card": str(match.cards[seat]), "vs": [str(card) for card in others]}
    position = house_keys(house) | _FIRST_SEAT | {"after": len(match.players) - 1 - seat}
    if not match.hands:
        return position | {"facing": sorted(match.shown) or None}
    best, took = sorted(match.hands[match.leaders[0]]), match.variant.rerolls(match) + 1
    return position | {"beat": best, "tied": len(match.leaders), "took": took}


def cards_in(request: Request) -> list[Card]:
    """The player's card, and then the opponents' in the order in which they move."""
    position, game = request.part("position"), request.game()
    texts = [position.get("card", str), *position.each("vs", str)]
    whole(len(texts), "The number of players", 1, variant(game).players[-1])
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
        raise InputError("In the open, the advice depends on the other's roll: enter it.")
    return {"house": house, "vs": poker_faces(facing)}


def table(request: Request) -> Json:
    return _poker_table(request) if request.is_poker() else _card_table(request)


def _poker_table(request: Request) -> Json:
    # The next hand has a hand to beat of its own.
    position = request.need("position", dict) | (_FIRST_SEAT if request.has("move") else {})
    seat, kind = request.part("position"), variant(request.part("position").house())
    is_capped = position.get("beat") and seat.flag("leader_sets_rolls")
    return {
        "game": kind.id,
        "source": position,
        "position": position,
        "players": [{"name": "You", "turn": []}],
        "seat": 0,
        "rerolls": min((is_capped and seat.get("took", int)) or kind.rolls, kind.rolls) - 1,
        "rules": kind.sentences(),
    }


def _card_table(request: Request) -> Json:
    cards = cards_in(request)
    if request.has("write"):
        write = request.part("write")
        seat = whole(write.need("seat", int), "The seat", 0, len(cards) - 1)
        cards[seat] = corrected(cards[seat], write.need("box", str), write.get("points", int))
    elif request.has("move"):
        cards[0] = cards[0].fill(
            request.need("move", str), request.need("dice", list), request.need("left", int)
        )
    own, *others = cards
    position = request.need("position", dict) | {"card": str(own), "vs": list(map(str, others))}
    names = ["You", *(f"Opponent {n}" if others[1:] else "Opponent" for n in range(1, len(cards)))]
    players = zip(names, cards, strict=True)
    return {
        "game": own.game.id,
        "source": position,
        "players": [{"name": name, "card": card_view(card), "turn": []} for name, card in players],
        "seat": 0,
        "rerolls": rerolls(own),
    } | ({"position": position} if own.open else _ending(names, cards))


def _ending(names: list[str], cards: list[Card]) -> Json:
    """What there is to say once the player's own card is full."""
    if playing := [name for name, card in zip(names, cards, strict=True) if card.open]:
        has = "have" if playing[1:] else "has"
        return {"note": f"You are done, but {listed(playing)} still {has} a turn: write it in."}
    if any(card.total is None for card in cards):
        return {"result": "Game over. The card does not give the total."}
    match = Match.start(cards[0].game, names, cards=cards)
    return ending_of(match)


def ending_of(match: Match) -> Json:
    winners = match.leaders if match.players[1:] else ()
    result = (match.result or "").replace("The winner is You with", "You win with")
    return {"result": result, "winners": winners}
