"""Answers as the terminal shows them, for the commands that share one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rollwise import Stand
from rollwise.base.sentences import Sentence, all_of, paragraph, say, say_counted
from rollwise_cli.terminal.messages import for_terminal
from rollwise_cli.terminal.output import symbol, table, tell, width
from rollwise_cli.wording import answers
from rollwise_cli.wording.figures import percent
from rollwise_cli.wording.words import move_name, move_sentence

if TYPE_CHECKING:
    from rollwise import Advice, Card, Distribution, HandAdvice, Move, Odds

#: Moves shown without --all.
SHOWN = 5
_MOST_BARS = 16

POKER_READING = "Poker faces are read as pips: 9 is 1, 10 is 2, J is 3, Q is 4, K is 5 and A is 6."
TO_COME = "Without total=N (or --total N), these are the points still to come."


def heading(answer: Advice | Odds) -> str:
    """The game and the turn. What one turn can make does not depend on which turn it is."""
    card = answer.card
    return card.game.name if answer.goal == "box" else f"{card.game.name}, turn {card.turn}"


def show_advice(
    advice: Advice,
    poker: bool,
    *,
    show_all: bool = False,
    why: bool = False,
    against: Move | None = None,
    assumed: Sequence[Sentence] = (),
) -> None:
    game = advice.card.game
    title = f"{heading(advice)}, {advice.aim}" if advice.aim else heading(advice)
    _show_best(title, move_sentence(advice.best, advice.dice, game, poker))
    said = _show_reasons(advice, against, poker, show_all) if why else []
    moves = [
        move for n, move in enumerate(advice.moves) if show_all or n < SHOWN or move.move == against
    ]
    names = [move_name(move.move, game, poker) for move in moves]
    table(*answers.move_table(names, answers.advice_figures(advice, moves)))
    remarks: list[object] = [POKER_READING] if poker else []
    remarks += assumed
    remarks += [remark for remark in answers.remarks(advice, poker) if remark not in said]
    if advice.goal == "points" and advice.card.total is None:
        remarks.append(TO_COME)
    show_remarks([*remarks, *estimate_remarks(advice)])


def _show_best(title: str, sentence: Sentence) -> None:
    words = for_terminal(sentence)
    tell(f"{title}: {words[0].lower()}{words[1:]}", bold=True)


def _show_reasons(
    advice: Advice | HandAdvice, against: Move | None, poker: bool, with_details: bool
) -> list[Sentence]:
    """Show the reasons, and return what was said."""
    from rollwise_cli.wording.reasons import reasons

    found = reasons(advice, against, poker)
    show_remarks([paragraph([found.best, found.margin]), *found.causes])
    if with_details:
        show_remarks(found.details)
    return found.causes


def estimate_remarks(answer: Advice | Odds) -> list[Sentence]:
    if answer.exact:
        return []
    found = answers.on_the_estimate(answer)
    if answer.exact_with:
        found.append(say("For an exact answer, run: {command}", command=answer.exact_with))
    return found


def finished_remarks(answer: Advice | Odds) -> list[Sentence]:
    """How opponents without open boxes were read, since a bare total may be meant as "so far"."""
    others: Sequence[Card] = getattr(answer.played_for, "others", ())
    totals = [other.total for other in others if not other.open]
    if not totals:
        return []
    found = [
        say_counted(
            "The opponent on {totals} is taken to have finished.",
            "The opponents on {totals} are taken to have finished.",
            len(totals),
            totals=all_of(totals),
        )
    ]
    if len(answer.card.open) > 1:
        example = f'--vs "open=BOX+BOX, total={totals[0]}"'
        found.append(
            say("If they have turns left, give their open boxes too: {example}", example=example)
        )
    return found


def show_hand(
    advice: HandAdvice,
    poker: bool,
    show_all: bool = False,
    *,
    why: bool = False,
    against: Move | None = None,
) -> None:
    _show_best("Classic poker dice", move_sentence(advice.best, advice.dice, None, poker))
    for sentence in answers.hand_situation(advice):
        tell(sentence)
    if why:
        _show_reasons(advice, against, poker, show_all)
    # Standing is what every player weighs, so it is always shown.
    moves = [
        move
        for n, move in enumerate(advice.moves)
        if show_all or n < SHOWN or move.move in (Stand(), against)
    ]
    names = [move_name(move.move, None, poker) for move in moves]
    table(*answers.move_table(names, answers.hand_figures(moves)))


def show_remarks(remarks: Sequence[object]) -> None:
    if remarks:
        tell()
    for remark in remarks:
        tell(remark)


def show_distribution(scores: Distribution) -> None:
    """Percentiles, and a histogram whose first and last bars take in the thin tails."""
    from rollwise.advice.odds import PERCENTILES

    table(["Percentile", *map(str, PERCENTILES)], [["Score", *map(scores.percentile, PERCENTILES)]])
    low, high = scores.percentile(0.2), scores.percentile(99.5)
    sizes = (digit * 10**power for power in range(6) for digit in (1, 2, 5))
    size = next(size for size in sizes if high // size - low // size < _MOST_BARS)
    bars = dict.fromkeys(range(low // size, high // size + 1), 0.0)
    for score, chance in scores.chances.items():
        bars[min(max(score, low), high) // size] += chance
    room, block = max(min(width() - 28, 40), 4), symbol("█", "#")
    rows = []
    for bar, chance in bars.items():
        first, last = bar * size, bar * size + size - 1
        between = " to " if low < 0 else "-"
        name = f"{first}{between}{last}" if size > 1 else str(first)
        name = f"to {last}" if bar == min(bars) and min(scores.chances) < first else name
        name = f"{first} up" if bar == max(bars) and max(scores.chances) > last else name
        length = round(room * chance / max(bars.values()))
        label = name.rjust(10 if low < 0 else 8)
        rows.append([label, str(percent(chance, 1)).rjust(6), block * length])
    table(["", "", ""], rows, left=3)
