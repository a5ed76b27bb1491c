"""A game's options as plain lists, since numpy is slow for one card and one roll."""

from __future__ import annotations

from functools import lru_cache

from rollwise.cards.moves import Score
from rollwise.model.options import armed_bit, options
from rollwise.model.upper import upper_section
from rollwise.rules.lattice import Dice, lattice
from rollwise.rules.rules import Rules


class Scorer:
    """Options are known by their numbers, and cards by their bits (see `model.options`)."""

    def __init__(self, rules: Rules) -> None:
        self._options, self._by_roll, _ = options(rules)
        self._keeps, self._upper = lattice(rules.dice), upper_section(rules)
        self._earned: list[list[int]] = self._upper.earned.tolist()
        self._tests = [(option.mask, option.want) for option in self._options]
        #: What each option earns without any bonus.
        self.plain = [Score(rules.boxes[o.box].id, o.points, o.joker) for o in self._options]
        #: Those of the upper boxes come first, and are so many.
        self.upper_options = sum(option.box < self._upper.boxes for option in self._options)
        #: What an option pays on top if the card is armed.
        self.extras = {n: option.extra for n, option in enumerate(self._options) if option.extra}
        armed = armed_bit(rules)
        self.ask_if_armed = {n for n, option in enumerate(self._options) if option.mask & armed}

    def legal(self, bits: int, roll: Dice, first: bool) -> list[int]:
        """The options that a roll has on a card: at most one for each box, in card order."""
        allowed, tests = self._by_roll[first][self._keeps.roll_number(roll)], self._tests
        return [n for n in allowed if bits & tests[n][0] == tests[n][1]]

    def upper_bonuses(self, bits: int, subtotal: int, legal: list[int]) -> list[tuple[int, int]]:
        """Each of these options that changes the upper bonus, and by how much."""
        index, open_uppers = self._upper.index, bits % len(self._earned)
        before, found = self._earned[open_uppers][index(subtotal)], []
        for number in legal:
            if number >= self.upper_options:
                break
            option = self._options[number]
            after = self._earned[open_uppers ^ (1 << option.box)][index(subtotal + option.points)]
            if after != before:
                found.append((number, after - before))
        return found


scorer_of = lru_cache(maxsize=64)(Scorer)
