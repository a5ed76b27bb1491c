"""Reasons in words: the conclusion, then what decides it, and the rest for whoever asks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from rollwise.advice.advise import Advice
from rollwise.advice.reasons.explanation import explanation
from rollwise.advice.reasons.jokers import joker_rule
from rollwise.advice.reasons.reason import Reason
from rollwise.base.sentences import Sentence, all_of, say
from rollwise.cards.moves import Move
from rollwise.rules.boxes import Box
from rollwise.rules.rules import Rules
from rollwise_cli.wording.figures import apart, often, percent, points
from rollwise_cli.wording.reason_texts import TEXTS
from rollwise_cli.wording.words import box_name, doing, move_in_short

if TYPE_CHECKING:
    from rollwise import HandAdvice, Match
    from rollwise.coach.review import Decision


class Reasons(NamedTuple):
    #: The best move, and how far the other falls short.
    best: Sentence
    margin: Sentence
    causes: list[Sentence]
    details: list[Sentence]

    @property
    def in_short(self) -> list[Sentence]:
        return [self.best, self.margin, *self.causes]


def reasons(
    advice: Advice | HandAdvice, against: Move | None = None, poker: bool = False
) -> Reasons:
    """The best move against this legal one, or else against the runner-up."""
    game = advice.card.game if isinstance(advice, Advice) else None
    found = explanation(advice, against)
    return Reasons(
        move_in_short(advice.best, game, poker),
        worded(found.margin, game, poker),
        [worded(cause, game, poker) for cause in found.causes],
        [worded(detail, game, poker) for detail in found.details],
    )


def reasons_for(decision: Decision, match: Match) -> list[Sentence]:
    """What lies behind the verdict on a move of this match. The verdict is the conclusion."""
    from rollwise.coach.review import number_of, position_of

    position = position_of(match, number_of(match, decision.step))
    advice = position.advice(to_win=bool(decision.to_win))
    if decision.to_win:
        # That verdict gives only the points that were lost, and not the chance that was gained.
        return reasons(advice, decision.best.move, match.poker).in_short
    return reasons(advice, decision.played.move, match.poker).causes


def joker_remarks(advice: Advice, poker: bool) -> list[Sentence]:
    return [worded(found, advice.card.game, poker) for found in joker_rule(advice)]


def worded(reason: Reason, game: Rules | None, poker: bool = False) -> Sentence:
    figures = reason.figures
    values = {name: _shown(name, figure, game, poker) for name, figure in figures.items()}
    for name, show, digits in (
        ("value", percent, 1),
        ("chance", percent, 0),
        ("points", points, 1),
    ):
        other = f"other_{name}"
        if other in figures and values[name] == values[other]:
            values[name], values[other] = apart(show, figures[name], figures[other], digits)
    return TEXTS[reason.kind].filled(**values)


def _shown(name: str, figure: Any, game: Rules | None, poker: bool) -> object:
    if isinstance(figure, Move):
        return doing(figure, game, poker)
    if isinstance(figure, Box) and game:
        return box_name(game, figure.id, poker)
    if name == "endings" and game:
        return all_of(_ending(box, chance, game, poker) for box, chance in figure)
    if name.endswith("chance"):
        return often(figure)
    if name.endswith("estimate"):
        return percent(figure, 0)
    if name.endswith("value"):
        return percent(figure, 1)
    if isinstance(figure, float):
        return points(figure, 2 if 0 < abs(figure) < 0.1 else 1)
    return figure


def _ending(box: Box | None, chance: float, game: Rules, poker: bool) -> Sentence:
    if box is None:
        return say("a miss ({chance})", chance=often(chance))
    return say("{box} ({chance})", box=box_name(game, box.id, poker), chance=often(chance))
