"""Many positions, and many games, as arrays."""
