"""What stands round the best move: the table of moves, and remarks on the position."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rollwise.base.sentences import Sentence, paragraph, say, say_counted
from rollwise.cards.moves import Score
from rollwise.model.budget import Moment
from rollwise.model.ties import CHANCE_TIE
from rollwise.rules.describe import ORDER_RULES
from rollwise.rules.rules import boxes_before
from rollwise_cli.wording.figures import (
    Shown,
    apart,
    chance_within,
    percent,
    points,
    share,
    show_loss,
    show_margin,
)
from rollwise_cli.wording.words import box_of, doing

if TYPE_CHECKING:
    from rollwise import Advice, Card, HandAdvice, Odds, Ranked

ESTIMATE = say("This is an estimate, not an exact answer.")
BOX_ALONE = say("This plays for nothing else, and jokers don't count.")
TURN_ALONE = say("This takes no heed of later turns.")
_ASSUMPTIONS = {
    "points": say(
        "It assumes play for points after this turn, corrected for what play to win adds."
    ),
    "endgame": say("It assumes that those with hardly a chance make no difference to the others."),
    "bells": say(
        "It assumes play for points after this turn, with scores that follow a bell curve."
    ),
}


class Figures(NamedTuple):
    """A heading of the table of moves, and a cell for each move."""

    title: Sentence
    cells: Sequence[Shown | str]


def advice_figures(advice: Advice, moves: Sequence[Ranked]) -> list[Figures]:
    expected = say("Points to come") if advice.card.total is None else say("Expected final")
    if advice.played_for.is_chance:
        chance = say("Chance") if advice.exact else say("Est. chance")
        found = [Figures(chance, [chance_within(move.value, advice.margin) for move in moves])]
        # Most of an estimate's error is the same for all moves, so a loss is known more closely.
        show = share if advice.exact else partial(share, digits=1)
        losses = [show_loss(move.loss, show) for move in moves]
    elif advice.goal == "this-turn":
        found = [Figures(say("Points this turn"), [points(move.value) for move in moves])]
        losses = [show_loss(move.loss, points) for move in moves]
    else:
        found = []
        if whys := [move.why for move in moves if move.why]:
            found.append(Figures(say("This turn"), [points(why.now or 0, 1) for why in whys]))
            found.append(Figures(say("Rest of game"), [points(why.later or 0, 1) for why in whys]))
        found.append(Figures(expected, [points(move.value) for move in moves]))
        losses = [show_loss(move.loss, points) for move in moves]
    found.append(Figures(say("Loss"), ["", *losses[1:]]))
    if moves[0].expected is not None:
        found.append(Figures(expected, [points(move.expected or 0) for move in moves]))
    return found


def hand_figures(moves: Sequence[Ranked]) -> list[Figures]:
    return [
        Figures(say("Pot share"), [percent(move.value) for move in moves]),
        Figures(say("Loss"), ["", *(percent(move.loss) for move in moves[1:])]),
        Figures(say("Win"), [percent(move.win or 0, 1) for move in moves]),
        Figures(say("Tie"), [percent(move.tie or 0, 1) for move in moves]),
        Figures(say("Lose"), [percent(move.lose or 0, 1) for move in moves]),
    ]


def move_table(
    names: Sequence[Sentence], figures: Sequence[Figures]
) -> tuple[list[Sentence], list[list[object]]]:
    """The header, and a row for each of these moves."""
    rows: list[list[object]] = [
        [name, *(each.cells[n] for each in figures)] for n, name in enumerate(names)
    ]
    return [say("Move"), *(each.title for each in figures)], rows


def rerolls_left(count: int) -> Sentence:
    if not count:
        return say("You have no rerolls left.")
    return say_counted("You have {count} reroll left.", "You have {count} rerolls left.", count)


def remarks(advice: Advice, poker: bool = False) -> list[Sentence]:
    """What a player should know beside the best move."""
    if not advice.played_for.needs_card:
        return [rerolls_left(advice.rolls_left), BOX_ALONE, *bonus_rolls_counted(advice.card)]
    if advice.goal == "this-turn":
        return [TURN_ALONE, *bonus_rolls_counted(advice.card)]
    found = _on_the_rules(advice, poker) + _on_bonus_rolls(advice, poker)
    if advice.played_for.is_chance:
        found += _on_playing_for_points(advice, poker)
    return found


def _on_the_rules(advice: Advice, poker: bool) -> list[Sentence]:
    card, game, found = advice.card, advice.card.game, []
    if len(set(advice.dice)) == 1:
        # Only a roll of all dice alike needs this, and other advice starts sooner without it.
        from rollwise_cli.wording.reasons import joker_remarks

        found += joker_remarks(advice, poker)
    if not game.columns and _has_a_box_that_must_wait(card):
        found.append(ORDER_RULES[game.order])
    if (gain := _first_roll_gain(advice)) > 0:
        found.append(
            say("As the turn's first roll, that is {gain} more than after a reroll.", gain=gain)
        )
    if game.save_rerolls and len(card.open) > 1:
        found.append(_rerolls_to_save(advice.rolls_left))
    return found


def _has_a_box_that_must_wait(card: Card) -> bool:
    waiting = {number for number, box in enumerate(card.game.boxes) if box.id in card.open}
    return any(waiting.intersection(boxes_before(card.game, number)) for number in waiting)


def _first_roll_gain(advice: Advice) -> int:
    """What the best move owes to being made with the turn's first roll."""
    card, best = advice.card, advice.best
    if not (isinstance(best, Score) and box_of(card.game, best.box).first_roll):
        return 0
    if card.game.columns:
        return 0
    # Only here, so that `hand` starts without cards.
    from rollwise.cards.card import scorings

    later = {other.box: other.points for other in scorings(card, advice.dice, Moment(0)).values()}
    return best.points - later[best.box]


