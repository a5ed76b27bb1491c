"""Grading a policy over seeded games."""
