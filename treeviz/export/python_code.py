"""A tree as a Python module with no dependencies. Users' text appears only inside string literals."""

from treeviz.data.feature import Feature
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import Condition, Interval, of_branch
from treeviz.export.sql import moment
from treeviz.messages import msg
from treeviz.phrase.escape import lines_of_comment

LEVELS_A_FUNCTION = 40  # Python allows 100 levels of indentation

_ABOUT = msg(
    "A decision tree, written by treeviz.\n\npredict(row) takes a dict from column names to values. Spell categories "
    'as the training table does, and give dates as date objects or ISO text. A missing value (None, NaN or ""), or '
    "a category that has no branch, stops the row at that split with the prediction for all the training rows "
    "there. treeviz itself blends the branches for a missing value."
)
_IS_MISSING = """
def _is_missing(value):
    return value is None or str(value).strip() in ("", "nan", "NaT", "<NA>")
"""
_READERS = {
    "_number": """
def _number(value):
    return float("nan") if _is_missing(value) else float(value)
""",
    "_category": """
def _category(value):
    return None if _is_missing(value) else str(value).strip().removesuffix(".0")
""",
    "_bin": """
def _bin(value, edges):
    return None if _is_missing(value) else sum(float(value) > edge for edge in edges)
""",
    "_seconds": """
def _seconds(value):
    from datetime import datetime, timezone

    if _is_missing(value):
        return float("nan")
    return datetime.fromisoformat(str(value)).replace(tzinfo=timezone.utc).timestamp()
""",
}


def _reading(feature: Feature) -> tuple[str, str]:
    reader = "_bin" if feature.edges else {"category": "_category", "number": "_number"}.get(feature.kind, "_seconds")
    edges = f", {feature.edges!r}" if feature.edges else ""
    return reader, f"value = {reader}(row[{feature.name!r}]{edges})"


def _test(feature: Feature, condition: Condition) -> str:
    if isinstance(condition, Interval):
        sign, cut = (">", condition.above) if condition.above else ("<=", condition.up_to)
        assert cut
        return f"if value {sign} {cut.bound!r}:" + (f"  # {moment(cut.bound)}" if feature.is_date else "")
    labels = [code if feature.edges else feature.show(code).removesuffix(".0") for code in sorted(condition.codes)]
    if condition.is_excluded:
        return f"if value not in {(None, *labels)!r}:"
    return f"if value == {labels[0]!r}:" if len(labels) == 1 else f"if value in {tuple(labels)!r}:"


def python_module(tree: Tree) -> str:
    readers: set[str] = set()
    starts, functions = [0], []

    def body(index: int, level: int) -> list[str]:
        node, indent = tree.nodes[index], "    " * level
        if node.split and level > LEVELS_A_FUNCTION:
            starts.append(index)
            return [f"{indent}return _node_{index}(row)"]
        lines = []
        if node.split:
            feature = tree.schema.features[node.split.feature]
            reader, statement = _reading(feature)
            readers.add(reader)
            lines.append(indent + statement)
            for position, child in enumerate(node.children):
                lines += [indent + _test(feature, of_branch(node.split, position)), *body(child, level + 1)]
        return [*lines, f"{indent}return {tree.prediction(index)!r}"]

    for start in starts:
        name = f"_node_{start}" if start else "predict"
        functions.append("\n".join(["", f"def {name}(row):", *body(start, 1), ""]))
    return "\n".join(
        [
            f'"""{lines_of_comment(_ABOUT)}\n"""\n',
            _IS_MISSING,
            *(code for name, code in _READERS.items() if name in readers),
            *functions,
        ]
    )
