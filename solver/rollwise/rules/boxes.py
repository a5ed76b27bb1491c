"""Boxes. Each kind of box lists the sets of dice that would meet it, and the rest follows."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwise.base.sentences import Sentence, all_of, one_of, say, verbatim
from rollwise.base.text import quoted, whole
from rollwise.rules.keys import ONLY_SIX_SIDES, bad_rule
from rollwise.rules.lattice import FACES, MAX_DICE, Dice, Ints, lattice

#: Six dice have fewer different rolls than this.
MAX_ALTERNATIVES = 500
MAX_FACE_VALUE = 100
PIPS = tuple(FACES)


class FirstRoll(NamedTuple):
    """What a need that is met by the turn's first roll makes of the box's points."""

    plus: int = 0
    times: int = 1


class Counting(NamedTuple):
    """How a box counts the dice. It follows from the keys of the whole game."""

    #: What each face is worth wherever dice are added up.
    face_values: Dice = PIPS
    #: So many of the dice count, or with None all of them.
    dice: int | None = None
    #: Whether the box reads the dice that score least in it, and not most.
    reads_least: bool = False


class Box(NamedTuple):
    """A row of the card. `points` is a number, "sum" (all dice) or "matching" (those needed)."""

    id: str
    name: str
    kind: str
    needs: Any
    points: int | str
    same_face: bool = False
    aliases: tuple[str, ...] = ()
    #: The least and the most that all the dice may add up to.
    total: tuple[int, int] | None = None
    plus: int = 0
    miss: int = 0
    first_roll: FirstRoll | None = None
    #: The box that must hold points before this one's need can be met.
    after: str | None = None
    #: Whether each group's face must show just so many times, and no more.
    exact: bool = False
    counting: Counting = Counting()


class Kind(NamedTuple):
    """A key that says what a box needs: how to read it, what meets it, and how to say it."""

    read: Callable[[object, str], Any]
    patterns: Callable[[Box], list[Dice]]
    words: Callable[[Box], Sentence]


def _number(value: object, key: str | Sentence) -> int:
    return whole(value, key, 1, MAX_DICE)


def _face(value: object, key: str | Sentence) -> int:
    if isinstance(value, int) and value > len(FACES):
        cause = say(
            "{key} must be a whole number from 1 to 6, not {given}.", key=key, given=quoted(value)
        )
        raise bad_rule(cause, ONLY_SIX_SIDES)
    return whole(value, key, 1, len(FACES))


def _numbers(
    value: object, key: str | Sentence, read: Callable[[object, Sentence], int] = _number
) -> Dice:
    if not isinstance(value, list) or not 1 <= len(value) <= MAX_DICE:
        raise bad_rule(
            say(
                "{key} must be a list of 1 to 6 numbers like [3, 2], not {given}.",
                key=key,
                given=quoted(value),
            )
        )
    return tuple(read(item, say("Each number in {key}", key=key)) for item in value)


def _sets_of_dice(value: object, key: str) -> Dice | tuple[Dice, ...]:
    if not (isinstance(value, list) and value and isinstance(value[0], list)):
        return _numbers(value, key, _face)
    if len(value) > MAX_ALTERNATIVES:
        raise bad_rule(
            say("{key} can list at most {most} sets of dice.", key=key, most=MAX_ALTERNATIVES)
        )
    return tuple(_numbers(dice, say("Each set in {key}", key=key), _face) for dice in value)


def _yes(value: object, key: str) -> bool:
    if value is not True:
        raise bad_rule(say("{key} can only be true, not {given}.", key=key, given=quoted(value)))
    return True


def _groups(box: Box) -> list[Dice]:
    count = len(box.needs)
    choices = product(FACES, repeat=count) if box.same_face else permutations(FACES, count)
    return [
        tuple(face for face, size in zip(faces, box.needs, strict=True) for _ in range(size))
        for faces in choices
    ]


def _groups_in_words(box: Box) -> Sentence:
    if box.exact:
        groups = [say("exactly {size} alike", size=size) for size in box.needs]
    else:
        groups = [say("{size} alike", size=size) for size in box.needs]
    if len(groups) == 1:
        return groups[0]
    if box.same_face:
        return say("{groups}, of any faces", groups=all_of(groups))
    return say("{groups}, of different faces", groups=all_of(groups))


def _alternatives(box: Box) -> list[Dice]:
    return list(box.needs) if isinstance(box.needs[0], tuple) else [box.needs]


def _alternatives_in_words(box: Box) -> Sentence:
    sets = [verbatim("-".join(map(str, dice))) for dice in _alternatives(box)]
    if len(sets) > 3:
        sets = [*sets[:2], say("{others} other sets", others=len(sets) - 2)]
    return say("{sets}", sets=one_of(sets))


KINDS = {
    "face": Kind(
        _face,
        lambda box: [(box.needs,) * count for count in range(1, MAX_DICE + 1)],
        lambda box: say("any {face}s", face=box.needs),
    ),
    "groups": Kind(_numbers, _groups, _groups_in_words),
    "run": Kind(
        _number,
        lambda box: [tuple(range(low, low + box.needs)) for low in range(1, 8 - box.needs)],
        lambda box: say("{length} faces in a row", length=box.needs),
    ),
    "faces": Kind(_sets_of_dice, _alternatives, _alternatives_in_words),
    "any": Kind(_yes, lambda box: [()], lambda box: say("nothing")),
}


@lru_cache(maxsize=1024)
def patterns(box: Box) -> set[Dice]:
    """The sets of dice that meet the box, if a roll has one of them."""
    return {tuple(sorted(pattern)) for pattern in KINDS[box.kind].patterns(box)}


def _counts_all_dice(box: Box) -> bool:
    """Where the only need is a total, it takes all the dice to meet it."""
    return box.points == "sum" or (
        box.points == "matching" and box.kind == "any" and bool(box.total)
    )


def _when_met(box: Box, points: Any, first: bool) -> Any:
    """What the box makes of the points of a roll, or of a joker, that meets its need."""
    bonus = box.first_roll if first and box.first_roll else FirstRoll()
    return (points + box.plus) * bonus.times + bonus.plus


@lru_cache(maxsize=1024)
def points_by_roll(box: Box, dice: int, wild: int | None = None, first: bool = False) -> Ints:
    """What each roll scores in the box, without jokers. `first` is for a turn's first roll."""
    counted = box.counting.dice or dice
    points = _points_as_shown(box, counted, first)
    for size in range(counted + 1, dice + 1):
        points = _best_of(box, points, lattice(size).one_die_fewer)
    return points if wild is None else _best_of(box, points, lattice(dice).readings(wild))


