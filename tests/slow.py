"""A slow, obvious solver, to hold the real one against.

It is written from the words of the rules, and shares only the rules' data with the product: no
lattice, options, merged states or windows. A card here is (open box ids, upper subtotal, whether
the box for all alike holds points, spare rerolls). Those are the saved ones and the bonus rolls,
and `rolls_left` here counts them too.
"""

from collections import Counter
from functools import cache
from itertools import combinations, product


def alternatives(box):
    return box.needs if isinstance(box.needs[0], tuple) else [box.needs]


def meets(box, dice):
    """Whether exactly these dice are what the box asks for."""
    counts = sorted(Counter(dice).values())
    match box.kind:
        case "face":
            return set(dice) == {box.needs}
        case "groups" if box.same_face:
            fills = product(set(dice), repeat=len(box.needs))
            return any(
                sorted(dice)
                == sorted(f for f, n in zip(faces, box.needs, strict=True) for _ in range(n))
                for faces in fills
            )
        case "groups":
            return counts == sorted(box.needs)
        case "run":
            return counts == [1] * box.needs and max(dice) - min(dice) == box.needs - 1
        case "faces":
            return sorted(dice) in map(sorted, alternatives(box))
    return not dice


@cache
def parts(roll):
    return {part for size in range(len(roll) + 1) for part in combinations(roll, size)}


def added(box, dice):
    return sum(box.counting.face_values[die - 1] for die in dice)


def takes_all_of_its_faces(part, roll):
    return all(part.count(die) == roll.count(die) for die in part)


def when_met(box, roll, matching, first):
    if box.kind == "any" and box.total:
        matching = added(box, roll)
    score = {"matching": matching, "sum": added(box, roll)}.get(box.points, box.points) + box.plus
    return score * box.first_roll.times + box.first_roll.plus if first and box.first_roll else score


@cache
def points(box, roll, first=False, wild=None):
    if wild:
        readings = product(*(range(1, 7) if die == wild else [die] for die in roll))
        return max(points(box, tuple(sorted(reading)), first) for reading in readings)
    if len(roll) > (count := box.counting.dice or len(roll)):
        return max(points(box, counted, first) for counted in combinations(roll, count))
    matching = [
        added(box, part)
        for part in parts(roll)
        if meets(box, part) and (not box.exact or takes_all_of_its_faces(part, roll))
    ]
    if not matching or (box.total and not box.total[0] <= added(box, roll) <= box.total[1]):
        return box.miss
    return when_met(box, roll, max(matching), first)


def joker_points(box, roll, first):
    sizes = {
        "groups": sum,
        "faces": lambda _: max(map(len, alternatives(box))),
        "run": int,
        "any": lambda _: 0,
    }
    return when_met(box, roll, added(box, roll[: sizes[box.kind](box.needs)]), first)


@cache
def throws(keep, dice):
    """Each roll that rerolling the rest can give, with its chance."""
    ways = list(product(range(1, 7), repeat=dice - len(keep)))
    counts = Counter(tuple(sorted(keep + way)) for way in ways)
    return [(roll, count / len(ways)) for roll, count in counts.items()]


@cache
def every_score(box, dice, first, wild=None):
    return {points(box, roll, first, wild) for roll, _ in throws((), dice)}


def turn(dice, final):
    """The value of a keep, as a function of it and the rolls left, given a final roll's value."""
    final = cache(final)
    return turn_with_rerolls(dice, lambda roll, rolls_left: final(roll))


def turn_with_rerolls(dice, stop):
    """The same, where what it is worth to stop depends on the rolls left."""

    @cache
    def keep_value(keep, rolls_left):
        return sum(chance * roll_value(roll, rolls_left - 1) for roll, chance in throws(keep, dice))

    @cache
    def roll_value(roll, rolls_left):
        keeps = [keep for keep in parts(roll) if rolls_left and keep != roll]
        return max([stop(roll, rolls_left), *(keep_value(keep, rolls_left) for keep in keeps)])

    return keep_value


