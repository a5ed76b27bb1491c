"""Why a move takes more of the pot in classic poker dice."""

from __future__ import annotations

import numpy as np

from rollwise.advice.hand import HandAdvice
from rollwise.advice.ranking import Ranked
from rollwise.advice.reasons.reason import Explanation, Reason, reason
from rollwise.cards.moves import Keep
from rollwise.goals.showdown import turn_of
from rollwise.model.budget import Moment
from rollwise.model.policy import Policy
from rollwise.model.ties import CHANCE_TIE
from rollwise.rules.hands import hands

#: The least difference between shares that is shown.
_HAIR = 2e-6


def hand_explanation(advice: HandAdvice, best: Ranked, other: Ranked | None) -> Explanation:
    if other is None:
        return Explanation(reason("only-move"), [_result(best)], [])
    if other.loss >= _HAIR:
        margin = reason("better-share", other=other.move, value=best.value, other_value=other.value)
    else:
        margin = reason("chance-hair" if other.loss else "tie", other=other.move)
    return Explanation(margin, [_cause(advice, best, other)], [_result(best), _result(other)])


def _result(ranked: Ranked) -> Reason:
    if (ranked.tie or 0) > CHANCE_TIE:
        return reason("wins-or-splits", move=ranked.move, chance=ranked.win, tie_chance=ranked.tie)
    return reason("wins-the-pot", move=ranked.move, chance=ranked.win)


def _cause(advice: HandAdvice, best: Ranked, other: Ranked) -> Reason:
    """How the best move improves the hand, or how the other would spoil it."""
    if isinstance(best.move, Keep):
        move, kinds = best.move, ["higher-rank", "better-hand"]
    else:
        assert isinstance(other.move, Keep)
        move, kinds = other.move, ["worse-hand"]
    chances = _changes(advice, move)
    for kind in kinds:
        if chances[kind] > CHANCE_TIE:
            return reason(kind, move=move, chance=chances[kind])
    return reason("wins-the-pot", move=best.move, chance=best.win)


def _changes(advice: HandAdvice, keep: Keep) -> dict[str, float]:
    """The chances that the turn ends with a hand that compares so with the one on the table."""
    assert advice.facing is not None
    seat, beat = advice.facing
    turn, (known, strengths) = turn_of(seat, slice(beat, beat + 1)), hands(seat.house)
    thrown = turn.keeps.chances[turn.keeps.index[keep.dice]]
    endings = Policy(turn).endings(Moment(advice.rolls_left).after_keep(), thrown)
    final = sum(rolls[:, 0] for _, rolls in endings)
    levels = np.array([hand.level for hand in known])[strengths]
    own = turn.keeps.roll_number(advice.dice)
    return {
        "higher-rank": float(final @ (levels > levels[own])),
        "better-hand": float(final @ (strengths > strengths[own])),
        "worse-hand": float(final @ (strengths < strengths[own])),
    }
