"""This package offers trees, forests and boosters as scikit-learn estimators, and imports scikit-learn's own trees."""
