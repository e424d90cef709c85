"""A second file, read in the terms of the table on screen: rows to predict, or a test set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from treeviz.data.matching import Matcher
from treeviz.data.positions import with_training_names
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.errors import TreevizError
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.messages import Text, plural
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.source import try_upload
from treeviz.workspace.state.workspace import Upload


@dataclass(frozen=True)
class SecondFile:
    upload: Upload
    schemas: tuple[Schema, ...]  # the table's own, and then its other spellings
    reading: Reading
    raw: Raw | None
    fault: Text  # why there is none

    @classmethod
    def read(
        cls, cache: Cache, upload: Upload, own: Reading, training: Reading, schemas: tuple[Schema, ...]
    ) -> "SecondFile":
        reading = training.for_another_file((name for schema in schemas for name in schema.original.columns), own)
        return cls(upload, schemas, reading, *cache.pin(try_upload, upload, reading))

    def matched(self) -> tuple[Matcher, Schema]:
        """With the spelling that it has most names of. Each is in a file's own words, and none in the user's."""
        if self.raw is None:
            raise TreevizError(self.fault)
        raw = with_training_names(self.raw, self.schemas[0])
        spellings = (schema.original for schema in self.schemas)
        return Matcher(raw, self.reading), max(spellings, key=lambda each: raw.frame.columns.isin(each.names).sum())


@dataclass(frozen=True)
class TestFile:
    file: SecondFile
    table: Table | None
    notes: Sequence[Text] = ()
    fault: TreevizError | None = None  # why there is no table


def as_read(file: SecondFile) -> pd.DataFrame:
    """Give a test file's lines with their values read, in the words that the training table has on screen."""
    (matcher, spelled), schema = file.matched(), file.schemas[0]
    pairs = zip(spelled.features, schema.features, strict=True)
    features = tuple(own.renamed(shown.name, shown.categories) for own, shown in pairs)
    target = spelled.target.renamed(schema.target.name, schema.target.categories)
    count = [(spelled.count, schema.count)] if spelled.count and schema.count else []
    return matcher.frame(replace(schema, features=features, target=target, other_names=(*count, *schema.other_names)))


def as_test_set(file: SecondFile) -> TestFile:
    try:
        matcher, schema = file.matched()
        table = matcher.table(schema)
    except TreevizError as error:
        return TestFile(file, None, fault=error.with_traceback(None))
    unused = len(matcher.raw.frame) - len(table)
    left_out = plural(
        "Left out {count} line with nothing to score.", "Left out {count} lines with nothing to score.", unused
    )
    return TestFile(file, replace(table, schema=file.schemas[0]), [*matcher.all_notes(), *[left_out] * bool(unused)])
