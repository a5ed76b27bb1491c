"""Long solves of targets and duels, cut into tiles for threads or a cluster."""
