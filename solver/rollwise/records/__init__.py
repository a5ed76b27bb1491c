"""Games written down as text."""
