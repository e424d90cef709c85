"""From cells to a Dataset: typed columns, their roles, and the engine's numbers."""
