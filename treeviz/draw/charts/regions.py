"""A model's answers over the plane of two features, or along one."""

import numpy as np

from treeviz.draw import palette
from treeviz.draw.charts.base import Figure, Spec, along, axis, feature_axis, figure, label, scatter
from treeviz.explain.regions import Regions
from treeviz.messages import msg


def _places(found: Regions, which: int) -> np.ndarray:
    """Rows of one category are scattered a little, or they would hide each other."""
    index = found.features[which]
    feature, values = found.points.schema.features[index], found.points.x[index]
    jitter = np.random.default_rng(which).uniform(-0.3, 0.3, len(values)) * feature.is_categorical
    return along(feature, values + jitter)


def staircase(found: Regions, height: int) -> Figure:
    schema = found.points.schema
    feature = schema.features[found.features[0]]
    dots = {"size": 6, "color": palette.translucent(palette.NUMBERS, 0.75)}
    steps = {"color": palette.ACCENT, "width": 3, "shape": "hvh"}
    traces = [
        scatter(_places(found, 0), found.points.y, msg("Rows"), "markers", marker=dots),
        scatter(along(feature, found.axes[0]), found.predictions, msg("Prediction"), line=steps),
    ]
    return figure(traces, height, xaxis=feature_axis(feature), yaxis=feature_axis(schema.target))


def class_regions(found: Regions, height: int) -> Figure:
    points, schema = found.points, found.points.schema
    features = [schema.features[index] for index in found.features]
    count, is_plane = len(schema.classes), len(features) > 1
    bands = [
        [(k + end) / count, palette.translucent(palette.class_colour(k), 0.22)] for k in range(count) for end in (0, 1)
    ]
    background: Spec = {
        "type": "heatmap",
        "x": along(features[0], found.axes[0]),
        "y": along(features[1], found.axes[1]) if is_plane else [0],
        "z": np.atleast_2d(found.predictions).astype(np.uint8),
        "zmin": -0.5,
        "zmax": count - 0.5,
        "colorscale": bands,
        "showscale": False,
        "hoverinfo": "skip",
    }
    x = _places(found, 0)
    y = _places(found, 1) if is_plane else np.random.default_rng(1).uniform(-0.4, 0.4, len(x))
    traces = [background]
    for position, name in enumerate(schema.classes):
        marker = {
            "color": palette.class_colour(position),
            "symbol": palette.symbol(position),
            "size": 6 + 4 * (len(x) < 50),
        }
        mine = points.y == position
        traces.append(scatter(x[mine], y[mine], label(name, 16), "markers", marker=marker))
    upward = feature_axis(features[1]) if is_plane else axis(visible=False)
    return figure(
        traces, height, xaxis=feature_axis(features[0]), yaxis=upward | {"showgrid": False}, showlegend=count <= 8
    )
