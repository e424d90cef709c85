"""This package holds the controls and panels that pages share, and the wrappers of the browser's components."""
