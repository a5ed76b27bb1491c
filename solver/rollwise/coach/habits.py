"""The habit behind a mistake, in words that a player can act on.

It is read from the two moves and from what the boxes need, so it holds for any rules. The first
description that fits is the one given.
"""

from __future__ import annotations

from collections import Counter
from functools import lru_cache

from rollwise.advice.advise import advise
from rollwise.advice.why import Parts, Why, explain
from rollwise.cards.card import Card
from rollwise.cards.moves import Keep, Move, Score, is_miss
from rollwise.coach.review import Decision
from rollwise.rules.boxes import Box, patterns
from rollwise.rules.lattice import Dice
from rollwise.rules.rules import Rules

_STOPS_EARLY = "stops with useful rerolls left"


@lru_cache(maxsize=4096)
def habit(mistake: Decision) -> str:
    card, played, best = mistake.step.card, mistake.played.move, mistake.best.move
    if isinstance(played, Keep) and isinstance(best, Keep):
        by_shape = _of_shapes(card, played.dice, best.dice)
        return by_shape or _of_causes(mistake) or _of_faces(card, played.dice, best.dice)
    if card is None:
        return "breaks up a hand that should stand" if isinstance(played, Keep) else _STOPS_EARLY
    return _of_chance(mistake, card) or _of_causes(mistake) or _of_boxes(card.game, played, best)


def _box(rules: Rules, move: Move) -> Box | None:
    return next((box for box in rules.boxes if move == Score(box.id)), None)


def _whys(mistake: Decision) -> list[Why]:
    """For the move that was played, and for the best one."""
    step = mistake.step
    advice = advise(step.dice, card=step.card, rolls_left=step.rolls_left)
    return explain(advice, [mistake.played.move, mistake.best.move])


def _is_straight(box: Box) -> bool:
    return all(len(set(dice)) == len(dice) > 2 for dice in patterns(box))


def _draws_to_a_straight(card: Card | None, keep: Dice) -> bool:
    if len(set(keep)) < max(len(keep), 2 if card and card.game.dice < 5 else 3):
        return False
    if card is None:
        return keep[-1] - keep[0] < 5
    straights = [box for box in card.game.boxes if box.id in card.open and _is_straight(box)]
    return any(
        set(keep) <= set(dice) or set(dice) <= set(keep)
        for box in straights
        for dice in patterns(box)
    )


def _groups(keep: Dice) -> int:
    return sum(count > 1 for count in Counter(keep).values())


def _of_shapes(card: Card | None, played: Dice, best: Dice) -> str | None:
    chased, missed = (_draws_to_a_straight(card, keep) for keep in (played, best))
    if chased and missed:
        return "holds the wrong dice for a straight"
    if chased:
        return "chases straights over pairs" if _groups(best) else "chases unlikely straights"
    if missed:
        return "keeps pairs over straight draws" if _groups(played) else "overlooks straight draws"
    if _groups(played) > _groups(best) > 0:
        return "holds two pairs where one is better"
    if _groups(best) > _groups(played) > 0:
        return "splits two pairs that belong together"
    if Counter(played) > Counter(best):
        return "holds spare dice that should be rerolled"
    if Counter(played) < Counter(best):
        return "rerolls dice that are worth holding"
    return None


def _of_faces(card: Card | None, played: Dice, best: Dice) -> str:
    """Neither keep is empty, since neither is part of the other."""
    own, better = (max(keep, key=lambda die: (keep.count(die), die)) for keep in (played, best))
    boxes = card.game.boxes if card else ()
    is_open = {box.needs: box.id in card.open for box in boxes if card and box.kind == "face"}
    if is_open.get(better) and is_open.get(own) is False:
        return "collects a face whose upper box is filled"
    if _groups(best) and not _groups(played):
        return "passes up pairs for single dice"
    if own == better:
        return "holds the wrong spare dice"
    return "keeps low dice over high ones" if own < better else "keeps high dice over useful ones"


def _of_chance(mistake: Decision, card: Card) -> str | None:
    """A box that takes any roll is the card's safety net."""
    played, best = (_box(card.game, move.move) for move in (mistake.played, mistake.best))
    if played and played.kind == "any" and not played.total:
        needed = sum(end.chance for end in _whys(mistake)[1].ends if end.box == played.id)
        return f"spends {played.name} too early" if needed < 0.5 else None
    if played and best and best.kind == "any" and not best.total:
        return f"saves {best.name} for too long"
    return None


def _of_causes(mistake: Decision) -> str | None:
    """The upper bonus, or saved rerolls, if that alone is as large as the loss."""
    card = mistake.step.card
    if card is None or not (card.game.bonus.tiers or card.game.save_rerolls):
        return None
    played, best = (Parts(*why.parts or ()) for why in _whys(mistake))
    if best.rerolls - played.rerolls >= mistake.loss:
        return "spends rerolls that are worth saving"
    if best.upper_bonus - played.upper_bonus >= mistake.loss:
        return "gives up the upper bonus" if card.game.bonus_points else "risks the upper penalty"
    if played.upper_bonus - best.upper_bonus >= mistake.loss:
        return "pays too much for the upper section"
    return None


def _of_boxes(rules: Rules, played: Move, best: Move) -> str:
    used, better = _box(rules, played), _box(rules, best)
    if used is None:
        assert better is not None
        is_made = better.kind not in ("face", "any") and not is_miss(best, rules)
        return f"breaks up a made {better.name}" if is_made else "rolls on when it is time to score"
    if better is None:
        return _STOPS_EARLY
    if is_miss(played, rules):
        return "scratches the wrong box" if is_miss(best, rules) else "scratches too readily"
    if is_miss(best, rules):
        return "takes a poor score where a scratch costs less"
    if used.kind == "face":
        return "fills upper boxes too cheaply"
    return f"uses up {used.name} too cheaply"
