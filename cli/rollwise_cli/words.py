"""Moves and advice in words, the same in every front end."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from rollwise.cards.moves import Keep, Move, Score, show_move
from rollwise.rules.dice import show_dice
from rollwise.text import counted, listed
from rollwise_cli.figures import figure, percent, points

if TYPE_CHECKING:
    from rollwise import Advice, HandAdvice, Odds, Ranked
    from rollwise.coach.review import Decision
    from rollwise.rules.lattice import Dice
    from rollwise.rules.rules import Rules

POKER_READING = "Poker faces are read as pips: 9 is 1, 10 is 2, J is 3, Q is 4, K is 5 and A is 6."
TO_COME = "Without total=N (or --total N), these are the points still to come."


def box_name(game: Rules, id: str, poker: bool = False) -> str:
    name = next(box.name for box in game.boxes if box.id == id)
    return id.capitalize() if poker and name.lower() == "aces" else name


def move_name(move: Move, game: Rules | None, poker: bool = False) -> str:
    if isinstance(move, Score) and game:
        bonus = move.upper_bonus + move.extra_bonus
        return f"{box_name(game, move.box, poker)} for {move.points}" + (
            f"+{bonus}" if bonus else ""
        )
    return show_move(move, poker)


def move_sentence(move: Move, roll: Dice, game: Rules | None, poker: bool = False) -> str:
    if isinstance(move, Keep):
        if not move.dice:
            return "reroll all the dice" if roll[1:] else "reroll the die"
        thrown = list((Counter(roll) - Counter(move.dice)).elements())
        other = "the other " if len(thrown) == 1 and thrown[0] in move.dice else "the "
        return f"keep {show_dice(move.dice, poker)} and reroll {other}{show_dice(thrown, poker)}"
    if not isinstance(move, Score) or game is None:
        return "stand"
    text = f"score {move.points} in {box_name(game, move.box, poker)}"
    text += " as a joker" if move.joker else ""
    bonuses = {"upper": move.upper_bonus, "extra": move.extra_bonus}
    earned = [f"the {name} bonus of {amount}" for name, amount in bonuses.items() if amount]
    return text + (f", which earns {listed(earned)}" if earned else "")


def remarks(advice: Advice, poker: bool = False) -> list[str]:
    """What a player should know beside the best move."""
    game, best = advice.card.game, advice.moves[0]
    found = [POKER_READING] if poker else []
    scores = [move.move for move in advice.moves if isinstance(move.move, Score)]
    if len(scores) < len(advice.card.open):
        boxes = listed((box_name(game, score.box, poker) for score in scores), "or")
        found.append(f"By the joker rule, this roll can only go in {boxes}.")
    if advice.goal == "points":
        return found + ([TO_COME] if advice.card.total is None else [])
    usual = max(advice.moves, key=lambda move: round(move.expected or 0, 9))
    if not advice.moves[-1].loss:
        is_certain = advice.exact and min(best.value, 1 - best.value) < 1e-12
        why = "The result is already certain" if is_certain else "Every move has the same chance"
        found.append(f"{why}, so this plays for points.")
    elif usual.loss:
        gain = points((usual.expected or 0) - (best.expected or 0))
        found.append(
            f"The best move for points is another: {move_name(usual.move, game, poker)} averages "
            f"{gain} more, but its chance is {percent(usual.value)}, not {percent(best.value)}."
        )
    return found + estimate_remarks(advice)


def estimate_remarks(answer: Advice | Odds) -> list[str]:
    if answer.exact:
        return []
    fix = f" For an exact answer, run: {answer.exact_with}" if answer.exact_with else ""
    return [f"This is an estimate, not an exact answer.{fix}"]


def advice_table(
    advice: Advice, moves: tuple[Ranked, ...], poker: bool = False
) -> tuple[list[str], list[list[str]]]:
    names = [move_name(move.move, advice.card.game, poker) for move in moves]
    if advice.goal == "points":
        header = [
            "Move",
            "Points to come" if advice.card.total is None else "Expected final",
            "Loss",
        ]
        figures = [[points(m.value), points(m.loss) if n else ""] for n, m in enumerate(moves)]
    else:
        header = ["Move", "Chance" if advice.exact else "Est. chance", "Loss", "Expected final"]
        figures = [
            [percent(m.value), percent(m.loss) if n else "", points(m.expected or 0)]
            for n, m in enumerate(moves)
        ]
    return header, [[name, *row] for name, row in zip(names, figures, strict=True)]


def hand_situation(advice: HandAdvice) -> list[str]:
    facing = [f"The hand to beat is {advice.beat}."] if advice.beat else []
    after = advice.players_after
    seat = f"{counted(after, 'player')} to roll after you" if after else "you roll last"
    left = counted(advice.rolls_left, "roll") if advice.rolls_left else "no rolls"
    return [f"You have {advice.hand}.", *facing, f"{left.capitalize()} left, and {seat}."]


def hand_table(moves: tuple[Ranked, ...], poker: bool) -> tuple[list[str], list[list[str]]]:
    return ["Move", "Pot share", "Loss", "Win", "Tie", "Lose"], [
        [
            move_name(move.move, None, poker),
            percent(move.value),
            percent(move.loss) if n else "",
            *(percent(chance or 0, 1) for chance in (move.win, move.tie, move.lose)),
        ]
        for n, move in enumerate(moves)
    ]


def verdict(decision: Decision, poker: bool) -> str:
    """What the coach says at once about a move."""
    card = decision.step.card
    if not decision.loss:
        return "That was the best move."
    loss = figure(card is not None)(decision.loss) + (" points" if card else " of the pot")
    if decision.to_win:
        return (
            f"That gives up {loss} on average, but it is the best move to win{how_sure(decision)}."
        )
    best = move_name(decision.best.move, card.game if card else None, poker)
    return f"That costs {loss}. Best was {best}."


def how_sure(decision: Decision) -> str:
    return " (estimate)" if decision.to_win == "estimate" else ""
