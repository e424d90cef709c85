"""Trees, forests and boosters that follow scikit-learn's estimator protocol, and its own trees as treeviz trees."""
