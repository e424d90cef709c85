"""Each module here reads a file format, into a `CellGrid` of text or, if the format has types, into named columns."""
