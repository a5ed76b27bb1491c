__version__ = "1.0.0"
from rollwise.errors import *
from rollwise.cards.game import game, games
