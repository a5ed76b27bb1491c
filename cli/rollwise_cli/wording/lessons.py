"""Mistakes, weaknesses and practice in words, the same in every front end."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rollwise.base.text import counted, listed
from rollwise.cards.card import Card, has_secured_bonus
from rollwise.rules.dice import show_dice
from rollwise.rules.rules import arming_box, upper_count
from rollwise_cli.wording.figures import figure, points
from rollwise_cli.wording.reasons import reasons
from rollwise_cli.wording.words import box_name, how_sure, move_name, rerolls_in_hand, show_loss

if TYPE_CHECKING:
    from rollwise.coach.practice import Answer, Problem
    from rollwise.coach.review import Decision
    from rollwise.coach.trend import Weakness

SOURCES = {"new": "", "game": "From one of your games.", "again": "You have missed this before."}


def card_words(card: Card, poker: bool = False, list_open: bool = False) -> str:
    """All of a card that a move depends on. If few boxes are filled, it names those."""
    game, arming = card.game, arming_box(card.game)
    names = {box.id: box_name(game, box.id, poker) for box in game.boxes}
    filled = [name for id, name in names.items() if id not in card.open]
    if not filled:
        return "The card is empty."
    if len(filled) < len(card.open) and not list_open:
        found = [f"Open: all but {listed(filled)}."]
    else:
        found = [f"Open: {listed(names[id] for id in card.open)}."]
    has_upper_open = any(box.id in card.open for box in game.boxes[: upper_count(game)])
    if game.bonus.tiers and has_upper_open and card.upper is not None:
        ahead = [tier.threshold for tier in game.bonus.tiers if tier.threshold > max(card.upper, 0)]
        won = ", with the bonus won" * bool(has_secured_bonus(card) and game.bonus_points)
        found.append(f"Upper boxes: {card.upper}{f' of {ahead[0]}' if ahead else won}.")
    if arming is not None and card.points[arming] is not None:
        found.append(f"{game.boxes[arming].name} holds {card.points[arming]}.")
    return " ".join(found + [f"Total: {card.total}."] * (card.total is not None))


def mistake_words(decision: Decision, poker: bool) -> str:
    """Where a move that gave something up was made, what it cost, and what was best."""
    step, game = decision.step, decision.step.card.game if decision.step.card else None
    played, best = (move_name(move.move, game, poker) for move in (decision.played, decision.best))
    left = f"with {rerolls_in_hand(step.rolls_left)}" if step.known == "rolls" else "as final dice"
    where = f"Turn {step.turn}, " * bool(game) + f"{show_dice(sorted(step.dice), poker)} {left}"
    loss = show_loss(decision.loss, figure(bool(game))).replace("<", "under ")
    if decision.to_win:
        return f"{where}: {played} gave up {loss}, but was best to win{how_sure(decision)}."
    return f"{where}: {played} cost {loss}. Best was {best}."


def weakness_words(weakness: Weakness) -> str:
    has_card = weakness.example.step.card is not None
    cost = f"{figure(has_card)(weakness.loss_per_game)} {'points' if has_card else 'of the pot'}"
    times = "once" if weakness.times == 1 else f"{weakness.times:,} times"
    name = weakness.name[0].upper() + weakness.name[1:]
    return f"{name}: {cost} a game ({times})."


def problem_words(problem: Problem) -> str:
    card = problem.card
    question = "What is your move?" if problem.rolls_left else "Which box?"
    return f"{card.game.name}, turn {card.turn}, {rerolls_in_hand(problem.rolls_left)}. {question}"


def answer_words(answer: Answer) -> list[str]:
    """The verdict, and then the reasons: for the best move, against the one that tempts."""
    from rollwise.coach.practice import tempting_move

    advice, played = answer
    best, loss = move_name(advice.best, advice.card.game), show_loss(played.loss, points)
    if not played.loss:
        other = tempting_move(advice) if played.move == advice.best else played.move
        return ["Right: that is the best move.", *reasons(advice, other)]
    verdict = f"That costs {loss} points. Best is {best}."
    if answer.is_good:
        verdict = f"Good enough: {best} is only {loss} points better."
    return [verdict, *reasons(advice, played.move)]


def sitting_words(answers: list[Answer], unlearned: int) -> str:
    good, loss = sum(a.is_good for a in answers), sum(a.played.loss for a in answers)
    text = f"{good} of {len(answers)} answered well"
    text += f", with {points(loss)} points lost." if round(loss, 2) else "."
    return text + f" {counted(unlearned, 'position')} will come back." * bool(unlearned)
