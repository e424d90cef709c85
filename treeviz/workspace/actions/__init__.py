"""This package defines everything that a visitor can do, each as a function from one state to the next."""
