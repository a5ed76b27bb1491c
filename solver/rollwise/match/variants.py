"""Finding the variant of a game: one with a card, or classic poker dice."""

from __future__ import annotations

from rollwise.match.poker_dice import PokerDice
from rollwise.match.scorecard import Scorecard
from rollwise.match.variant import Variant as Variant
from rollwise.reading.game import GameLike, game as find_game
from rollwise.rules.files import is_classic_poker
from rollwise.rules.hands import HouseRules


def variant(game: GameLike | HouseRules | Variant = None) -> Variant:
    """The variant of a scorecard game, or of "classic-poker" or its `HouseRules`."""
    if isinstance(game, Variant):
        return game
    if isinstance(game, str) and is_classic_poker(game):
        game = HouseRules()
    if isinstance(game, HouseRules):
        return PokerDice(game)
    return Scorecard(find_game(game))
