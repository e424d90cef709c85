"""The dataset, trees and ensembles that follow from the state, and the caches that keep them."""
