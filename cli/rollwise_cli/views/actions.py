"""What a player can do to a match. A request names its action by one key."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from rollwise import HouseRules, InputError, Match
from rollwise.base.text import whole
from rollwise.match.history import at_start
from rollwise.match.seating import player_names
from rollwise_cli.views.request import Request


def acted(match: Match, request: Request) -> Match:
    """The match after the request's action, if it has one."""
    for key, action in _ACTIONS.items():
        if request.has(key):
            return action(match, request)
    return match


def _moved(match: Match, request: Request) -> Match:
    move = request.need("move", str, list)
    if not request.has("dice"):
        return match.play(move)
    dice, left, rolls = (
        request.need("dice", list),
        request.need("left", int),
        request.parts("rolls"),
    )
    if left + len(rolls) == match.variant.rerolls(match):
        for roll in rolls:
            if not roll.has("keep"):
                break
            match = match.roll(roll.need("dice", list)).play(roll.need("keep", list))
    return match.enter(move if match.cards else None, dice=dice, rolls_left=left)


def _written(match: Match, request: Request) -> Match:
    write = request.part("write")
    seat, box, points = write.need("seat", int), write.need("box", str), write.get("points", int)
    if seat == match.seat and match.wants_dice and points is not None:
        # Points that cannot be this turn's are those of an earlier one.
        with suppress(InputError):
            if not request.flag("had_dice"):
                return match.enter(box, points=points, rolls_left=write.get("left", int))
    return match.correct(seat, box, points)


def _hand_corrected(match: Match, request: Request) -> Match:
    """The match with another hand for one player, and all else as it was."""
    hand = request.part("hand")
    seat = whole(hand.need("seat", int), "The seat", 0, len(match.hands) - 1)
    again = replace(at_start(match), shown=match.shown)
    for step in match.steps:
        if step.seat == seat and not step.ends_turn:
            continue
        left = min(step.rolls_left, again.variant.rerolls(again))
        if step.seat == seat or step.known != "rolls":
            dice = hand.need("dice", list) if step.seat == seat else step.dice
            again = again.enter(dice=dice, rolls_left=left)
        else:
            again = again.roll(step.dice)
            again = again.play(step.move) if again.pending and step.move else again
    return again


def _renamed(match: Match, request: Request) -> Match:
    rename, names = request.part("rename"), list(match.players)
    names[whole(rename.need("seat", int), "The seat", 0, len(names) - 1)] = rename.need("name", str)
    return replace(match, players=player_names(names, match.variant.players))


def _joined(match: Match, request: Request) -> Match:
    """A new match from these cards, in which a new player takes the last seat and catches up."""
    return Match.start(
        match.game,
        [*match.players, request.need("add", str)],
        bots=[*match.bots, None],
        own_dice=match.own_dice,
        cards=[*match.cards, None],
    )


def _again(match: Match, request: Request) -> Match:
    game = request.catalog.any_game(request.need("again", str))
    players, bots = match.players, match.bots
    if isinstance(game, HouseRules):
        game = match.game if isinstance(match.game, HouseRules) else game
        if not players[1:]:
            players, bots = (*players, "Opponent"), (*bots, None if match.own_dice else "medium")
    return Match.start(game, players, bots=bots, own_dice=match.own_dice)


_ACTIONS: dict[str, Callable[[Match, Request], Match]] = {
    "move": _moved,
    "dice": lambda match, request: match.roll(request.need("dice", list)),
    "write": _written,
    "hand": _hand_corrected,
    "rename": _renamed,
    "add": _joined,
    "again": _again,
    "undo": lambda match, _: match.undo(),
}
