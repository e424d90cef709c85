"""From bytes to named columns of cells. `sources.read_source` lists the steps."""