class Solver:
    def __init__(self, rules):
        self.rules = rules
        all_alike = ("groups", (rules.count or rules.dice,), None)
        alike = [box for box in rules.boxes if (box.kind, box.needs, box.total) == all_alike]
        self.alike = alike[0] if alike else None
        self.uppers = [box for box in rules.boxes if box.kind == "face"]
        self.has_first_rolls = any(box.first_roll for box in rules.boxes)
        most_rolls = max(rules.rolls, rules.last_turn_rolls or 0) + rules.bonus_rolls
        self.moments = [True] if most_rolls == 1 else [False, True]
        self.can_fall = any(
            min(every_score(box, rules.dice, first, rules.wild) | {box.miss * bool(box.after)}) < 0
            for box in self.uppers
            for first in self.moments
        )
        self._fills, self.value, self.turn = map(cache, (self._fills, self._value, self._turn))

    def card(self, card):
        """The product's card as ours."""
        armed = self.alike and (card.points[self.rules.boxes.index(self.alike)] or 0) > 0
        return frozenset(card.open), card.upper or 0, bool(armed), card.saved + card.bonus_rolls

    def bonus(self, is_open, upper):
        """The upper bonus that stands on a card."""
        tiers, otherwise = self.rules.bonus
        reached = [points for threshold, points in tiers if upper >= threshold]
        if not any(box.id in is_open for box in self.uppers):
            return reached[-1] if reached else otherwise
        return reached[-1] if reached and not self.can_fall and tiers[0][0] > 0 else 0

    def rolls(self, card):
        """The most rolls that the card's turn can have."""
        is_last = len(card[0]) == 1
        return ((is_last and self.rules.last_turn_rolls) or self.rules.rolls) + card[3]

    def fills(self, card, roll, rolls_left=None):
        """For each legal box: its points, the gain with bonuses, and the next card."""
        most = self.rolls(card) - 1
        left = most if rolls_left is None else rolls_left
        first = self.has_first_rolls and left == most
        return self._fills(
            card[:3], roll, first, left if self.rules.save_rerolls else min(left, card[3])
        )

    def _fills(self, card, roll, first, saved):
        rules, (is_open, upper, armed) = self.rules, card
        boxes = [box for box in rules.boxes if box.id in is_open]
        again = self.alike and self.alike.id not in is_open and len(set(roll)) == 1
        own = [box for box in boxes if (box.kind, box.needs) == ("face", roll[0])]
        if rules.order == "forced":
            boxes = boxes[:1]
        elif rules.order == "upward":
            boxes = boxes[-1:]
        elif rules.order == "lower-first":
            boxes = [box for box in boxes if box.kind != "face"] or boxes
        elif rules.order == "upper-first":
            boxes = [box for box in boxes if box.kind == "face"] or boxes
        if again and rules.joker == "forced":
            allowed = [box for box in own if box in boxes]
            boxes = allowed or [box for box in boxes if box.kind != "face"] or boxes
        found = {}
        for box in boxes:
            if box.after and not armed:
                score = box.miss
            elif again and rules.joker == "maximum" and armed:
                score = max(every_score(box, rules.dice, first))
            elif again and rules.joker in ("forced", "free") and not own and box.kind != "face":
                score = joker_points(box, roll, first)
            else:
                score = points(box, roll, first, rules.wild)
            after = upper + score if box.kind == "face" and rules.bonus.tiers else upper
            gain = score + self.bonus(is_open - {box.id}, after) - self.bonus(is_open, upper)
            gain += rules.extra_bonus if again and armed else 0
            arms = armed or (box == self.alike and score > 0)
            found[box.id] = score, gain, (is_open - {box.id}, after, arms, saved)
        return found

    # A position is (card,) for points, (card, points needed) for a target, and
    # (card, lead, the other's card) for a duel.

    def after(self, position, gain, card):
        match position:
            case (_,):
                return gain + self.value((card,))
            case (_, needed):
                return self.value((card, needed - gain))
            case (_, lead, other):
                return 1 - self.value((other, -lead - gain, card))

    def _turn(self, position):
        def stop(roll, rolls_left):
            ends = self.fills(position[0], roll, rolls_left).values()
            return max(self.after(position, gain, card) for _, gain, card in ends)

        if self.rules.save_rerolls or self.has_first_rolls or position[0][3]:
            return turn_with_rerolls(self.rules.dice, stop)
        return turn(self.rules.dice, lambda roll: stop(roll, 0))

    def _value(self, position):
        match position:
            case (card, *_) if card[0]:
                return self.turn(position)((), self.rolls(card))
            case (_,):
                return 0
            case (_, needed):
                return float(needed <= 0)
            case (card, lead, other) if other[0]:
                return 1 - self.value((other, -lead, card))
            case (_, lead, _):
                return 0.5 if lead == 0 else float(lead > 0)

    def moves(self, position, roll, rolls_left):
        """Each legal move's value, by box id or by the dice kept."""
        roll = tuple(sorted(roll))
        ends = self.fills(position[0], roll, rolls_left)
        values = {box: self.after(position, gain, card) for box, (_, gain, card) in ends.items()}
        for keep in parts(roll) - {roll} if rolls_left else ():
            values[keep] = self.turn(position)(keep, rolls_left)
        return values


solver = cache(Solver)


def by_move(advice):
    """The product's values, keyed like `Solver.moves`."""
    return {getattr(m.move, "box", None) or m.move.dice: m.value for m in advice.moves}
