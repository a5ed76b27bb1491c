"""A cheat sheet: a strategy that fits on one page, found from a game's table."""
