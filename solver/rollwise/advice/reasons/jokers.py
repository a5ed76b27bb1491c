"""What the joker rule does to a roll."""

from __future__ import annotations

from rollwise.advice.advise import Advice
from rollwise.advice.reasons.prospects import boxes_of
from rollwise.advice.reasons.reason import Reason, reason
from rollwise.cards.moves import Score, is_miss
from rollwise.rules.rules import alike_box


def joker_rule(advice: Advice) -> list[Reason]:
    """Why a roll of all dice alike may go only in some boxes, or scores where it does not fit."""
    card, game, alike = advice.card, advice.card.game, alike_box(advice.card.game)
    if alike is None or game.boxes[alike].id in card.open or len(set(advice.dice)) > 1:
        return []
    boxes, filled = boxes_of(advice), game.boxes[alike]
    scores = [ranked.move for ranked in advice.moves if isinstance(ranked.move, Score)]
    if game.joker == "forced" and not game.columns:
        allowed = [boxes[score.box] for score in scores]
        if (allowed[0].kind, allowed[0].needs) == ("face", advice.dice[0]):
            return [reason("joker-own-box", box=allowed[0], other_box=filled)]
        if all(score.joker for score in scores):
            return [reason("joker-lower-box", other_box=filled)]
        is_lower_open = any(boxes[id].kind != "face" for id in card.open)
        if not is_lower_open and all(is_miss(score, game) for score in scores):
            return [reason("joker-nowhere", other_box=filled)]
    if isinstance(advice.best, Score) and advice.best.joker:
        return [reason("joker", box=boxes[advice.best.box], other_box=filled)]
    return []
