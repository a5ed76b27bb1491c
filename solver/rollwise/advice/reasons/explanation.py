"""The reasons for the best move of any advice."""

from __future__ import annotations

from rollwise.advice.advise import Advice
from rollwise.advice.hand import HandAdvice
from rollwise.advice.ranking import Ranked
from rollwise.advice.reasons.chances import chance_causes, chance_margin, making, standing
from rollwise.advice.reasons.hands import hand_explanation
from rollwise.advice.reasons.jokers import joker_rule
from rollwise.advice.reasons.points import points_causes, points_details, points_margin
from rollwise.advice.reasons.prospects import endings, prospect
from rollwise.advice.reasons.reason import Explanation, Side, reason
from rollwise.advice.why import explain
from rollwise.cards.moves import Move, Score
from rollwise.goals.points import POINTS


def explanation(advice: Advice | HandAdvice, against: Move | None = None) -> Explanation:
    """The best move against this legal one, or else against the runner-up."""
    best, *others = advice.moves
    runner_up = others[0] if others else None
    other = next((ranked for ranked in others if ranked.move == against), runner_up)
    if isinstance(advice, HandAdvice):
        return hand_explanation(advice, best, other)
    if not advice.played_for.needs_card:
        return _in_one_turn(advice, best, other)
    found = _on_a_card(advice, best, other)
    return found._replace(causes=joker_rule(advice) + found.causes)


def _in_one_turn(advice: Advice, best: Ranked, other: Ranked | None) -> Explanation:
    cause = making(advice, best.move)
    if other is None:
        # A box is still to be filled, so it would be untrue that there is no other move.
        return Explanation(cause, [], [])
    return Explanation(chance_margin(advice, best, other), [cause], [making(advice, other.move)])


def _on_a_card(advice: Advice, best: Ranked, other: Ranked | None) -> Explanation:
    if other is None:
        assert isinstance(best.move, Score)
        return Explanation(reason("only-move"), standing(advice, best.move), [])
    moves = [best.move, other.move]
    own, theirs = map(Side, moves, explain(advice, moves))
    details = [endings(advice, side) for side in (own, theirs) if not isinstance(side.move, Score)]
    if advice.played_for.is_chance:
        if isinstance(other.move, Score):
            details += standing(advice, other.move)
        margin, causes = chance_margin(advice, best, other), chance_causes(advice, own, theirs)
    elif advice.played_for != POINTS:
        margin = points_margin(theirs, other.loss, advice.exact)
        causes = [] if isinstance(best.move, Score) else [prospect(advice, own, theirs)]
    else:
        details += points_details(advice, own, theirs)
        margin = points_margin(theirs, other.loss, advice.exact)
        causes = points_causes(advice, own, theirs, other.loss)
    return Explanation(margin, causes, details)
