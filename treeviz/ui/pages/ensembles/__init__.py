"""The Ensembles page shows how forests and boosted trees add up."""
