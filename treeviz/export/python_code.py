"""A tree as a Python module with no dependencies. Users' text appears only inside string literals."""

from treeviz.data.feature import Feature
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import Condition, Interval, Membership, of_branch
from treeviz.export.programs import about_missing, moment
from treeviz.files.text import MISSING_MARKERS, NUMERIC_MISSING_MARKERS
from treeviz.messages import msg, sentences
from treeviz.phrase.escape import lines_of_comment

LEVELS_A_FUNCTION = 40  # Python allows 100 levels of indentation

_ABOUT = msg(
    "A decision tree, written by treeviz.\n\npredict(row) takes a dict from column names to values. Spell categories "
    "as the training table does, and give dates as date objects or ISO text. None, NaN and the training table's "
    "markers are missing values."
)
# Each gives None for a missing value. A reader comes after those that it calls.
_READERS = {
    "_verbatim": """
def _verbatim(value):
    is_missing = not isinstance(value, str) and str(value) in ("None", "nan", "NaT", "<NA>")
    return None if is_missing else str(value)
""",
    "_text": """
def _text(value, gaps):
    text = (_verbatim(value) or "").strip()
    return None if not text or text in gaps else text
""",
    "_number": """
def _number(value, gaps, unit=""):
    text = _text(value, gaps)
    number = None if text is None else float(text.replace(unit, "") if isinstance(value, str) else value)
    return None if number in gaps else number
""",
    "_category": """
def _category(value, gaps):
    text = _text(value, gaps)
    return text and _text(text.removesuffix(".0"), gaps)
""",
    "_truth": """
def _truth(value, gaps):
    text = _category(value, gaps)
    return text and {"true": True, "1": True, "false": False, "0": False}.get(text.lower(), text)
""",
    "_bin": """
def _bin(value, gaps, edges, unit=""):
    number = _number(value, gaps, unit)
    return None if number is None else sum(number > edge for edge in edges)
""",
    "_seconds": """
def _seconds(value, gaps):
    from datetime import datetime, timezone

    text = _text(value, gaps)
    return text and datetime.fromisoformat(text).replace(tzinfo=timezone.utc).timestamp()
""",
}


def _gaps(feature: Feature) -> tuple[str | float, ...]:
    cells = feature.cell_format
    usual = (*MISSING_MARKERS, *NUMERIC_MISSING_MARKERS * (not feature.is_categorical or bool(feature.edges)))
    markers: tuple[str | float, ...] = (
        *(usual if cells.gaps is None else cells.gaps),
        *cells.strays,
        *cells.numeric_gaps,
    )
    labels = set(feature.categories)
    return tuple(marker for marker in markers if marker not in labels)


def _reader(feature: Feature) -> str:
    if feature.edges or not feature.is_categorical:
        return "_bin" if feature.edges else "_seconds" if feature.is_date else "_number"
    return "_truth" if feature.truths else "_verbatim" if feature.cell_format.is_verbatim else "_category"


def _call(feature: Feature, gaps: str) -> str:
    reader, others = _reader(feature), map(repr, filter(None, (feature.edges, feature.unit)))
    return f"{reader}({', '.join([f'row[{feature.name!r}]', *[gaps] * (reader != '_verbatim'), *others])})"


def _label(feature: Feature, code: int) -> object:
    """As the feature's reader gives it."""
    label = feature.show(code)
    if feature.edges or feature.truths:
        return feature.truths[code] if feature.truths else code
    return label if feature.cell_format.is_verbatim else label.removesuffix(".0")


def _test_of_value(feature: Feature, condition: Interval | Membership) -> tuple[str, str]:
    """And a comment."""
    if isinstance(condition, Interval):
        sign, cut = (">", condition.above) if condition.above else ("<=", condition.up_to)
        assert cut
        return f"value {sign} {cut.bound!r}", f"  # {moment(cut.bound)}" if feature.is_date else ""
    labels = tuple(_label(feature, code) for code in sorted(condition.codes))
    if len(labels) == 1:
        return f"value {'!=' if condition.is_excluded else '=='} {labels[0]!r}", ""
    return f"value {'not ' * condition.is_excluded}in {labels!r}", ""


def _test(feature: Feature, condition: Condition) -> str:
    if not isinstance(condition, Interval | Membership):
        return "if value is None:" if condition.or_missing else "if value is not None:"
    test, comment = _test_of_value(feature, condition)
    needs_guard = isinstance(condition, Interval) or condition.is_excluded
    guard = "value is None or " if condition.or_missing else "value is not None and " * needs_guard
    return f"if {guard}{test}:{comment}"


def _needed(readers: set[str]) -> list[str]:
    for name in reversed(_READERS):
        readers = readers | {other for other in _READERS if name in readers and f"{other}(" in _READERS[name]}
    return [code for name, code in _READERS.items() if name in readers]


def python_module(tree: Tree) -> str:
    features = {index: tree.schema.features[index] for index in sorted(tree.features_used)}
    lists = dict.fromkeys(_gaps(feature) for feature in features.values() if _reader(feature) != "_verbatim")
    gap_names = {gaps: f"_GAPS_{number}" for number, gaps in enumerate(lists, 1)}
    calls = {index: _call(feature, gap_names.get(_gaps(feature), "")) for index, feature in features.items()}
    starts, functions = [0], []

    def body(index: int, level: int) -> list[str]:
        node, indent = tree.nodes[index], "    " * level
        if node.split and level > LEVELS_A_FUNCTION:
            starts.append(index)
            return [f"{indent}return _node_{index}(row)"]
        lines = []
        if node.split:
            lines.append(f"{indent}value = {calls[node.split.feature]}")
            for position, child in enumerate(node.children):
                test = _test(features[node.split.feature], of_branch(node.split, position))
                lines += [indent + test, *body(child, level + 1)]
        return [*lines, f"{indent}return {tree.prediction(index)!r}"]

    for start in starts:
        name = f"_node_{start}" if start else "predict"
        functions.append("\n".join(["", f"def {name}(row):", *body(start, 1), ""]))
    return "\n".join(
        [
            f'"""{lines_of_comment(sentences(_ABOUT, about_missing(tree)))}\n"""\n',
            "".join(f"{name} = {gaps!r}\n" for gaps, name in gap_names.items()),
            *_needed(set(map(_reader, features.values()))),
            *functions,
        ]
    )
