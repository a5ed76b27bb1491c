"""The habit behind a mistake, in words that a player can act on.

It is read from the two moves and from what the boxes need, so it holds for any rules. The first
description that fits is the one given.
"""

from __future__ import annotations

from collections import Counter
from functools import lru_cache

from rollwise.advice.advise import advise
from rollwise.advice.reasons.prospects import is_sure_after
from rollwise.advice.why import Why, explain
from rollwise.base.sentences import Sentence, Worded, say
from rollwise.cards.card import Card
from rollwise.cards.moves import Announce, Keep, Move, Score, is_miss
from rollwise.coach.review import Decision
from rollwise.rules.boxes import Box, patterns
from rollwise.rules.describe import box_name
from rollwise.rules.lattice import Dice
from rollwise.rules.rules import Rules

_STOPS_EARLY = say("Stops with useful rerolls left")


@lru_cache(maxsize=4096)
def habit(mistake: Decision) -> Worded:
    """Front ends show it as a heading. Programs have always had it in lower case."""
    heading = _heading(mistake)
    english = str(heading)
    return Worded(heading, english[0].lower() + english[1:])


def _heading(mistake: Decision) -> Sentence:
    card, played, best = mistake.step.card, mistake.played.move, mistake.best.move
    if isinstance(played, Announce) and isinstance(best, Announce):
        return say("Announces the wrong box")
    if isinstance(played, Announce):
        return say("Announces too readily")
    if isinstance(best, Announce):
        return say("Passes up announcements")
    if isinstance(played, Keep) and isinstance(best, Keep):
        by_shape = _of_shapes(card, played.dice, best.dice)
        return by_shape or _of_causes(mistake) or _of_faces(card, played.dice, best.dice)
    if card is None:
        return say("Rerolls a hand that should stand") if isinstance(played, Keep) else _STOPS_EARLY
    return _of_chance(mistake, card) or _of_causes(mistake) or _of_boxes(card, played, best)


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


def _of_shapes(card: Card | None, played: Dice, best: Dice) -> Sentence | None:
    chased, missed = (_draws_to_a_straight(card, keep) for keep in (played, best))
    if chased and missed:
        return say("Holds the wrong dice for a straight")
    if chased:
        return (
            say("Chases straights over pairs")
            if _groups(best)
            else say("Chases unlikely straights")
        )
    if missed:
        return (
            say("Keeps pairs over straight draws")
            if _groups(played)
            else say("Overlooks straight draws")
        )
    if _groups(played) > _groups(best) > 0:
        return say("Holds two pairs where one face is better")
    if _groups(best) > _groups(played) > 0:
        return say("Splits two pairs that belong together")
    if Counter(played) > Counter(best):
        return say("Holds spare dice that should be rerolled")
    if Counter(played) < Counter(best):
        return say("Rerolls dice that are worth holding")
    return None


def _of_faces(card: Card | None, played: Dice, best: Dice) -> Sentence:
    """Neither keep is empty, since neither is part of the other."""
    own, better = (max(keep, key=lambda die: (keep.count(die), die)) for keep in (played, best))
    boxes = card.game.boxes if card else ()
    uppers = [box for box in boxes if box.kind == "face"]
    open_faces = {box.needs for box in uppers if card and box.id in card.open}
    if better in open_faces and own in {box.needs for box in uppers} - open_faces:
        return say("Collects a face whose upper box is filled")
    if _groups(best) and not _groups(played):
        return say("Passes up pairs for single dice")
    if own == better:
        return say("Holds the wrong spare dice")
    return (
        say("Keeps low dice over high ones")
        if own < better
        else say("Keeps high dice over useful ones")
    )


def _of_chance(mistake: Decision, card: Card) -> Sentence | None:
    """A box that takes any roll is the card's safety net."""
    played, best = (_box(card.game, move.move) for move in (mistake.played, mistake.best))
    if played and played.kind == "any" and not played.total:
        needed = sum(end.chance for end in _whys(mistake)[1].ends if end.box == played.id)
        return say("Spends {box} too early", box=box_name(played)) if needed < 0.5 else None
    if played and best and best.kind == "any" and not best.total:
        return say("Saves {box} for too long", box=box_name(best))
    return None


def _of_causes(mistake: Decision) -> Sentence | None:
    """The upper bonus, or saved rerolls, if that alone is as large as the loss."""
    card = mistake.step.card
    if card is None or not (card.game.bonus.tiers or card.game.save_rerolls):
        return None
    played, best = (why.parts for why in _whys(mistake))
    assert played is not None
    assert best is not None
    if isinstance(mistake.played.move, Keep) and best.rerolls - played.rerolls >= mistake.loss:
        return say("Spends rerolls that are worth saving")
    if best.upper_bonus - played.upper_bonus >= mistake.loss:
        return (
            say("Neglects the upper bonus")
            if card.game.bonus_points
            else say("Risks the upper penalty")
        )
    if played.upper_bonus - best.upper_bonus >= mistake.loss:
        return say("Pays too much for the upper section")
    return None


def _of_boxes(card: Card, played: Move, best: Move) -> Sentence:
    rules = card.game
    used, better = _box(rules, played), _box(rules, best)
    if isinstance(played, Keep):
        assert better is not None
        assert isinstance(best, Score)
        is_made = better.kind not in ("face", "any") and not is_miss(best, rules)
        if is_made and not is_sure_after(card, played, best):
            return say("Breaks up a made {box}", box=box_name(better))
        return say("Rolls on when it is time to score")
    assert used is not None
    if better is None:
        return _STOPS_EARLY
    if is_miss(played, rules):
        return (
            say("Scratches the wrong box") if is_miss(best, rules) else say("Scratches too readily")
        )
    if is_miss(best, rules):
        return say("Takes a poor score where a scratch costs less")
    assert isinstance(played, Score)
    assert isinstance(best, Score)
    if best.points > played.points and better.kind not in ("face", "any"):
        return say("Passes up a made {box}", box=box_name(better))
    if used.kind == "face":
        return say("Fills upper boxes too cheaply")
    if isinstance(used.points, int):
        return say("Uses up {box} too early", box=box_name(used))
    return say("Uses up {box} too cheaply", box=box_name(used))
