"""This package builds Plotly figures. They set no text or background colours, so they follow the page's theme."""
