"""Questions about one position, answered by replaying a turn for a goal."""
