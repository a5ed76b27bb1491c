"""A slow, obvious solver, to hold the real one against.

It shares only the rules' data with the product: no lattice, options, merged states or windows.
A card here is (open box ids, upper subtotal, whether the box for all alike holds points).
"""

from collections import Counter
from functools import cache
from itertools import combinations, product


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
            return sorted(dice) == sorted(box.needs)
    return not dice


@cache
def parts(roll):
    return {part for size in range(len(roll) + 1) for part in combinations(roll, size)}


@cache
def points(box, roll):
    matching = [sum(part) for part in parts(roll) if meets(box, part)]
    if not matching:
        return 0
    return {"matching": max(matching), "sum": sum(roll)}.get(box.points, box.points)


def joker_points(box, roll):
    sizes = {"groups": sum, "faces": len, "run": int, "any": lambda _: 0}
    matching = sum(roll[: sizes[box.kind](box.needs)])
    return {"matching": matching, "sum": sum(roll)}.get(box.points, box.points)


@cache
def throws(keep, dice):
    """Each roll that rerolling the rest can give, with its chance."""
    ways = list(product(range(1, 7), repeat=dice - len(keep)))
    counts = Counter(tuple(sorted(keep + way)) for way in ways)
    return [(roll, count / len(ways)) for roll, count in counts.items()]


def turn(dice, final):
    """The value of a keep, as a function of it and the rolls left, given a final roll's value."""
    final = cache(final)

    @cache
    def keep_value(keep, rolls_left):
        return sum(chance * roll_value(roll, rolls_left - 1) for roll, chance in throws(keep, dice))

    @cache
    def roll_value(roll, rolls_left):
        keeps = [keep for keep in parts(roll) if rolls_left and keep != roll]
        return max([final(roll), *(keep_value(keep, rolls_left) for keep in keeps)])

    return keep_value


class Solver:
    def __init__(self, rules):
        self.rules = rules
        alike = [box for box in rules.boxes if (box.kind, box.needs) == ("groups", (rules.dice,))]
        self.alike = alike[0] if alike else None
        self.fills, self.value, self.turn = (
            cache(self._fills),
            cache(self._value),
            cache(self._turn),
        )

    def card(self, card):
        """The product's card as ours."""
        armed = self.alike and card.points[self.rules.boxes.index(self.alike)]
        return frozenset(card.open), card.upper or 0, bool(armed)

    def _fills(self, card, roll):
        """For each legal box: its points, the gain with bonuses, and the next card."""
        rules, (is_open, upper, armed) = self.rules, card
        boxes = [box for box in rules.boxes if box.id in is_open]
        again = self.alike and self.alike.id not in is_open and len(set(roll)) == 1
        own = [box for box in boxes if (box.kind, box.needs) == ("face", roll[0])]
        if again and rules.joker == "forced":
            boxes = own or [box for box in boxes if box.kind != "face"] or boxes
        found = {}
        for box in boxes:
            is_joker = again and rules.joker != "none" and not own and box.kind != "face"
            score = joker_points(box, roll) if is_joker else points(box, roll)
            after = upper + score if box.kind == "face" and rules.bonus_points else upper
            gain = score + rules.bonus_points * (upper < rules.bonus_threshold <= after)
            gain += rules.extra_bonus if again and armed else 0
            arms = armed or (box == self.alike and score > 0)
            found[box.id] = score, gain, (is_open - {box.id}, after, arms)
        return found

    # A position is (card,) for points, (card, points needed) for a target, and
    # (card, lead, the other's card) for a duel.

    def after(self, position, gain, card):
        match position:
            case (_,):
                return gain + self.value((card,))
            case (_, needed):
                return self.value((card, max(needed - gain, 0)))
            case (_, lead, other):
                return 1 - self.value((other, -lead - gain, card))

    def _turn(self, position):
        def final(roll):
            ends = self.fills(position[0], roll).values()
            return max(self.after(position, gain, card) for _, gain, card in ends)

        return turn(self.rules.dice, final)

    def _value(self, position):
        match position:
            case ((is_open, *_), *_) if is_open:
                return self.turn(position)((), self.rules.rolls)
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
        ends = self.fills(position[0], roll)
        values = {box: self.after(position, gain, card) for box, (_, gain, card) in ends.items()}
        for keep in parts(roll) - {roll} if rolls_left else ():
            values[keep] = self.turn(position)(keep, rolls_left)
        return values


solver = cache(Solver)


def by_move(advice):
    """The product's values, keyed like `Solver.moves`."""
    return {getattr(m.move, "box", None) or m.move.dice: m.value for m in advice.moves}