def _best_of(box: Box, points: Ints, can_read_as: NDArray[np.bool_]) -> Ints:
    """[roll]: the points that the box likes best, among the dice that it can be read as."""
    if box.counting.reads_least:
        return np.asarray(np.where(can_read_as, points, points.max()).min(axis=1))
    return np.asarray(np.where(can_read_as, points, points.min()).max(axis=1))


def _points_as_shown(box: Box, dice: int, first: bool) -> Ints:
    """[roll]: its points if all its dice count, each for the face that it shows."""
    needed = np.array([[pattern.count(face) for face in FACES] for pattern in patterns(box)])
    counts, values = lattice(dice).counts, np.array(box.counting.face_values)
    sums = counts @ values
    spare = counts.T[:, None, :] - needed.T[:, :, None]
    has_pattern = (spare >= 0).all(axis=0)
    if box.exact:
        has_pattern &= ((spare == 0) | (needed.T[:, :, None] == 0)).all(axis=0)
    is_met = has_pattern.any(axis=0)
    if box.total:
        is_met &= (box.total[0] <= sums) & (sums <= box.total[1])
    if _counts_all_dice(box):
        pays = sums
    elif box.points == "matching":
        pays = (has_pattern * (needed @ values)[:, None]).max(axis=0)
    else:
        pays = np.array(box.points)
    return np.where(is_met, _when_met(box, pays, first), box.miss)


def meets_need(box: Box, dice: int, wild: int | None) -> Ints:
    """[roll]: 1 where it meets the box's need, whatever that would score."""
    need = box._replace(points=1, plus=0, miss=0, counting=box.counting._replace(reads_least=False))
    return points_by_roll(need, dice, wild)


def extreme_points(box: Box, dice: int) -> list[int]:
    """Bounds on what the box scores when its need is met: the lowest and highest are among them."""
    most = max(box.counting.face_values) * (box.counting.dice or dice)
    plain = (0, most) if isinstance(box.points, str) else (box.points,)
    return [_when_met(box, points, first) for points in plain for first in (False, True)]


def joker_points(box: Box, roll: Dice, first: bool = False) -> int:
    """What a roll of dice all alike scores in a lower box, standing for whatever it needs."""
    values = [box.counting.face_values[die - 1] for die in roll]
    if _counts_all_dice(box):
        points = sum(values)
    elif box.points == "matching":
        points = sum(values[: max(map(len, patterns(box)))])
    else:
        points = int(box.points)
    return int(_when_met(box, points, first))
