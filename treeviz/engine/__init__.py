"""Growing, pruning and scoring trees."""
