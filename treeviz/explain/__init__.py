"""This package works out why a tree is as it is, as records of numbers. `treeviz.phrase` puts them into words."""