def _rerolls_to_save(count: int) -> Sentence:
    if not count:
        return say("You have no rerolls in hand.")
    return say_counted(
        "You have {count} reroll in hand, and it is saved if you don't use it.",
        "You have {count} rerolls in hand, and those that you don't use are saved.",
        count,
    )


def bonus_rolls_counted(card: Card) -> list[Sentence]:
    """For a goal that ends with this turn, and so has no reason to keep a bonus roll."""
    if not card.bonus_rolls:
        return []
    return [
        say_counted(
            "It spends your bonus roll if that helps. To keep it, put bonus-rolls=0 on the card.",
            "It spends your {count} bonus rolls if that helps. To keep them, put bonus-rolls=0 "
            "on the card.",
            card.bonus_rolls,
        )
    ]


def _on_bonus_rolls(advice: Advice, poker: bool) -> list[Sentence]:
    card, worth = advice.card, advice.bonus_roll_worth
    if not card.bonus_rolls:
        return []
    if worth is None:
        return [
            say_counted(
                "You also have a bonus roll, for when your rerolls run out.",
                "You also have {count} bonus rolls, for when your rerolls run out.",
                card.bonus_rolls,
            )
        ]
    if len(card.open) == 1:
        return [say("This is your last turn, so a bonus roll is worth nothing afterwards.")]
    stop = next(ranked for ranked in advice.moves if isinstance(ranked.move, Score))
    move = doing(stop.move, card.game, poker)
    if advice.played_for.is_chance:
        kept, spent = apart(percent, stop.value, stop.value - worth, 2)
        return [
            say(
                "By {move} you save a bonus roll: your chance is then {kept}, "
                "and would be {spent} without that roll.",
                move=move,
                kept=kept,
                spent=spent,
            )
        ]
    if isinstance(advice.best, Score):
        return [
            say(
                "Save your bonus roll: it adds {worth} points to your later turns, "
                "and no reroll now gains more than that.",
                worth=points(worth),
            )
        ]
    return [
        say(
            "A bonus roll would add {worth} points to your later turns, but spending it now "
            "averages {gain} more than {move} and saving it.",
            worth=points(worth),
            gain=show_loss(stop.loss, points),
            move=move,
        )
    ]


def _on_playing_for_points(advice: Advice, poker: bool) -> list[Sentence]:
    best = advice.moves[0]
    if not advice.moves[-1].loss:
        if advice.exact and min(best.value, 1 - best.value) < CHANCE_TIE:
            return [say("The result is already certain, so this plays for points.")]
        return [say("Every move has the same chance, so this plays for points.")]
    usual = max(advice.moves, key=lambda move: round(move.expected or 0, 9))
    if not usual.loss:
        return []
    move = doing(usual.move, advice.card.game, poker)
    gain = show_loss((usual.expected or 0) - (best.expected or 0), points)
    if not advice.exact:
        return [
            say(
                "The best move for points is another: {move} averages {gain} more, "
                "but by the estimate it wins less often.",
                move=move,
                gain=gain,
            )
        ]
    chance, best_chance = apart(percent, usual.value, best.value, 2)
    return [
        say(
            "The best move for points is another: {move} averages {gain} more, "
            "but its chance is {chance}, not {best_chance}.",
            move=move,
            gain=gain,
            chance=chance,
            best_chance=best_chance,
        )
    ]


def on_the_estimate(answer: Advice | Odds) -> list[Sentence]:
    """That an answer is an estimate, and for a chance how good it is and what it assumes."""
    if answer.margins is None or answer.margin is None:
        return [ESTIMATE]
    within = say(
        "This is an estimate, within {margin} either way 19 times in 20.",
        margin=show_margin(answer.margin),
    )
    return [within, _ASSUMPTIONS[answer.margins.basis]]


def hand_situation(advice: HandAdvice) -> list[Sentence]:
    found = [say("You have {hand}.", hand=advice.hand)]
    if advice.beat:
        found.append(say("The hand to beat is {hand}.", hand=advice.beat))
    if advice.vs:
        found.append(say("The other player shows {hand}, and rerolls after you.", hand=advice.vs))
    rolls = say_counted(
        "Each player has {count} roll.", "Each player has up to {count} rolls.", advice.rolls
    )
    turn = paragraph([rerolls_left(advice.rolls_left), _seat(advice.players_after)])
    return [*found, turn, rolls]


def _seat(after: int) -> Sentence:
    if not after:
        return say("You roll last.")
    return say_counted("{count} player rolls after you.", "{count} players roll after you.", after)
