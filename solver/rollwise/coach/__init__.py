"""Whole games: playing them, recording them, and judging the players."""
