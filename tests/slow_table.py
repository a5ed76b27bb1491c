"""A slow, obvious solver for a table of any size, on the cards of `slow`.

A table is a tuple of (card, total) in the order in which they move. Nobody is dropped from it, no
totals are merged, and every value is a tuple with a share for each of them.
"""

from functools import cache

import slow


class Table:
    def __init__(self, rules):
        self.rules, self.points = rules, slow.solver(rules)
        self.for_points = cache(self.points.moves)
        self.shares, self.moves, self.after_keep = map(
            cache, (self._shares, self._moves, self._after_keep)
        )

    def of(self, *cards):
        return tuple((self.points.card(card), card.total) for card in cards)

    def _shares(self, table):
        """Before the first player's turn."""
        if not any(card[0] for card, _ in table):
            totals = [total for _, total in table]
            return tuple((total == max(totals)) / totals.count(max(totals)) for total in totals)
        if not table[0][0][0]:
            return self.passed_on(table)
        return self.after_keep(table, (), self.points.rolls(table[0][0]) - 1)

    def passed_on(self, table):
        """The shares once the first player's turn is over."""
        *others, own = self.shares((*table[1:], table[0]))
        return (own, *others)

    def _after_keep(self, table, keep, left):
        """The shares if the other dice are thrown, which leaves so many rerolls."""
        ways = [
            [chance * share for share in self.best(table, roll, left)]
            for roll, chance in slow.throws(keep, self.rules.dice)
        ]
        return tuple(map(sum, zip(*ways, strict=True)))

    def _moves(self, table, roll, left):
        """Each move's shares: the boxes, and then the keeps with the most and the highest dice."""
        (card, total), *others = table
        ends = self.points.fills(card, roll, left).items()
        found = {
            box: self.passed_on(((later, total + gain), *others)) for box, (_, gain, later) in ends
        }
        keeps = slow.parts(roll) - {roll} if left else ()
        for keep in sorted(keeps, key=lambda keep: (len(keep), keep), reverse=True):
            found[keep] = self.after_keep(table, keep, left - 1)
        return found

    def best(self, table, roll, left):
        """The shares after the move with the best own share, and of those with the most points."""
        moves = self.moves(table, roll, left)
        most = max(shares[0] for shares in moves.values())
        good = [move for move, shares in moves.items() if shares[0] >= most - 1e-12]
        points = self.for_points((table[0][0],), roll, left)
        enough = max(points[move] for move in good) - 1e-9
        return next(moves[move] for move in good if points[move] >= enough)
