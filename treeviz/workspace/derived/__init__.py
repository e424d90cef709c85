"""This package derives the dataset, the trees and the ensembles from the state, and caches them."""
