"""This module writes the SQL that reads the cells of one column, and that tests a condition on them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from math import inf, nextafter
from typing import assert_never

from treeviz.data.feature import Feature, Label, loosely
from treeviz.engine.splits import Condition, Interval, Membership, Missingness, Threshold
from treeviz.export.dialects import Standard
from treeviz.export.programs import iso_datetime
from treeviz.files.cells import MISSING
from treeviz.files.times import clock_text
from treeviz.lazy import cached_property

_PATTERNS = {"date": ("____-__-__", "____-__-__ %"), "time": ("__:__:__%",)}


def _forms(label: Label) -> list[str]:
    """List the ways in which a database may spell a label such as 1 or true, if its column is not of type text."""
    if not isinstance(number := loosely(label), float):
        return []
    is_truth = str(label).lower() in ("true", "false")
    return [repr(number).removesuffix(".0"), repr(number), *([str(label).lower()] if is_truth else [])]


@dataclass(frozen=True)
class SqlColumn:
    sql: Standard
    feature: Feature

    @property
    def _name(self) -> str:
        return self.sql.name(self.feature.name)

    @property
    def _trimmed(self) -> str:
        return f"TRIM({self.sql.as_text(self._name)})"

    def _listed(self, values: Iterable[Label]) -> str:
        return ", ".join(map(self.sql.literal, dict.fromkeys(values)))

    @cached_property
    def _markers(self) -> list[str]:
        """Return the cells that meant a missing value in the training table."""
        cells = self.feature.cell_format
        return [each for each in dict.fromkeys([*cells.markers, *(cells.gaps or ())]) if each not in self.feature.codes]

    @cached_property
    def _ignores_case(self) -> bool:
        """Tell whether the SQL ignores letter case.

        It does wherever the tree does, unless databases differ on the lower case of one of the letters, or a category
        would then equal a marker of a missing value.
        """
        texts = [*self.feature.codes, *self._markers]
        is_plain = all(letter.isascii() or letter.lower() == letter.upper() for text in texts for letter in text)
        are_apart = {each.lower() for each in self._markers}.isdisjoint(map(str.lower, self.feature.codes))
        return bool(self.feature.loose_codes) and is_plain and are_apart

    def _spelled(self, text: str) -> str:
        return text.lower() if self._ignores_case else text

    @cached_property
    def _spellings(self) -> dict[int, list[str]]:
        found: dict[int, list[str]] = defaultdict(list)
        for text, code in self.feature.codes.items():
            found[code] += [self._spelled(text), *(_forms(text) if self.feature.loose_codes else ())]
            if self.feature.loose_codes and not self._ignores_case:  # list the common letter cases instead
                found[code] += [each for each in (text.lower(), text.upper(), text.title()) if each not in MISSING]
        return found

    @cached_property
    def value(self) -> str:
        """Return the expression that the tests compare. It is NULL for a missing value."""
        sql, cells = self.sql, self.feature.cell_format
        markers: list[Label] = [*cells.numeric_missing_markers]
        if cells.is_verbatim:
            return sql.exactly(sql.as_text(self._name))
        if self.feature.read_as == "category":
            value = sql.exactly(f"LOWER({self._trimmed})" if self._ignores_case else self._trimmed)
            markers = ["", *map(self._spelled, self._markers), *(form for marker in markers for form in _forms(marker))]
        else:
            value = sql.as_number(self._name) if self.feature.read_as == "number" else self._name
            words = {**dict.fromkeys(self._markers, "NULL"), **{text: repr(each) for text, each in cells.open_ends}}
            cases = "".join(f"WHEN {sql.text(text)} THEN {meaning} " for text, meaning in words.items())
            value = f"CASE {self._trimmed} {cases}ELSE {value} END" if cases else value
        return reduce(lambda inner, marker: f"NULLIF({inner}, {sql.literal(marker)})", dict.fromkeys(markers), value)

    def faults(self) -> list[str]:
        """Return tests for a cell that would be misread, so that its row gets no answer instead of a wrong one."""
        sql, feature, text = self.sql, self.feature, self._trimmed
        is_absent = sql.may_take_a_name_for_text and loosely(feature.name) not in map(loosely, feature.categories)
        found = [f"{sql.as_text(self._name)} = {sql.text(feature.name)}"] if is_absent else []
        if feature.read_as == "category":
            return found
        if feature.read_as == "number":
            test = sql.is_no_number(text)
        else:
            test = " AND ".join(f"{text} NOT LIKE '{pattern}'" for pattern in _PATTERNS[feature.read_as])
        words = [*self._markers, *(word for word, _ in feature.cell_format.open_ends)]
        return [*found, f"({test}) AND {text} NOT IN ({self._listed(words)})" if words else test]

    def _bound(self, value: float) -> str:
        if self.feature.kind == "time":
            hours, _, rest = clock_text(value, with_seconds=True).partition(":")
            return self.sql.text(f"{hours:0>2}:{rest}")
        return self.sql.literal(iso_datetime(value) if self.feature.is_date else value)

    def _between(self, above: float | None, up_to: float | None) -> str:
        sides = ((">", above), ("<=", up_to))
        return " AND ".join(f"{self.value} {sign} {self._bound(bound)}" for sign, bound in sides if bound is not None)

    def _beside(self, cut: Threshold, is_above: bool) -> str:
        """Test one end of an interval. A bound that is only just under its threshold would be lost in a date's text."""
        if cut.is_strict and nextafter(cut.bound, inf) == cut.value:
            return f"{self.value} {'>=' if is_above else '<'} {self._bound(cut.value)}"
        return self._between(cut.bound, None) if is_above else self._between(None, cut.bound)

    def _test_of_category(self, condition: Membership) -> str:
        codes, negation = sorted(condition.codes), "NOT " if condition.is_excluded else ""
        if not codes:
            return "1 = 0"
        if self.feature.edges:
            edges = [None, *self.feature.edges, None]
            return f"{negation}({' OR '.join(self._between(edges[code], edges[code + 1]) for code in codes)})"
        return f"{self.value} {negation}IN ({self._listed(text for code in codes for text in self._spellings[code])})"

    def test(self, condition: Condition) -> str:
        match condition:
            case Missingness():
                return f"{self.value} IS NULL" if condition.or_missing else f"{self.value} IS NOT NULL"
            case Interval():
                ends = ((condition.above, True), (condition.up_to, False))
                test = " AND ".join(self._beside(cut, is_above) for cut, is_above in ends if cut)
            case Membership():
                test = self._test_of_category(condition)
            case _:
                assert_never(condition)
        return f"({test} OR {self.value} IS NULL)" if condition.or_missing else test
