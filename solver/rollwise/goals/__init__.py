"""What a final roll is worth under each goal, and the tables that remember it."""
