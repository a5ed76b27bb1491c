"""Mistakes, weaknesses and practice in words, the same in every front end."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rollwise.base.sentences import Sentence, all_of, paragraph, say, say_counted
from rollwise.cards.card import Card, has_secured_bonus
from rollwise.rules.dice import show_dice
from rollwise.rules.rules import arming_box, upper_count
from rollwise_cli.wording.answers import rerolls_left
from rollwise_cli.wording.figures import figure, points, show_loss
from rollwise_cli.wording.reasons import reasons
from rollwise_cli.wording.words import box_name, move_name, roll_words

if TYPE_CHECKING:
    from rollwise.coach.practice import Answer, Problem
    from rollwise.coach.review import Decision
    from rollwise.coach.trend import Weakness
    from rollwise.match.situation import Step

#: A card with columns has too many boxes to name more of them in a line.
_MOST_NAMED = 6
LEARNED_REVIEW = say(
    "The luck and the losses are estimates, since this game is too large to solve."
)
SOURCES = {
    "new": paragraph([]),
    "game": say("From one of your games."),
    "again": say("You have missed this before."),
}


def card_words(card: Card, poker: bool = False, list_open: bool = False) -> Sentence:
    """All of a card that a move depends on. If few boxes are filled, it names those."""
    game, arming = card.game, arming_box(card.game)
    names = [box_name(game, box.id, poker) for box in game.boxes]
    filled = [name for name in names if name.id not in card.open]
    if game.columns and min(len(filled), len(card.open)) > _MOST_NAMED:
        count = say("{count} boxes are open.", count=len(card.open))
        return paragraph([count, *_total(card)])
    if not filled:
        return paragraph([say("The card is empty."), *_bonus_rolls(card)])
    if len(filled) < len(card.open) and not list_open:
        found = [say("Open: all but {boxes}.", boxes=all_of(filled))]
    else:
        found = [say("Open: {boxes}.", boxes=all_of(n for n in names if n not in filled))]
    has_upper_open = any(box.id in card.open for box in game.boxes[: upper_count(game)])
    if game.bonus.tiers and has_upper_open and card.upper is not None:
        found.append(_upper_words(card, card.upper))
    if arming is not None and card.points[arming] is not None:
        found.append(say("{box} holds {points}.", box=names[arming], points=card.points[arming]))
    return paragraph(found + _total(card) + _bonus_rolls(card))


def _total(card: Card) -> list[Sentence]:
    return [] if card.total is None else [say("Total: {total}.", total=card.total)]


def _bonus_rolls(card: Card) -> list[Sentence]:
    if not card.game.bonus_rolls:
        return []
    return [say("Bonus rolls in hand: {count}.", count=card.bonus_rolls)]


def _upper_words(card: Card, upper: int) -> Sentence:
    game = card.game
    ahead = [tier.threshold for tier in game.bonus.tiers if tier.threshold > max(upper, 0)]
    if ahead:
        return say("Upper boxes: {upper} of {threshold}.", upper=upper, threshold=ahead[0])
    if has_secured_bonus(card) and game.bonus_points:
        return say("Upper boxes: {upper}, with the bonus won.", upper=upper)
    return say("Upper boxes: {upper}.", upper=upper)


def _place(step: Step, poker: bool) -> Sentence:
    dice = show_dice(sorted(step.dice), poker)
    if step.known == "rolls" and step.moment.spends_bonus_roll:
        roll = say("{dice} with no free rerolls left", dice=dice)
    elif step.known == "rolls":
        roll = roll_words(dice, step.rolls_left)
    else:
        roll = say("{dice} as final dice", dice=dice)
    return say("Turn {turn}, {roll}", turn=step.turn, roll=roll) if step.card else roll


def mistake_words(decision: Decision, poker: bool) -> Sentence:
    """Where a move that gave something up was made, what it cost, and what was best."""
    card, place = decision.step.card, _place(decision.step, poker)
    game = card.game if card else None
    move, best = (move_name(each.move, game, poker) for each in (decision.played, decision.best))
    loss = show_loss(decision.loss, figure(card is not None))
    if decision.to_win == "estimate":
        return say(
            "{place}: {move} gave up {loss}, but was best to win (estimate).",
            place=place,
            move=move,
            loss=loss,
        )
    if decision.to_win:
        return say(
            "{place}: {move} gave up {loss}, but was best to win.",
            place=place,
            move=move,
            loss=loss,
        )
    return say(
        "{place}: {move} cost {loss}. Best was {best}.",
        place=place,
        move=move,
        loss=loss,
        best=best,
    )


def weakness_words(weakness: Weakness) -> Sentence:
    has_card = weakness.example.step.card is not None
    habit, loss, times = weakness.name, figure(has_card)(weakness.loss_per_game), weakness.times
    if has_card:
        return say_counted(
            "{habit}: {loss} points a game (once).",
            "{habit}: {loss} points a game ({count:,} times).",
            times,
            habit=habit,
            loss=loss,
        )
    return say_counted(
        "{habit}: {loss} of the pot a game (once).",
        "{habit}: {loss} of the pot a game ({count:,} times).",
        times,
        habit=habit,
        loss=loss,
    )


def problem_words(problem: Problem) -> Sentence:
    card = problem.card
    turn = say("{game}, turn {turn}.", game=card.game.name, turn=card.turn)
    if card.bonus_rolls and not problem.rolls_left:
        return paragraph([turn, say("Another reroll takes a bonus roll. What is your move?")])
    question = say("What is your move?") if problem.rolls_left else say("Which box?")
    return paragraph([turn, rerolls_left(problem.rolls_left), question])


def answer_words(answer: Answer) -> list[Sentence]:
    """The verdict, and then the reasons: for the best move, against the one that tempts."""
    from rollwise.coach.practice import tempting_move

    advice, played = answer
    if played.move == advice.best:
        found = reasons(advice, tempting_move(advice))
        return [say("Right: that is the best move."), found.margin, *found.causes]
    best, loss = move_name(advice.best, advice.card.game), show_loss(played.loss, points)
    if not played.loss:
        return [say("Right: that is as good as {best}.", best=best)]
    if answer.is_good:
        verdict = say("Good enough: {best} is only {loss} points better.", best=best, loss=loss)
    else:
        verdict = say("That costs {loss} points. Best is {best}.", loss=loss, best=best)
    return [verdict, *reasons(advice, played.move).causes]


def sitting_words(answers: list[Answer], unlearned: int) -> Sentence:
    good, asked = sum(answer.is_good for answer in answers), len(answers)
    loss = points(sum(answer.played.loss for answer in answers))
    result = say("{good} of {asked} answered well.", good=good, asked=asked)
    if loss.amount:
        result = say(
            "{good} of {asked} answered well, with {loss} points lost.",
            good=good,
            asked=asked,
            loss=loss,
        )
    if not unlearned:
        return result
    coming = say_counted(
        "{count} position will come back.", "{count} positions will come back.", unlearned
    )
    return paragraph([result, coming])
