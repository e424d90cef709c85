"""The file formats. Each gives a Grid of cells, or named columns if the format has types."""
