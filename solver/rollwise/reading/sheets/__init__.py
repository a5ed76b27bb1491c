"""Score sheets: find the box names, find their numbers, and account for every other cell."""
