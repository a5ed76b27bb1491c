"""What stands round the rules of a cheat sheet, the same in every front end."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rollwise.base.sentences import BoxName, Sentence, paragraph, say
from rollwise.cheat_sheet.simple import wanted_line
from rollwise.cheat_sheet.trial import GAMES
from rollwise.rules.dice import show_dice
from rollwise_cli.wording.figures import points
from rollwise_cli.wording.lessons import card_words
from rollwise_cli.wording.words import box_name, move_name, roll_words

if TYPE_CHECKING:
    from rollwise import CheatSheet

KEEP_TITLE, BOX_TITLE = say("What to keep"), say("Which box to fill")


def title(sheet: CheatSheet) -> Sentence:
    return say("{game}: a cheat sheet", game=sheet.game.name)


def promise(sheet: CheatSheet) -> Sentence:
    # The three figures should add up as they are printed.
    loss = round(sheet.optimum, 2) - round(sheet.value, 2)
    mean = say("Followed to the letter, it averages {mean} points.", mean=points(sheet.value))
    if loss <= 0:
        return paragraph([mean, say("Best play averages no more.")])
    best = say(
        "Best play averages {best}, so it gives up {loss} a game.",
        best=points(sheet.optimum),
        loss=points(loss),
    )
    return paragraph([mean, best])


def worst_blunder(sheet: CheatSheet) -> list[Sentence]:
    if sheet.worst is None:
        return []
    loss, card, dice, left, played, best = sheet.worst
    blunder = say(
        "Its worst move in {games:,} games lost {loss} points: {played} on {roll}, "
        "where {best} is best.",
        games=GAMES,
        loss=points(loss, 1),
        played=move_name(played, sheet.game),
        roll=roll_words(show_dice(dice), left),
        best=move_name(best, sheet.game),
    )
    return [paragraph([blunder, card_words(card, list_open=True)])]


def box_lists(sheet: CheatSheet) -> list[tuple[str, list[Sentence] | list[BoxName]]]:
    """A simple sheet's two lists, each after the note that says how to use it."""
    game, (how_to_take, how_to_use_up) = sheet.game, sheet.box_notes
    return [
        (how_to_take, [wanted_line(game, *line) for line in sheet.boxes_to_take.items()]),
        (how_to_use_up, [box_name(game, box) for box in sheet.boxes_to_use_up]),
    ]


def par_table(sheet: CheatSheet) -> tuple[list[str], list[list[str]]]:
    """The header, and a row for each box."""
    rows = [[box.name, *map(str, sheet.pars[box.id])] for box in sheet.game.boxes]
    has_two_pars = any(len(pars) > 1 for pars in sheet.pars.values())
    return ["Box", "Par, bonus in play", "Par, settled"] if has_two_pars else ["Box", "Par"], rows
