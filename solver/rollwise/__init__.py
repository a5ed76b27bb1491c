"""Exact best play for Dice Poker, classic poker dice, Yahtzee, Yatzy, Yacht and house rules.

The names in `__all__` are the whole public library. Each is imported when it is first used, so
that a question pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.0.0"

_HOMES = {
    "advice.advise": "Advice advise score",
    "advice.batch": "BatchAdvice advise_batch",
    "advice.hand": "HandAdvice Seats advise_hand seats",
    "advice.odds": "Distribution Odds odds",
    "advice.ranking": "Ranked",
    "cards.card": "Card",
    "cards.game": "Game game games",
    "cards.moves": "Keep Move Score Stand",
    "coach.match": "Match",
    "coach.bots": "bot_move",
    "coach.records": "read_record write_record",
    "coach.review": "Review review",
    "coach.simulate": "Simulation simulate",
    "coach.trend": "Trend trend",
    "errors": "InputError RollwiseError RollwiseWarning TableError TableNeededError TooLargeError",
    "goals.cost": "Cost",
    "goals.solving": "Solved solve solve_cost",
    "goals.tables": "StoredTable export_table list_tables remove_table",
    "rules.hands": "HouseRules",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

__all__ = [
    "Advice",
    "BatchAdvice",
    "Card",
    "Cost",
    "Distribution",
    "Game",
    "HandAdvice",
    "HouseRules",
    "InputError",
    "Keep",
    "Match",
    "Move",
    "Odds",
    "Ranked",
    "Review",
    "RollwiseError",
    "RollwiseWarning",
    "Score",
    "Seats",
    "Simulation",
    "Solved",
    "Stand",
    "StoredTable",
    "TableError",
    "TableNeededError",
    "TooLargeError",
    "Trend",
    "advise",
    "advise_batch",
    "advise_hand",
    "bot_move",
    "export_table",
    "game",
    "games",
    "list_tables",
    "odds",
    "read_record",
    "remove_table",
    "review",
    "score",
    "seats",
    "simulate",
    "solve",
    "solve_cost",
    "trend",
    "write_record",
]

if TYPE_CHECKING:
    from rollwise.advice.advise import Advice, advise, score
    from rollwise.advice.batch import BatchAdvice, advise_batch
    from rollwise.advice.hand import HandAdvice, Seats, advise_hand, seats
    from rollwise.advice.odds import Distribution, Odds, odds
    from rollwise.advice.ranking import Ranked
    from rollwise.cards.card import Card
    from rollwise.cards.game import Game, game, games
    from rollwise.cards.moves import Keep, Move, Score, Stand
    from rollwise.coach.bots import bot_move
    from rollwise.coach.match import Match
    from rollwise.coach.records import read_record, write_record
    from rollwise.coach.review import Review, review
    from rollwise.coach.simulate import Simulation, simulate
    from rollwise.coach.trend import Trend, trend
    from rollwise.errors import (
        InputError,
        RollwiseError,
        RollwiseWarning,
        TableError,
        TableNeededError,
        TooLargeError,
    )
    from rollwise.goals.cost import Cost
    from rollwise.goals.solving import Solved, solve, solve_cost
    from rollwise.goals.tables import StoredTable, export_table, list_tables, remove_table
    from rollwise.rules.hands import HouseRules
else:

    def __getattr__(name):
        if name not in _HOME_OF:
            raise AttributeError(f"module 'rollwise' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"rollwise.{_HOME_OF[name]}"), name)
        return globals()[name]

    def __dir__():
        return [*__all__, "__version__"]
