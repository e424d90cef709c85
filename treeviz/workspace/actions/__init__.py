"""Everything that a visitor can do, each as a function from one state to the next."""
