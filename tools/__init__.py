"""These programs serve `make lint`, and are not installed with treeviz."""
