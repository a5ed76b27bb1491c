"""The turn in machine code, and the threads that run it."""
