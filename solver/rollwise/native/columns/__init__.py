"""Playing and learning games with columns in machine code."""
