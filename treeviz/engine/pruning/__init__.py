"""Pruning methods, each as a series of decisions that can be walked through."""
