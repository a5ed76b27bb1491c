"""Why a move has the better chance: of a target, of winning, of the upper bonus or of a box."""

from __future__ import annotations

from rollwise.advice.advise import Advice, outlook_on
from rollwise.advice.ranking import Ranked
from rollwise.advice.reasons.prospects import prospect
from rollwise.advice.reasons.reason import SLIGHT, Reason, Side, reason
from rollwise.cards.card import Card, filled, has_secured_bonus
from rollwise.cards.moves import Keep, Move, Score
from rollwise.goals.duel import Duel
from rollwise.goals.target import Target
from rollwise.goals.upper_bonus import UpperBonus
from rollwise.model.budget import Moment

#: The least difference between chances that is shown: for an exact answer, and for an estimate.
_HAIR = 2e-6
_NOISE = 0.002


def chance_margin(advice: Advice, best: Ranked, other: Ranked) -> Reason:
    chances = {"other": other.move, "value": best.value, "other_value": other.value}
    if not advice.exact:
        # An estimate is shown in whole percents.
        if other.loss < _NOISE or round(best.value, 2) == round(other.value, 2):
            return reason("too-close-to-tell", other=other.move)
        return reason(
            "better-estimate", other=other.move, estimate=best.value, other_estimate=other.value
        )
    if other.loss >= _HAIR:
        return reason("better-chance", **chances)
    if other.loss:
        return reason("chance-hair", other=other.move)
    loss = (best.expected or 0) - (other.expected or 0)
    if loss >= SLIGHT:
        return reason("same-chance-fewer-points", other=other.move, value=best.value, loss=loss)
    return reason("same-chance", other=other.move, value=best.value)


def chance_causes(advice: Advice, best: Side, other: Side) -> list[Reason]:
    if isinstance(best.move, Score):
        return standing(advice, best.move)
    needed, is_in_doubt = _needed(advice, advice.card), advice.moves[-1].loss > 0
    if len(advice.card.open) == 1 and needed > 0 and is_in_doubt:
        return [reason("needs-this-turn", points=needed)]
    for_upper = isinstance(advice.played_for, UpperBonus)
    return [prospect(advice, best, other, is_brief=True, for_upper=for_upper)]


def _needed(advice: Advice, card: Card) -> int:
    """The points by which the card is short of a total that is known to be enough, or else 0."""
    goal, total = advice.played_for, card.total or 0
    if isinstance(goal, Target):
        return goal.score - total
    if isinstance(goal, Duel) and not any(other.open for other in goal.others):
        return max(other.total or 0 for other in goal.others) + 1 - total
    return 0


def standing(advice: Advice, score: Score) -> list[Reason]:
    """Where a score leaves the player, if the goal has a measure for that."""
    goal, card = advice.played_for, filled(advice.card, score, advice.moment)
    needed, turns = _needed(advice, card), len(card.open)
    if needed > 0 and turns:
        return [reason("needs", move=score, points=needed, count=turns)]
    if isinstance(goal, Target):
        if needed > 0:
            return [reason("ends-short", move=score, points=needed)]
        return [reason("has-total", move=score, points=card.total)]
    if isinstance(goal, Duel):
        return [_in_a_duel(goal, card, score)]
    if isinstance(goal, UpperBonus):
        return _in_the_upper_boxes(card, score)
    return []


def _in_a_duel(goal: Duel, card: Card, score: Score) -> Reason:
    lead = (card.total or 0) - max(other.total or 0 for other in goal.others)
    most_turns = max(len(other.open) for other in goal.others)
    if most_turns > len(card.open):
        ahead, behind, level = "ahead-for-now", "behind-a-turn-on", "level-for-now"
    elif card.open:
        ahead, behind, level = "ahead", "behind", "level"
    else:
        ahead, behind, level = "wins", "loses", "ties"
    if not lead:
        return reason(level, move=score)
    return reason(ahead if lead > 0 else behind, move=score, points=abs(lead))


def _in_the_upper_boxes(card: Card, score: Score) -> list[Reason]:
    if has_secured_bonus(card):
        return [reason("upper-is-safe", move=score)]
    short = 0 if card.upper is None else card.game.bonus_threshold - card.upper
    return [reason("upper-short", move=score, points=short)] if short > 0 else []


def making(advice: Advice, move: Move) -> Reason:
    """For a goal that one turn makes or not: what these dice, or the next throw, do for it."""
    turn = outlook_on(advice.played_for, advice.card, Moment(0)).turn
    keeps, is_made = turn.keeps, turn.stop(Moment(0))
    if not isinstance(move, Keep):
        return reason("made" if is_made[keeps.roll_number(advice.dice)] else "not-made")
    throws = 6 ** (len(advice.dice) - len(move.dice))
    good = round(keeps.chances[keeps.index[move.dice]] @ is_made * throws)
    if not good:
        return reason("not-at-once", move=move)
    if good == throws:
        return reason("always-at-once", move=move)
    return reason("at-once", move=move, count=good, throws=throws)
