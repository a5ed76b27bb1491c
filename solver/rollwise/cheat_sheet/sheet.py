"""The cheat sheet of a game: stored, or else searched for."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from rollwise.base.errors import InputError, TooLargeError
from rollwise.base.progress import Meter, Progress, Solving
from rollwise.base.sentences import Worded, say
from rollwise.batches.arrays import PositionArrays
from rollwise.cheat_sheet import simple, stored, words
from rollwise.cheat_sheet.conditions import bonus_in_play
from rollwise.cheat_sheet.mean import exact_mean, mean_cost
from rollwise.cheat_sheet.search import ROUNDS, search
from rollwise.cheat_sheet.strategy import Lists, Strategy
from rollwise.cheat_sheet.trial import Example, Trial, trial
from rollwise.match.moves import Mistake, legal_move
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
    _trial: Trial | None = field(default=None, repr=False)

    @property
    def loss(self) -> float:
        return max(self.optimum - self.value, 0.0)

    @property
    def simple(self) -> bool:
        """Whether it has `boxes_to_take` and `boxes_to_use_up` in place of `pars`."""
        return isinstance(self._strategy.pars, Lists)

    @property
    def keep_rules(self) -> list[str]:
        game, (_, rules, _, sure) = self.game, self._strategy
        voice = simple if self.simple else words
        found = [voice.rule_sentence(game, rule) for rule in rules]
        found = [voice.sure_sentence(game, sure), *found] if sure else found
        return [one if isinstance(one, str) else Worded(one) for one in found]

    @property
    def examples(self) -> list[Example | None]:
        """For each keep rule: a roll that it often decides, with the dice that it keeps."""
        return list(self._trial.examples) if self._trial else [None] * len(self.keep_rules)

    @property
    def keep_notes(self) -> list[str]:
        if self.simple:
            return list(map(Worded, simple.keep_notes(self.game)))
        return words.keep_notes(self.game, self._strategy)

    @property
    def pars(self) -> dict[str, tuple[int, ...]]:
        """By box id: its par, or its pars while the bonus is in play and once it is settled."""
        pars, has_two = self._strategy.pars, bonus_in_play(self.game).any()
        if isinstance(pars, Lists):
            return {}
        lists = (pars.in_play, pars.settled) if has_two else (pars.settled,)
        return {box.id: tuple(each[n] for each in lists) for n, box in enumerate(self.game.boxes)}

    @property
    def upper_weight(self) -> int:
        """How many times an upper box's margin counts while the bonus is in play."""
        pars = self._strategy.pars
        return 1 if isinstance(pars, Lists) else pars.upper_weight

    @property
    def boxes_to_take(self) -> dict[str, int]:
        """By box id, in the order of choice: the least points for which it is taken."""
        pars, boxes = self._strategy.pars, self.game.boxes
        return {boxes[n].id: least for n, least in pars.wanted} if isinstance(pars, Lists) else {}

    @property
    def boxes_to_use_up(self) -> list[str]:
        pars = self._strategy.pars
        return [self.game.boxes[n].id for n in pars.spare] if isinstance(pars, Lists) else []

    @property
    def box_notes(self) -> list[str]:
        if self.simple:
            return list(map(Worded, simple.box_notes()))
        return words.box_notes(self.game, self._strategy)

    @property
    def worst(self) -> Mistake | None:
        """Its costliest move in `trial.GAMES` seeded games. A rarer card may hold a worse one."""
        if not (self._trial and self._trial.worst):
            return None
        loss, points, saved, spent, dice, left, *numbers = self._trial.worst
        held = {box.id: each for box, each in zip(self.game.boxes, points, strict=True)}
        card = replace(self.game.card(held), saved=saved, bonus_rolls_spent=spent)
        played, best = (legal_move(number, card, dice, left) for number in numbers)
        return Mistake(loss, card, dice, left, played, best)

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
            "simple": self.simple,
            "boxes_to_take": self.boxes_to_take,
            "boxes_to_use_up": self.boxes_to_use_up,
            "examples": [one and one._asdict() for one in self.examples],
            "worst": self.worst and self.worst.to_json(),
        }


def cheatsheet(
    game: GameLike = None, *, simple: bool = False, progress: Progress | None = None
) -> CheatSheet:
    """Pars for the boxes and at most 12 rules for what to keep, with their exact mean score.

    A `simple` one has at most 6 rules, and two lists of boxes in place of the pars.
    """
    rules = find_game(game)
    return ready_made(rules, simple) or CheatSheet(rules, *make(rules, bool(simple), progress))


def ready_made(game: Game, is_simple: bool) -> CheatSheet | None:
    check_no_columns(game, say("There is no cheat sheet for {game}.", game=game.name))
    found = stored.load(game, bool(is_simple))
    return CheatSheet(game, *found) if found else None


def make(game: Game, is_simple: bool, progress: Progress | None, attempt: int = 0) -> stored.Stored:
    """Search for a sheet, and store it."""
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
            strategy = search(game, is_simple, meter, attempt)
        with Meter(progress, say("Working out its exact mean"), cost.states) as meter:
            value = exact_mean(game, strategy, meter)
        sheet = stored.Stored(strategy, value, optimum, trial(game, strategy))
    stored.save(game, sheet)
    return sheet
