"""This package turns a file's bytes into named columns of cells. `sources.read_source` lists the steps."""
