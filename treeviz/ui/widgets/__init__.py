"""Controls and panels that several pages share, and the wrappers of the browser's components."""
