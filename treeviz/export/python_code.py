"""This module writes a tree as a Python module with no dependencies. Users' text appears only in string literals."""

from typing import assert_never

from treeviz.data.feature import Feature
from treeviz.engine.splits import NO_BRANCH, Intervals, Partition, Presence, Split, Threshold
from treeviz.engine.surrogates import larger_side
from treeviz.engine.tree import Node, Tree
from treeviz.export import python_parts as parts
from treeviz.export.programs import about_missing, iso_datetime, with_original_names
from treeviz.files import units
from treeviz.files.text import MISSING_MARKERS, NUMERIC_MISSING_MARKERS
from treeviz.messages import msg, sentences
from treeviz.phrase.escape import lines_of_comment

_ABOUT = msg(
    "A decision tree, written by treeviz.\n\npredict(row) takes a dict from column names to values, written as in the "
    "training table. Give dates as date objects or ISO text. None, NaN and markers such as NA are missing values."
)


def _missing_markers(feature: Feature) -> tuple[str | float, ...]:
    cells = feature.cell_format
    own: tuple[str | float, ...] = (*(cells.gaps or ()), *cells.numeric_missing_markers)
    if not feature.is_categorical or feature.edges or feature.has_numbers_as_labels:
        return *NUMERIC_MISSING_MARKERS, *own
    return MISSING_MARKERS if cells.gaps is None else own


def _reader(feature: Feature, markers: str) -> tuple[str, list[str]]:
    """Return the name and the arguments of the generated function that reads a column."""
    cells, labels = feature.cell_format, repr(tuple(map(str, feature.categories)))
    if cells.is_verbatim:
        return "_verbatim", [labels]
    options: dict[str, object] = {"drops_text": cells.drops_text}
    if feature.read_as == "category":
        name, options = "_categories", {"spellings": dict(cells.spellings), "is_exact": not feature.loose_codes}
    elif feature.read_as == "date":
        name, options["zone"] = "_dates", cells.calendar.zone
    elif feature.read_as == "time":
        name, options["in_minutes"] = "_times", cells.in_minutes
    else:
        name = "_numbers"
        options |= {"decimal": cells.decimal, "units": units.factors(cells.unit), "open_ends": dict(cells.open_ends)}
        options |= {"edges": feature.edges}
    given = [f"{key}={value!r}" for key, value in options.items() if value or type(value) is int]
    return name, [labels, markers, *given] if name == "_categories" else [markers, *given]


def _has_long_order(feature: Feature) -> bool:
    return feature.is_ordinal and feature.has_many_values


def _is_cut(feature: Feature, split: Partition) -> bool:
    """Tell whether a split only cuts a long order in two, so that naming one category says all."""
    if not _has_long_order(feature) or split.branches != 2 or split.has_rest:
        return False
    lower, upper = split.groups
    return len(lower) + len(upper) == len(feature.categories) and max(lower, default=0) == len(lower) - 1


def _question(tree: Tree, split: Split, children: tuple[int, ...]) -> dict[str, object]:
    feature = tree.schema.features[split.feature]
    asked: dict[str, object] = {"column": feature.name}
    match split:
        case Threshold():
            asked["up_to"] = (split.bound,)
        case Intervals():
            asked["up_to"] = tuple(cut.bound for cut in split.cuts)
        case Partition() if _is_cut(feature, split):
            asked["through"] = str(feature.categories[len(split.groups[0]) - 1])
        case Partition():
            groups = zip(split.groups, children, strict=False)
            # The reader of a binned column returns the bin's position, so that is the key.
            asked["categories"] = {
                str(k if feature.edges else feature.categories[k]): c for some, c in groups for k in some
            }
            asked |= {"otherwise": children[-1]} if split.has_rest else {}
        case Presence():
            asked |= {"categories": {}, "otherwise": children[0]}
        case _:
            assert_never(split)
    return asked | {"children": children} | ({} if split.missing is None else {"missing": children[split.missing]})


def _stand_ins(tree: Tree, node: Node) -> dict[str, object]:
    """Return a node's surrogates, and its larger side."""
    if node.surrogates is None:
        return {}
    side, children = larger_side([tree.nodes[child].weight for child in node.children]), node.children
    surrogates = [_question(tree, each.split, children[:: -1 if each.is_reversed else 1]) for each in node.surrogates]
    return {"surrogates": surrogates, "larger": None if side == NO_BRANCH else children[side]}


def _line(tree: Tree, index: int) -> str:
    node = tree.nodes[index]
    record, comment = {"weight": float(node.weight), "answer": tuple(map(float, node.answer))}, ""
    if node.split:
        feature = tree.schema.features[node.split.feature]
        record = _question(tree, node.split, node.children) | record | _stand_ins(tree, node)
        if node.split.as_threshold and feature.kind != "number":
            bound = node.split.as_threshold.bound
            comment = f"  # {iso_datetime(bound) if feature.is_date else feature.show(bound)}"
    return f"    {index}: {record!r},{comment}\n"


def python_module(tree: Tree) -> str:
    tree = with_original_names(tree)
    features = [tree.schema.features[index] for index in sorted(tree.features_read)]
    lists = dict.fromkeys(_missing_markers(feature) for feature in features if not feature.cell_format.is_verbatim)
    marker_names = {markers: f"_GAPS_{number}" for number, markers in enumerate(lists, 1)}
    readers = {feature.name: _reader(feature, marker_names.get(_missing_markers(feature), "")) for feature in features}
    columns = "".join(f"    {name!r}: {reader}({', '.join(given)}),\n" for name, (reader, given) in readers.items())
    classes, costs = tree.schema.classes, tree.schema.target.costs
    orders = {
        feature.name: {str(label): place for place, label in enumerate(feature.categories)}
        for feature in features
        if _has_long_order(feature)
    }
    constants = {"CLASSES": classes, "COSTS": costs, "ORDERS": orders}
    return "\n".join(
        [
            f'"""{lines_of_comment(sentences(_ABOUT, about_missing(tree)))}\n"""\n',
            parts.IMPORTS,
            "".join(f"{name} = {value!r}\n" for name, value in constants.items() if value) + "NODES = {",
            "".join(_line(tree, index) for index in tree.depth_first()) + "}\n",
            parts.PREDICT_CHEAPEST if costs else parts.PREDICT_CLASS if classes else parts.PREDICT_NUMBER,
            parts.FOLLOW_SURROGATES if tree.has_surrogates else parts.DIVIDE_ROWS,
            parts.CHILD.format(in_order=parts.IN_ORDER if orders else ""),
            parts.WALK,
            parts.TEXT,
            *(parts.READERS[reader] for reader in dict.fromkeys(reader for reader, _ in readers.values())),
            "",
            "".join(f"{name} = {markers!r}\n" for markers, name in marker_names.items())
            + f"COLUMNS = {{\n{columns}}}\n",
        ]
    )
