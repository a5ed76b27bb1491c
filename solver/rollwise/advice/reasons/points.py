"""Why a move averages more points than another.

The difference splits exactly into four parts: the boxes (what they pay now, less what they would
add later), the upper bonus, saved rerolls, and the extra bonus. The largest part is the cause.
"""

from __future__ import annotations

from rollwise.advice.advise import Advice
from rollwise.advice.reasons.prospects import boxes_of, nothing_to_lose, prospect
from rollwise.advice.reasons.reason import RARE, SLIGHT, Reason, Side, reason
from rollwise.advice.why import Parts
from rollwise.cards.moves import Keep, Score

#: In points: the largest loss of a close call, and the least that two decimals show.
_CLOSE = 0.5
_HAIR = 0.005


def points_margin(other: Side, loss: float, is_exact: bool) -> Reason:
    if not is_exact and loss < _CLOSE:
        return reason("too-close-to-tell", other=other.move)
    if not is_exact:
        return reason("worse-by-estimate", other=other.move, loss=loss)
    if not loss:
        return reason("tie", other=other.move)
    if loss < _HAIR:
        return reason("hair", other=other.move)
    return reason("close" if loss < _CLOSE else "clear", other=other.move, loss=loss)


def points_causes(advice: Advice, best: Side, other: Side, loss: float) -> list[Reason]:
    gains = _gains(best, other)
    parts = {
        "upper": gains.upper_bonus,
        "rerolls": gains.rerolls,
        "extra": gains.extra_bonus,
    }
    parts = {"boxes": loss - sum(parts.values())} | parts
    largest = max(parts, key=parts.__getitem__)
    cause = _CAUSES[largest](advice, best, other) if loss else None
    if isinstance(best.move, Score) or largest == "extra":
        return [cause] if cause else []
    if largest == "boxes":
        cause = nothing_to_lose(advice, best, other) or cause
    has_figure = cause is not None and "points" in cause.figures
    aim = prospect(advice, best, other, is_brief=has_figure, for_upper=largest == "upper")
    return [cause, aim] if cause else [aim]


def points_details(advice: Advice, best: Side, other: Side) -> list[Reason]:
    found = [
        reason("now-and-later", move=side.move, points=_now(side), later=_later(side))
        for side in (best, other)
    ]
    gains = _gains(best, other)
    upper = "upper-bonus-counts" if advice.card.game.bonus_points else "upper-penalty-counts"
    for kind, gain in ((upper, gains.upper_bonus), (_carried(advice), gains.rerolls)):
        if abs(gain) >= SLIGHT:
            found.append(reason(kind, move=best.move if gain > 0 else other.move, points=abs(gain)))
    return found


def _carried(advice: Advice) -> str:
    return "rerolls-count" if advice.card.game.save_rerolls else "bonus-rolls-count"


def _now(side: Side) -> float:
    return side.why.now or 0.0


def _later(side: Side) -> float:
    return side.why.later or 0.0


def _parts(side: Side) -> Parts:
    assert side.why.parts is not None
    return side.why.parts


def _gains(best: Side, other: Side) -> Parts:
    return Parts(*(own - theirs for own, theirs in zip(_parts(best), _parts(other), strict=True)))


def _of_boxes(advice: Advice, best: Side, other: Side) -> Reason | None:
    """What this turn pays, or the box that is saved: whichever brings more."""
    now, later = _now(best) - _now(other), _later(best) - _later(other)
    saved = -_gains(best, other).box
    if saved > max(now, 0) and later > 0:
        return _of_a_saved_box(advice, best, other)
    if not isinstance(best.move, Score):
        return None  # What the keep plays for says it all.
    if now > 0:
        return _of_this_turn(advice, best, other)
    return reason("better-later", move=best.move, points=later)


def _of_this_turn(advice: Advice, best: Side, other: Side) -> Reason:
    assert isinstance(best.move, Score)
    box, points = boxes_of(advice)[best.move.box], round(_now(best))
    if isinstance(other.move, Score):
        return reason("pays-now", box=box, points=points - round(_now(other)))
    return reason("sure-thing", box=box, points=points, other=other.move, other_points=_now(other))


def _of_a_saved_box(advice: Advice, best: Side, other: Side) -> Reason | None:
    boxes = boxes_of(advice)
    if isinstance(other.move, Score):
        saved = boxes[other.move.box]
        if _now(other) > _now(best) and other.move.points > 0:
            return reason("worth-saving", box=saved, points=other.move.points)
        if isinstance(best.move, Score):
            return reason("more-useful", box=saved, other_box=boxes[best.move.box])
        return reason("save-it", box=saved)
    if isinstance(best.move, Score):
        return reason("least-missed", box=boxes[best.move.box], other=other.move)
    # To use up any other box more often is also to make it more often, which is no fault.
    for box in boxes.values():
        more_often = other.ending(box.id).chance - best.ending(box.id).chance
        if box.kind == "any" and not box.total and more_often >= RARE:
            return reason("spends", box=box, other=other.move)
    return None


def _of_the_upper_bonus(advice: Advice, best: Side, other: Side) -> Reason:
    game, boxes = advice.card.game, boxes_of(advice)
    if not game.bonus_points:
        return reason("upper-penalty", move=best.move)
    if isinstance(best.move, Score) and best.move.upper_bonus > 0:
        return reason("upper-bonus-earned", move=best.move)
    if isinstance(other.move, Score) and _parts(other).upper_bonus < 0:
        box = boxes[other.move.box]
        if box.kind == "face":
            return reason("upper-bonus-set-back", box=box, points=other.move.points)
    return reason("upper-bonus", move=best.move)


def _of_saved_rerolls(advice: Advice, best: Side, other: Side) -> Reason:
    stops_early = isinstance(best.move, Score) and isinstance(other.move, Keep)
    if stops_early and advice.card.game.save_rerolls:
        return reason("saves-rerolls", move=best.move, points=_parts(best).rerolls)
    return reason(_carried(advice), move=best.move, points=_gains(best, other).rerolls)


def _of_the_extra_bonus(advice: Advice, best: Side, other: Side) -> Reason:
    if advice.card.game.columns:
        # Columns pay it at different rates, so its mean does not tell its chance.
        return reason("extra-bonus-counts", move=best.move, points=_gains(best, other).extra_bonus)
    chance = _parts(best).extra_bonus / advice.card.game.extra_bonus
    return reason("extra-bonus", move=best.move, chance=chance)


_CAUSES = {
    "boxes": _of_boxes,
    "upper": _of_the_upper_bonus,
    "rerolls": _of_saved_rerolls,
    "extra": _of_the_extra_bonus,
}
