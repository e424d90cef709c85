"""These records define the JSON of a saved tree or ensemble, which docs/formats.md describes key by key.

The fields are written in the order in which they stand here, and a field that has its default is left out. A new format
has only ever added keys, so the same records read every format. Keys that they do not know are ignored.
"""

import sys
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from treeviz.data.feature import Kind
from treeviz.engine.ensembles.ensemble import Combination
from treeviz.engine.ensembles.links import LinkFunction
from treeviz.engine.tree import Reason, Statistic
from treeviz.files import limits

FORMAT = 5

MAX_NUMBER = sys.float_info.max
Number = Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]  # the bounds refuse NaN and infinity
Amount = Annotated[float, Meta(ge=0, le=MAX_NUMBER)]
Count = Annotated[int, Meta(ge=0, lt=2**63 - 1)]
RangeEnd = Annotated[int, Meta(ge=-(10**15), lt=10**15)] | None
Category = str | bool | int | Number


class RenamingRecord(Struct, omit_defaults=True):
    """The user can give a column and its categories other names than the file has."""

    name: str | None = None
    categories: list[str] | None = None


class ColumnRecord(Struct, omit_defaults=True):
    """A feature or the target is stored under the names that its file has."""

    name: str
    kind: Kind
    categories: list[Category] | None = None
    edges: list[Number] | None = None
    decimal: Literal[".", ","] | None = None
    unit: str | None = None
    day_first: bool | None = None
    first_year: Annotated[int, Meta(ge=-99, lt=9999)] | None = None
    zone: Annotated[int, Meta(gt=-1440, lt=1440)] | None = None
    in_minutes: bool = False
    gaps: list[str] | None = None  # None means the default markers, and an empty list means no markers
    strays: list[str] = []  # only read, from formats 3 and 4
    markers: list[str] = []
    open_ends: dict[str, Number] = {}
    spellings: dict[str, str] = {}
    drops_text: bool = False
    verbatim: bool = False
    booleans: bool = False
    names_missing: bool = False
    span: Annotated[list[Number], Meta(min_length=2, max_length=2)] | None = None
    ordered: bool = False
    whole: Annotated[list[RangeEnd], Meta(min_length=2, max_length=2)] | None = None
    renamed: RenamingRecord | None = None
    costs: list[list[Amount]] | None = None  # of a target: by actual class, then by predicted class


class SurrogateRecord(Struct, omit_defaults=True, kw_only=True):
    """A surrogate holds its split in the same keys as a node."""

    feature: str
    agreement: Annotated[float, Meta(ge=0, le=1)]
    adjusted: Annotated[float, Meta(ge=0, le=1)]
    reversed: bool = False
    threshold: Number | None = None
    shown: Number | None = None
    slack: Number | None = None
    strict: bool = False
    categories: list[list[Category]] | None = None
    rest: bool | None = None


class NodeRecord(Struct, omit_defaults=True, kw_only=True):
    """A node has `probabilities` or a `spread`, according to the task. The fields after `children` hold its split."""

    rows: Count
    weight: Amount
    prediction: Category
    probabilities: list[Amount] | None = None
    spread: Amount | None = None
    reason: Reason
    children: list[Count]
    feature: str | None = None
    missing: Count | None = None
    presence: bool = False
    threshold: Number | None = None
    shown: Number | None = None
    slack: Number | None = None
    strict: bool = False
    categories: list[list[Category]] | None = None
    rest: bool | None = None
    ties: list[str] | None = None
    thresholds: Annotated[list[Number], Meta(min_length=1)] | None = None
    surrogates: list[SurrogateRecord] | None = None


class TreeRecord(Struct, omit_defaults=True):
    """This record is the whole file. Its `settings` are checked by the engine, as those of `treeviz.grow` are."""

    format: int
    algorithm: str
    settings: dict[str, Any]
    target: ColumnRecord
    features: Annotated[list[ColumnRecord], Meta(min_length=1)]
    nodes: Annotated[list[NodeRecord], Meta(min_length=1)]
    fractional_weights: bool = False
    statistic: Statistic = "mean"
    width: Annotated[int, Meta(ge=0, le=limits.COLUMNS)] = 0
    count: str | None = None


class MemberRecord(Struct, omit_defaults=True):
    """A tree of an ensemble has the keys of a saved tree, less those that the ensemble holds for all its trees."""

    algorithm: str
    settings: dict[str, Any]
    nodes: Annotated[list[NodeRecord], Meta(min_length=1)]
    fractional_weights: bool = False
    statistic: Statistic = "mean"


class LinkRecord(Struct, omit_defaults=True):
    function: LinkFunction
    scored: list[Count] = []
    scale: Number = 1.0


class XGBoostRecord(Struct):
    scale_pos_weight: Amount
    gamma: Amount
    min_child_weight: Amount


class EnsembleRecord(Struct, omit_defaults=True):
    """This record is the whole file of an ensemble. Its `trees` tell it from that of one tree."""

    format: int
    title: Annotated[str, Meta(max_length=100)]
    target: ColumnRecord
    features: Annotated[list[ColumnRecord], Meta(min_length=1, max_length=limits.COLUMNS)]
    combination: Combination
    start: Annotated[list[Number], Meta(min_length=1, max_length=limits.CLASSES)]
    link: LinkRecord
    factors: list[Number]
    trees: Annotated[list[MemberRecord], Meta(min_length=1)]
    score: str | None = None  # the name of what a booster's trees predict
    xgboost: XGBoostRecord | None = None
