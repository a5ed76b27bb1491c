"""Helping a player improve: reviews, habits, practice, and bots to play against."""
