"""One turn, solved backwards: in numba for many states, and in numpy for one."""
