"""What a keep plays for."""

from __future__ import annotations

from itertools import combinations_with_replacement

from rollwise.advice.advise import Advice
from rollwise.advice.reasons.reason import RARE, SLIGHT, Reason, Side, reason
from rollwise.cards.card import Card, scorings
from rollwise.cards.moves import Announce, Keep, Score, is_miss
from rollwise.model.budget import Moment
from rollwise.model.ties import CHANCE_TIE
from rollwise.rules.boxes import Box

#: The most boxes that a list of endings names.
_MOST_ENDINGS = 4


def boxes_of(advice: Advice) -> dict[str | None, Box]:
    return {box.id: box for box in advice.card.game.boxes}


def prospect(
    advice: Advice, best: Side, other: Side, is_brief: bool = False, for_upper: bool = False
) -> Reason:
    """Where a keep or an announcement gains most on the other move. A brief one has one figure."""
    box = _box_played_for(advice, best, other, for_upper)
    if box is None:
        return reason("always-misses", move=best.move)
    chance, other_chance = best.made(box.id), other.made(box.id)
    about = {"move": best.move, "box": box}
    if not isinstance(other.move, Score) and other_chance and not is_brief:
        points, other_points = _when_made(box, best), _when_made(box, other)
        if points - other_points > SLIGHT and chance - other_chance < RARE:
            return reason("pays-more", **about, points=points, other_points=other_points)
        if chance > other_chance + CHANCE_TIE:
            return reason("more-often", **about, chance=chance, other_chance=other_chance)
    if chance > 1 - CHANCE_TIE and not isinstance(box.points, int):
        return reason("averages", **about, points=best.ending(box.id).points)
    is_joker = best.ending(box.id).joker > chance - CHANCE_TIE
    return reason("scores-joker" if is_joker else "scores", **about, chance=chance)


def _box_played_for(advice: Advice, best: Side, other: Side, for_upper: bool) -> Box | None:
    if isinstance(best.move, Announce):
        return boxes_of(advice)[best.move.box] if best.made(best.move.box) else None
    assert isinstance(best.move, Keep)
    kept = best.move.dice

    def earned(box: Box, side: Side) -> float:
        return side.made(box.id) * _when_made(box, side)

    def gain(box: Box) -> float:
        return earned(box, best) - earned(box, other)

    def is_aimed_at(box: Box) -> bool:
        if box.kind == "face":
            return not kept or box.needs in kept
        # A box that takes any roll is where a turn ends up, and not what it plays for.
        return box.kind != "any" or bool(box.total)

    made = [box for box in advice.card.game.boxes if best.made(box.id)]
    gaining = [box for box in made if gain(box) > 0 and best.made(box.id) >= RARE]
    aimed_at = [box for box in gaining if is_aimed_at(box)]
    upper = [box for box in aimed_at if for_upper and box.kind == "face"]
    if candidates := upper or aimed_at or gaining:
        return max(candidates, key=gain)
    return max(made, key=lambda box: best.made(box.id), default=None)


def _when_made(box: Box, side: Side) -> float:
    """The box's mean points in the turns that end there without a miss."""
    end, made = side.ending(box.id), side.made(box.id)
    return (end.chance * end.points - end.scratched * box.miss) / made if made else 0.0


def nothing_to_lose(advice: Advice, best: Side, other: Side) -> Reason | None:
    """If the dice that are kept make the other move's score whatever is thrown beside them."""
    keep, score, card = best.move, other.move, advice.card
    if not (isinstance(keep, Keep) and isinstance(score, Score)):
        return None
    if is_miss(score, card.game) or score.points <= 0:
        return None
    if not is_sure_after(card, keep, score):
        return None
    return reason("nothing-to-lose", box=boxes_of(advice)[score.box], points=score.points)


def is_sure_after(card: Card, keep: Keep, score: Score) -> bool:
    """Whether every roll that the keep can become scores at least so much in that box."""
    for thrown in combinations_with_replacement(range(1, 7), card.game.dice - len(keep.dice)):
        offers = scorings(card, tuple(sorted(keep.dice + thrown)), Moment(0)).values()
        if not any(offer == score and offer.points >= score.points for offer in offers):
            return False
    return True


def endings(advice: Advice, side: Side) -> Reason:
    """The likeliest ways in which a keep's turn ends: (box, chance), where None is a miss."""
    ways: list[tuple[Box | None, float]] = [(None, side.missed)]
    ways += [(box, side.made(box.id)) for box in advice.card.game.boxes]
    ways.sort(key=lambda way: -way[1])
    likely = [(box, chance) for box, chance in ways[:_MOST_ENDINGS] if chance >= RARE]
    return reason("endings", move=side.move, endings=likely)
