"""One module a file format. Each gives named columns."""
