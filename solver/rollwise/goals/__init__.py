"""What is maximised. Each goal says what the ways to end a turn are worth."""
