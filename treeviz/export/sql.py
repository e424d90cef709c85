"""A tree as one SQL CASE expression. It is flat, since databases limit how deep a CASE may nest."""

from functools import reduce

from treeviz.data.feature import Feature, Label
from treeviz.engine.settings import require_choice
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import Condition, Interval, Membership, Missingness, every_rule
from treeviz.export.programs import about_missing, moment
from treeviz.messages import Text, msg, sentences
from treeviz.phrase.escape import lines_of_comment, printable

_TYPES = msg(
    "Numbers must be held as numbers, and a missing value as NULL. Dates held as text must read YYYY-MM-DD HH:MM:SS."
)
_TRUTHS = {True: ("true", "1", "1.0"), False: ("false", "0", "0.0")}


class Standard:
    about: Text = msg(
        "A decision tree, written by treeviz for PostgreSQL and SQLite. MySQL and MariaDB would misread it: export the "
        "mysql dialect for them."
    )

    def name(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def text(self, text: str) -> str:
        return "'" + text.replace("'", "''").replace("\0", "' || char(0) || '") + "'"

    def exactly(self, column: str) -> str:
        """For comparing with text, letter for letter."""
        return column

    def literal(self, value: Label) -> str:
        if isinstance(value, str):
            return self.text(value)
        return str(value).upper() if isinstance(value, bool) else repr(value)


class MySQL(Standard):
    about = msg("A decision tree, written by treeviz for MySQL and MariaDB.")

    def name(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def text(self, text: str) -> str:
        """What a backslash means depends on the server's mode, so text that has one goes as bytes."""
        if "\\" in text or "\0" in text:
            return f"_utf8mb4 X'{text.encode().hex()}'"
        return "_utf8mb4" * (not text.isascii()) + super().text(text)

    def exactly(self, column: str) -> str:
        """The usual collations ignore letter case, accents and trailing spaces."""
        return f"CAST(CONVERT({column} USING utf8mb4) AS BINARY)"


DIALECTS = {
    "standard": Standard(),
    "postgresql": Standard(),
    "sqlite": Standard(),
    "mysql": MySQL(),
    "mariadb": MySQL(),
}


def _operand(sql: Standard, feature: Feature) -> str:
    """The column as its tests need it, with NULL for each marker of a missing value."""
    column, markers = sql.name(feature.name), list[Label](feature.cell_format.numeric_gaps)
    if feature.is_date:
        return column
    if feature.truths:
        return f"LOWER(CAST({column} AS CHAR(20)))"
    if not feature.edges and any(isinstance(label, str) for label in feature.categories):
        column, markers = sql.exactly(column), list(feature.cell_format.gaps or ())
    return reduce(lambda inner, marker: f"NULLIF({inner}, {sql.literal(marker)})", markers, column)


def _between(sql: Standard, column: str, above: Label | None, up_to: Label | None) -> str:
    sides = ((">", above), ("<=", up_to))
    return " AND ".join(f"{column} {sign} {sql.literal(value)}" for sign, value in sides if value is not None)


def _test_of_value(sql: Standard, feature: Feature, column: str, condition: Interval | Membership) -> str:
    if isinstance(condition, Interval):
        cuts = (condition.above, condition.up_to)
        bounds = (None if c is None else moment(c.bound) if feature.is_date else c.bound for c in cuts)
        return _between(sql, column, *bounds)
    codes, negation = sorted(condition.codes), "NOT " * condition.is_excluded
    if not codes:
        return "1 = 0"
    if feature.edges:
        edges = [None, *feature.edges, None]
        return f"{negation}({' OR '.join(_between(sql, column, edges[code], edges[code + 1]) for code in codes)})"
    truths = feature.truths
    spellings = (_TRUTHS[truths[code]] if truths else (feature.categories[code],) for code in codes)
    labels = [sql.literal(label) for each in spellings for label in each]
    if len(labels) == 1:
        return f"{column} {'<>' if condition.is_excluded else '='} {labels[0]}"
    return f"{column} {negation}IN ({', '.join(labels)})"


def _test(sql: Standard, feature: Feature, column: str, condition: Condition) -> str:
    if isinstance(condition, Missingness):
        return f"{column} IS NULL" if condition.or_missing else f"{column} IS NOT NULL"
    test = _test_of_value(sql, feature, column, condition)
    return f"({test} OR {column} IS NULL)" if condition.or_missing else test


def _comments(sql: Standard, tree: Tree) -> str:
    columns = [*(tree.schema.features[index] for index in sorted(tree.features_used)), tree.schema.target]
    units = [
        msg("{column} is in {unit}: {example} is 12.", column=each.name, unit=each.unit, example=each.show(12))
        for each in columns
        if each.unit and not each.edges
    ]
    paragraphs = [sql.about, sentences(_TYPES, about_missing(tree)), *map(printable, units)]
    return "\n".join(lines_of_comment(text, "-- ") for text in paragraphs)


def sql_case(tree: Tree, dialect: str = "standard") -> str:
    require_choice("dialect", dialect, DIALECTS)
    sql, features = DIALECTS[dialect], tree.schema.features
    columns = {index: _operand(sql, features[index]) for index in tree.features_used}
    rules, order = every_rule(tree), list(tree.depth_first())[1:]
    leaves = [index for index in order if not tree.nodes[index].children]
    # A row that reaches no leaf takes the deepest question that it did reach.
    stops = [
        k for k in reversed(order) if tree.nodes[k].children and tree.prediction(k) != tree.prediction(tree.parents[k])
    ]

    def when(index: int) -> str:
        tests = " AND ".join(_test(sql, features[k], columns[k], each) for k, each in rules[index].items())
        return f"  WHEN {tests} THEN {sql.literal(tree.prediction(index))}\n"

    otherwise = sql.literal(tree.prediction(0))
    about, stopped = _comments(sql, tree), lines_of_comment(msg("Rows that reach no leaf:"), "  -- ")
    lines = [*map(when, leaves), *[f"{stopped}\n"] * bool(stops), *map(when, stops)]
    return f"{about}\nCASE\n{''.join(lines)}  ELSE {otherwise}\nEND\n" if leaves else f"{about}\n{otherwise}\n"
