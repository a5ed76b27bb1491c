"""Cards and moves, and the ways in which players write them down."""
