"""The rules compiled: options, states, tables and the turn, all in numpy."""
