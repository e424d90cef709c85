"""One module a file format. Each gives a Grid of cells, or named columns if the format has types."""
