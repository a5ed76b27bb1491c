"""What a player can do to a match. A request names its action by one key."""

from __future__ import annotations

from collections.abc import Callable
from itertools import takewhile

from rollwise import Announce, Match
from rollwise.base.sentences import say
from rollwise.base.text import whole
from rollwise.match.events import Entry
from rollwise.match.parser import after_writing
from rollwise.match.variants import variant
from rollwise_cli.views.request import Request

_THE_SEAT = say("The seat")


def acted(match: Match, request: Request) -> Match:
    """The match after the request's action, if it has one."""
    for key, action in _ACTIONS.items():
        if request.has(key):
            return action(match, request)
    return match


def _moved(match: Match, request: Request) -> Match:
    """With real dice the page sends a whole turn: its last `dice`, and any `rolls` before them."""
    move = request.need("move", str, list)
    if not request.has("dice"):
        return match.play(move)
    dice, left = request.need("dice", list), request.need("left", int)
    spent, rolls = request.get("spent", int) or 0, request.parts("rolls")
    if _leaves_no_roll_out(match, len(rolls), left, spent):
        for roll in takewhile(lambda roll: roll.has("keep"), rolls):
            match = match.roll(roll.need("dice", list))
            if request.has("announced") and match.steps[-1].moment.first:
                match = match.play(Announce(request.need("announced", str)))
            match = match.play(roll.need("keep", list))
    box = move if match.cards else None
    return match.enter(box, dice=dice, rolls_left=left, bonus_rolls_used=spent)


def _leaves_no_roll_out(match: Match, earlier_rolls: int, left: int, spent: int) -> bool:
    moments = match.variant.first_moment(match.situation).onward()
    ends = [(moment.rolls_left, moments[0].bonus - moment.bonus) for moment in moments]
    return (earlier_rolls, (left, spent)) in enumerate(ends)


def written_entry(request: Request) -> tuple[int, Entry]:
    write = request.part("write")
    entry = Entry(
        write.need("box", str),
        write.get("points", int),
        rolls_left=write.get("left", int),
        bonus_rolls_used=write.get("spent", int) or 0,
    )
    return write.need("seat", int), entry


def _hand_corrected(match: Match, request: Request) -> Match:
    """The match with another hand for one player, and all else as it was."""
    hand = request.part("hand")
    seat = whole(hand.need("seat", int), _THE_SEAT, 0, len(match.hands) - 1)
    again = match.before_roll(0)
    for step in match.steps:
        if step.seat == seat and not step.ends_turn:
            continue
        if step.seat == seat or step.known != "rolls":
            dice = hand.need("dice", list) if step.seat == seat else step.dice
            left = min(step.rolls_left, again.variant.first_moment(again.situation).rolls_left)
            again = again.enter(dice=dice, rolls_left=left)
        else:
            again = again.roll(step.dice)
            if again.pending and step.move:
                again = again.play(step.move)
    return again


def _renamed(match: Match, request: Request) -> Match:
    rename, names = request.part("rename"), list(match.players)
    seat = whole(rename.need("seat", int), _THE_SEAT, 0, len(names) - 1)
    names[seat] = rename.need("name", str)
    return match.renamed(names)


def _joined(match: Match, request: Request) -> Match:
    """A new match from these cards, in which a new player takes the last seat and catches up."""
    return Match.start(
        match.variant,
        [*match.players, request.need("add", str)],
        bots=[*match.bots, None],
        own_dice=match.own_dice,
        cards=[*match.cards, None],
    )


def _again(match: Match, request: Request) -> Match:
    """The same players in a new game. House rules stay if the game does."""
    kind = variant(request.catalog.any_game(request.need("again", str)))
    if kind.id == match.variant.id:
        kind = match.variant
    players, bots = match.players, match.bots
    if len(players) < kind.players[0]:
        players, bots = (
            (*players, request.opponent()),
            (*bots, None if match.own_dice else "medium"),
        )
    return Match.start(kind, players, bots=bots, own_dice=match.own_dice)


_ACTIONS: dict[str, Callable[[Match, Request], Match]] = {
    "move": _moved,
    "dice": lambda match, request: match.roll(request.need("dice", list)),
    "write": lambda match, request: after_writing(match, *written_entry(request)),
    "hand": _hand_corrected,
    "rename": _renamed,
    "add": _joined,
    "again": _again,
    "undo": lambda match, _: match.undo(),
}
