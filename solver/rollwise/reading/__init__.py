"""From what a user types or saves to a game and its cards."""
