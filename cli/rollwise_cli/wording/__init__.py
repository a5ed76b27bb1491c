"""Answers in words, the same in every front end."""
