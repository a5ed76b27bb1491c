"""Games with columns or a difference, whose cards are too many for a table."""
