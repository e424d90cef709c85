"""This package writes a tree in other forms: rules, programs, saved trees, and pages to print or send."""
