"""Answers as the terminal shows them, for the commands that share one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rollwise import Stand
from rollwise_cli.terminal.output import percent, say, symbol, table, width
from rollwise_cli.wording import words

if TYPE_CHECKING:
    from rollwise import Advice, Distribution, HandAdvice, Move

#: Moves shown without --all.
SHOWN = 5
_MOST_BARS = 16


def show_advice(
    advice: Advice,
    poker: bool,
    *,
    show_all: bool = False,
    why: bool = False,
    against: Move | None = None,
) -> None:
    sentence = words.move_sentence(advice.best, advice.dice, advice.card.game, poker)
    say(f"{words.heading(advice)}{advice.aim and f', {advice.aim}'}: {sentence}.", bold=True)
    if why:
        show_reasons(advice, against, poker)
    moves = tuple(
        move for n, move in enumerate(advice.moves) if show_all or n < SHOWN or move.move == against
    )
    table(*words.advice_table(advice, moves, poker))
    show_remarks(words.remarks(advice, poker))


def show_reasons(advice: Advice | HandAdvice, against: Move | None, poker: bool) -> None:
    from rollwise_cli.wording.reasons import reasons

    show_remarks(reasons(advice, against, poker))


def show_hand(
    advice: HandAdvice,
    poker: bool,
    show_all: bool = False,
    *,
    why: bool = False,
    against: Move | None = None,
) -> None:
    sentence = words.move_sentence(advice.best, advice.dice, None, poker)
    say(f"Classic poker dice: {sentence}.", bold=True)
    for sentence in words.hand_situation(advice):
        say(sentence)
    if why:
        show_reasons(advice, against, poker)
    # Standing is what every player weighs, so it is always shown.
    moves = tuple(
        move
        for n, move in enumerate(advice.moves)
        if show_all or n < SHOWN or move.move in (Stand(), against)
    )
    table(*words.hand_table(moves, poker))


def show_remarks(remarks: list[str]) -> None:
    for line in [""] * bool(remarks) + remarks:
        say(line)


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
        rows.append([label, percent(chance, 1).rjust(6), block * length])
    table(["", "", ""], rows, left=3)
