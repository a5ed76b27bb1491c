"""Why one move beats another, as data: each reason is a kind and its figures, with no words."""
