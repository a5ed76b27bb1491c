"""The flags that commands share, so that they agree."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

import rollwise
from rollwise.base.errors import InputError, at
from rollwise.base.sentences import paragraph, say

F = TypeVar("F", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return apply


def complete_game(ctx: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
    from rollwise.rules.files import CLASSIC_POKER, built_in_ids

    cardless = [CLASSIC_POKER] if ctx.command.name in ("play", "review", "games") else []
    games = [CompletionItem(id) for id in (*built_in_ids(), *cardless) if id.startswith(typed)]
    return games or [CompletionItem(typed, type="file")]


dice = click.argument("dice", nargs=-1)
as_json = click.option("--json", "as_json", is_flag=True, help="Answer in JSON.")
show_all = click.option("--all", "show_all", is_flag=True, help="Show every move.")
threads = click.option(
    "--threads", type=int, metavar="N", help="Threads to use.  [default: one a core]"
)
seed = click.option("--seed", type=int, metavar="N", help="The same seed gives the same dice.")
announced = click.option(
    "--announced", metavar="BOX", help="The box that was announced in this turn, as in Yamb."
)
rolls_left = click.option(
    "--rolls-left",
    "-r",
    type=int,
    metavar="N",
    help="Rerolls still allowed.  [default: all, as after the first roll]",
)
game = click.option(
    "--game",
    "-g",
    envvar="ROLLWISE_GAME",
    metavar="NAME|FILE",
    shell_complete=complete_game,
    help="A game from `rollwise games`, or a rule file.  [default: $ROLLWISE_GAME, or dice-poker]",
)
card = _together(
    game,
    click.option(
        "--card",
        "-c",
        metavar="CARD|FILE",
        multiple=True,
        help='Your card, as "ones=3, fours=12" or a score sheet.  [default: empty]',
    ),
    click.option(
        "--open",
        "open_",
        metavar="LIST",
        multiple=True,
        help="Or just your open boxes: sixes+chance.",
    ),
    click.option("--upper", type=int, metavar="N", help="With --open: the sum of ones to sixes."),
    click.option("--total", type=int, metavar="N", help="With --open: your score so far."),
    click.option("--player", metavar="NAME", help="Your column of the score sheet."),
)
goal = _together(
    click.option("--target", type=int, metavar="N", help="Play for a final score of N or more."),
    click.option(
        "--vs",
        metavar="CARD|FILE",
        multiple=True,
        help="Play to beat this card, or this final total. Repeat it for more, in playing order.",
    ),
)


def _wanted(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> object:
    if len(set(given)) <= 1:
        return given[0] if given else None
    # The library would take a list of single dice as one set of dice.
    return [[each] if len(each.strip()) == 1 else each for each in dict.fromkeys(given)]


for_ = click.option(
    "--for",
    "for_",
    metavar="WHAT",
    multiple=True,
    callback=_wanted,
    help="Play for a box or dice such as 333 (given twice: for either), upper-bonus or this-turn.",
)
why = click.option(
    "--why",
    is_flag=False,
    flag_value="",
    metavar="[MOVE]",
    help='Say why, against the runner-up or a move such as "keep 44". --all says more.',
)
force = click.option("--force", is_flag=True, help="Replace the file if it is there.")
house = _together(
    click.option(
        "--straights",
        type=click.Choice(["high", "normal", "none"], case_sensitive=False),
        default="normal",
        help="Poker dice: a straight beats a full house (high), or is a bust (none).",
    ),
    click.option("--no-kickers", is_flag=True, help="Poker dice: spare dice don't break ties."),
    click.option(
        "--leader-sets-rolls",
        is_flag=True,
        help="Poker dice: nobody gets more rolls than the first player took.",
    ),
    click.option("--wild", metavar="FACE", help="Poker dice: this face stands for any other."),
)


def position(
    game: str | None,
    card: tuple[str, ...],
    open_: tuple[str, ...],
    upper: int | None,
    total: int | None,
    player: str | None,
    **goal: Any,
) -> dict[str, Any]:
    """The library's arguments for the card and goal flags."""
    from rollwise.rules.files import is_classic_poker

    if game and is_classic_poker(game):
        raise InputError(
            say("Classic poker dice has no card."),
            code="no-card",
            fix=say("Try: rollwise hand AAK109"),
        )
    short = {"open": "+".join(open_) if open_ else None, "upper": upper, "total": total}
    parts = list(map(card_or_file, card))
    parts += [f"{key}={value}" for key, value in short.items() if value is not None]
    if len(parts) > 1 and any(isinstance(part, Path) for part in parts):
        raise InputError(
            say("A score sheet is the whole card."),
            code="sheet-with-card",
            fix=say("Give no other part of a card with it."),
        )
    if "vs" in goal:
        goal["vs"] = list(map(card_or_file, goal["vs"])) or None
    own = ", ".join(map(str, parts)) if len(parts) > 1 else next(iter(parts), None)
    return {"game": rollwise.game(game), "card": own, "player": player, **goal}


def card_or_file(text: str) -> str | Path:
    path = os.path.expanduser(text)
    looks_like_file = re.search(r"^(?!open\b)[^=]*\.[A-Za-z]{2,4}$|^[^=:]*[/\\][^=:]", text)
    is_file = looks_like_file or (os.path.exists(path) and not text.isdecimal())
    return Path(path) if is_file else text


def house_rules(
    straights: str, no_kickers: bool, leader_sets_rolls: bool, wild: str | None
) -> rollwise.HouseRules:
    return rollwise.HouseRules(
        straights=straights, kickers=not no_kickers, leader_sets_rolls=leader_sets_rolls, wild=wild
    )


def typed_dice(words: tuple[str, ...], example: str) -> tuple[str, bool]:
    """The dice arguments as one text, and whether they are poker faces."""
    from rollwise.rules.dice import read_dice

    if not words:
        raise InputError(
            say("No dice given."),
            code="no-dice",
            fix=say("Try: rollwise {example}", example=example),
        )
    typed = " ".join(words)
    try:
        return typed, read_dice(typed)[1]
    except InputError as error:
        # The shell hands over the rest of an unquoted card as more dice.
        if any(re.search(r"=|[^\W\d]{2}", word) for word in words[1:]):
            quotes = say("Put quotes round a card that has spaces.")
            error.fix = paragraph([error.fix, quotes]) if error.fix else quotes
        raise


def roll_and_why(
    words: tuple[str, ...], why: str | None, count: int
) -> tuple[tuple[str, ...], str | None]:
    """In `advise --why 13244`, what follows the flag is the roll and not a move."""
    from rollwise.rules.dice import read_dice

    with suppress(InputError):
        if why and read_dice(why) and len(read_dice(" ".join(words))[0]) < count:
            return (why, *words), ""
    return words, why


def named_move(
    why: str | None,
    card: rollwise.Card | None,
    advice: rollwise.Advice | rollwise.HandAdvice,
    poker: bool,
) -> rollwise.Move | None:
    """The move that --why asks about, if it names one."""
    if not why:
        return None
    from rollwise.match.moves import legal_move

    with at(say("In --why")):
        return legal_move(why, card, advice.dice, advice.rolls_left, poker)
