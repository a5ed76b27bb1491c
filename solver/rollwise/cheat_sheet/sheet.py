"""The cheat sheet of a game: stored, or else searched for."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from rollwise.base.errors import InputError, TooLargeError
from rollwise.base.progress import Meter, Progress, Solving
from rollwise.base.sentences import say
from rollwise.batches.arrays import PositionArrays
from rollwise.cheat_sheet import stored, words
from rollwise.cheat_sheet.conditions import bonus_in_play
from rollwise.cheat_sheet.mean import exact_mean, mean_cost
from rollwise.cheat_sheet.search import ROUNDS, search
from rollwise.cheat_sheet.strategy import Strategy
from rollwise.model.key import rules_key
from rollwise.model.options import check_no_columns
from rollwise.reading.game import Game, GameLike, game as find_game
from rollwise.rules.lattice import Ints
from rollwise.store.cost import check_fits, show_seconds
from rollwise.store.points import points_table

#: The longest that a sheet's exact mean may be expected to take.
MOST_SECONDS = 600


@dataclass(frozen=True)
class CheatSheet:
    """A strategy that a person can follow. Its words and its `moves` come from the same data."""

    game: Game
    _strategy: Strategy = field(repr=False)
    #: The exact mean score of following it to the letter, and that of best play.
    value: float
    optimum: float

    @property
    def loss(self) -> float:
        return max(self.optimum - self.value, 0.0)

    @property
    def keep_rules(self) -> list[str]:
        return [words.rule_sentence(self.game, rule) for rule in self._strategy.keep_rules]

    @property
    def keep_notes(self) -> list[str]:
        return words.keep_notes(self.game, self._strategy)

    @property
    def pars(self) -> dict[str, tuple[int, ...]]:
        """By box id: its par, or its pars while the bonus is in play and once it is settled."""
        pars, has_two = self._strategy.pars, bonus_in_play(self.game).any()
        lists = (pars.in_play, pars.settled) if has_two else (pars.settled,)
        return {box.id: tuple(each[n] for each in lists) for n, box in enumerate(self.game.boxes)}

    @property
    def upper_weight(self) -> int:
        """How many times an upper box's margin counts while the bonus is in play."""
        return self._strategy.pars.upper_weight

    @property
    def box_notes(self) -> list[str]:
        return words.box_notes(self.game, self._strategy)

    def moves(self, positions: PositionArrays) -> Ints:
        """The number of the sheet's move in each position. This is a policy for `simulate`."""
        if rules_key(positions.game) != rules_key(self.game):
            raise InputError(
                say(
                    "This cheat sheet is for {game}, not {other}.",
                    game=self.game.name,
                    other=positions.game.name,
                ),
                code="wrong-game",
            )
        return self._strategy.moves(positions)

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game.id,
            "value": self.value,
            "optimum": self.optimum,
            "loss": self.loss,
            "keep_rules": self.keep_rules,
            "keep_notes": self.keep_notes,
            "pars": {box: list(pars) for box, pars in self.pars.items()},
            "upper_weight": self.upper_weight,
            "box_notes": self.box_notes,
        }


def cheatsheet(game: GameLike = None, *, progress: Progress | None = None) -> CheatSheet:
    """Pars for the boxes and at most 12 rules for what to keep, with their exact mean score."""
    rules = find_game(game)
    check_no_columns(rules, say("There is no cheat sheet for {game}.", game=rules.name))
    return CheatSheet(rules, *(stored.load(rules) or _make(rules, progress)))


def _make(game: Game, progress: Progress | None) -> tuple[Strategy, float, float]:
    cost = mean_cost(game)
    what = say("The exact mean of a cheat sheet for {game}", game=game.name)
    if cost.seconds > MOST_SECONDS:
        fix = say("Try rules with fewer boxes.")
        if game.save_rerolls:
            fix = say("Try rules with fewer boxes or without saved rerolls.")
        raise TooLargeError(
            say(
                "{what} would take {cost}, and the limit is {limit}.",
                what=what,
                cost=cost.sentence,
                limit=show_seconds(MOST_SECONDS),
            ),
            code="too-slow",
            fix=fix,
        )
    check_fits(cost, what)
    table = points_table(game, None, progress)
    optimum = float(table.take(table.model.first_state))
    task = Solving(say("Solving {game} for a cheat sheet", game=game.name))
    from threadpoolctl import threadpool_limits

    # The matrices are small, so more threads of BLAS would only spin while they wait.
    with threadpool_limits(1, "blas"):
        with Meter(progress, task, sum(ROUNDS)) as meter:
            strategy = search(game, meter)
        with Meter(progress, say("Working out its exact mean"), cost.states) as meter:
            value = exact_mean(game, strategy, meter)
    stored.save(game, strategy, value, optimum)
    return strategy, value, optimum
