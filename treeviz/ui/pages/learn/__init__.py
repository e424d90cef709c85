"""The Learn pages hold the lectures and the practice questions."""
