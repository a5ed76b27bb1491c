"""The slow, obvious solver for games with columns, from the words of the rules.

A card here is a tuple with the points of each box, column after column, and None for an open one.
No two cards are merged. It knows the free joker, and no other.
"""

from functools import cache
from itertools import combinations

import slow


class Solver:
    def __init__(self, rules):
        self.rules, self.boxes = rules, rules.column_boxes or rules.boxes
        self.ids = [box.id for box in self.boxes]
        self.columns = rules.columns or [None]
        all_alike = ("groups", (rules.count or rules.dice,), None)
        alike = [n for n, b in enumerate(self.boxes) if (b.kind, b.needs, b.total) == all_alike]
        self.alike = alike[0] if alike else None
        self.value, self.turn, self.total = map(cache, (self._value, self._turn, self._total))

    def column(self, box):
        return self.columns[box // len(self.boxes)]

    def in_every_column(self, card, own):
        return card[own :: len(self.boxes)]

    def _total(self, card):
        """Without extra bonuses."""
        total, size = 0, len(self.boxes)
        for number, column in enumerate(self.columns):
            held = dict(zip(self.ids, card[number * size :], strict=False))
            earned = sum(points or 0 for points in held.values())
            uppers = [held[box.id] for box in self.boxes if box.kind == "face"]
            tiers, otherwise = self.rules.bonus
            reached = [pay for least, pay in tiers if sum(p or 0 for p in uppers) >= least]
            earned += reached[-1] if reached else 0 if None in uppers else otherwise
            if self.rules.difference:
                high, low, times = (held.get(id, 1) for id in self.rules.difference)
                earned -= (high or 0) + (low or 0)
                earned += 0 if None in (high, low, times) else max((high - low) * times, 0)
            total += earned * (column.times if column else 1)
        return total

    def in_order(self, card, box):
        size, column = len(self.boxes), self.column(box)
        own, first = box % size, box - box % size
        still_open = [n for n in range(size) if card[first + n] is None]
        uppers = [n for n in still_open if self.boxes[n].kind == "face"]
        lowers = [n for n in still_open if n not in uppers]
        allowed = {
            "any": still_open,
            "forced": still_open[:1],
            "upward": still_open[-1:],
            "upper-first": uppers or lowers,
            "lower-first": lowers or uppers,
        }
        return own in allowed[(column and column.order) or self.rules.order]

    def rolls(self, card):
        return (card.count(None) == 1 and self.rules.last_turn_rolls) or self.rules.rolls

    def fill(self, card, box, roll, taken):
        """What it is worth to fill the box, from now on."""
        rules, column, kind = self.rules, self.column(box), self.boxes[box % len(self.boxes)]
        alikes = [None] if self.alike is None else self.in_every_column(card, self.alike)
        again = None not in alikes and len(set(roll)) == 1
        own = [n for n, b in enumerate(self.boxes) if (b.kind, b.needs) == ("face", roll[0])]
        is_own_open = any(None in self.in_every_column(card, n) for n in own)
        if column and column.rolls and taken > column.rolls:
            points = kind.miss
        elif again and rules.joker == "free" and kind.kind != "face" and not is_own_open:
            points = slow.joker_points(kind, roll, taken == 1)
        elif rules.difference and kind.id == rules.difference.low:
            counted = combinations(roll, rules.count or rules.dice)
            points = min(slow.points(kind, dice, taken == 1) for dice in counted)
        else:
            points = slow.points(kind, roll, taken == 1)
        after = (*card[:box], points, *card[box + 1 :])
        extra = rules.extra_bonus if again and all(alikes) else 0
        gain = self.total(after) - self.total(card) + extra * (column.times if column else 1)
        return gain + self.value(after)

    def stops(self, card, roll, left, announced):
        taken = self.rolls(card) - left
        boxes = [box for box in range(len(card)) if self.in_order(card, box)]
        if announced is not None:
            boxes = [announced]
        elif taken > 1:
            boxes = [box for box in boxes if not (self.column(box) and self.column(box).announce)]
        return {box: self.fill(card, box, roll, taken) for box in boxes}

    def _turn(self, card, announced):
        def stop(roll, left):
            return max(self.stops(card, roll, left, announced).values(), default=-1e9)

        return slow.turn_with_rerolls(self.rules.dice, stop)

    def moves(self, card, roll, left, announced=None):
        """Each legal move's value, by box id, by ("announce", box id) or by the dice kept."""
        roll, ids = tuple(sorted(roll)), [box.id for box in self.rules.boxes]
        stops = self.stops(card, roll, left, announced)
        values = {ids[box]: value for box, value in stops.items()}
        if left and self.stops(card, roll, left - 1, announced):
            for keep in slow.parts(roll) - {roll}:
                values[keep] = self.turn(card, announced)(keep, left)
        if left and left == self.rolls(card) - 1 and announced is None:
            for box in stops:
                if self.column(box) and self.column(box).announce:
                    values["announce", ids[box]] = max(self.moves(card, roll, left, box).values())
        return values

    def _value(self, card):
        if None not in card:
            return 0
        left = self.rolls(card) - 1
        throws = slow.throws((), self.rules.dice)
        return sum(chance * max(self.moves(card, roll, left).values()) for roll, chance in throws)


def by_move(advice):
    """The product's values, keyed like `Solver.moves`."""
    found = {}
    for ranked in advice.moves:
        move = ranked.move.to_json()
        key = move.get("box") or tuple(move["dice"])
        found[("announce", key) if move["action"] == "announce" else key] = ranked.value
    return found
