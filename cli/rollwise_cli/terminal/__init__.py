"""Showing answers in a terminal, and playing there."""
