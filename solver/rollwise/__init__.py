"""Exact best play for Dice Poker, classic poker dice, Yahtzee, Yatzy, Yacht and house rules.

The names in `__all__` are the whole public library. Each is imported when it is first used, so
that a question pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.2.0"

_HOMES = {
    "advice.advise": "Advice advise score",
    "batches.arrays": "PositionArrays",
    "batches.batch": "BatchAdvice advise_batch move_to_number number_to_move",
    "advice.hand": "HandAdvice Seats advise_hand seats",
    "advice.odds": "Distribution Odds odds",
    "advice.ranking": "Ranked",
    "benchmark": "bench",
    "cards.card": "Card",
    "reading.game": "Game game games",
    "cards.moves": "Announce Keep Move Score Stand",
    "match.match": "Match",
    "coach.bots": "bot_move",
    "cheat_sheet.sheet": "CheatSheet cheatsheet",
    "records.records": "read_record",
    "records.writing": "write_record",
    "coach.review": "Review review",
    "batches.sampling": "sample_positions",
    "simulation.simulate": "Simulation simulate",
    "coach.trend": "Trend trend",
    "base.errors": (
        "InputError RollwiseError RollwiseWarning TableError TableNeededError TooLargeError"
    ),
    "goals.solving": "Solved list_tables solve solve_cost",
    "rules.hands": "HouseRules",
    "store.cost": "Cost",
    "store.export": "export_table",
    "store.listing": "StoredTable remove_table",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

if TYPE_CHECKING:
    from rollwise.advice.advise import Advice as Advice, advise as advise, score as score
    from rollwise.advice.hand import (
        HandAdvice as HandAdvice,
        Seats as Seats,
        advise_hand as advise_hand,
        seats as seats,
    )
    from rollwise.advice.odds import Distribution as Distribution, Odds as Odds, odds as odds
    from rollwise.advice.ranking import Ranked as Ranked
    from rollwise.base.errors import (
        InputError as InputError,
        RollwiseError as RollwiseError,
        RollwiseWarning as RollwiseWarning,
        TableError as TableError,
        TableNeededError as TableNeededError,
        TooLargeError as TooLargeError,
    )
    from rollwise.batches.arrays import PositionArrays as PositionArrays
    from rollwise.batches.batch import (
        BatchAdvice as BatchAdvice,
        advise_batch as advise_batch,
        move_to_number as move_to_number,
        number_to_move as number_to_move,
    )
    from rollwise.batches.sampling import sample_positions as sample_positions
    from rollwise.benchmark import bench as bench
    from rollwise.cards.card import Card as Card
    from rollwise.cards.moves import (
        Announce as Announce,
        Keep as Keep,
        Move as Move,
        Score as Score,
        Stand as Stand,
    )
    from rollwise.cheat_sheet.sheet import CheatSheet as CheatSheet, cheatsheet as cheatsheet
    from rollwise.coach.bots import bot_move as bot_move
    from rollwise.coach.review import Review as Review, review as review
    from rollwise.coach.trend import Trend as Trend, trend as trend
    from rollwise.goals.solving import (
        Solved as Solved,
        list_tables as list_tables,
        solve as solve,
        solve_cost as solve_cost,
    )
    from rollwise.match.match import Match as Match
    from rollwise.reading.game import Game as Game, game as game, games as games
    from rollwise.records.records import read_record as read_record
    from rollwise.records.writing import write_record as write_record
    from rollwise.rules.hands import HouseRules as HouseRules
    from rollwise.simulation.simulate import Simulation as Simulation, simulate as simulate
    from rollwise.store.cost import Cost as Cost
    from rollwise.store.export import export_table as export_table
    from rollwise.store.listing import StoredTable as StoredTable, remove_table as remove_table
else:
    __all__ = sorted(_HOME_OF)

    def __getattr__(name):
        if name not in _HOME_OF:
            raise AttributeError(f"module 'rollwise' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"rollwise.{_HOME_OF[name]}"), name)
        return globals()[name]

    def __dir__():
        return [*__all__, "__version__"]
