"""How long work tells its caller how far it has come."""

from collections.abc import Callable

#: Called with what is being done, and the share of it that is done, from 0 to 1.
Progress = Callable[[str, float], None]
