"""The bottom layer: dice, boxes and the rules of a game, as data."""
