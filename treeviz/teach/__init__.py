"""This package holds the built-in lectures, and makes and marks practice questions."""
