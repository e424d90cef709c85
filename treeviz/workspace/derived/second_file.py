"""This module reads a second file, with rows to predict or a test set, in the terms of the table on screen."""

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
    """A `SecondFile` holds an upload as it was read with the training table's file options."""

    upload: Upload
    schemas: tuple[Schema, ...]  # the table's schema, and then its versions in each language
    reading: Reading
    raw: Raw | None
    fault: Text  # why `raw` is None

    @classmethod
    def read(
        cls, cache: Cache, upload: Upload, own: Reading, training: Reading, schemas: tuple[Schema, ...]
    ) -> "SecondFile":
        reading = training.for_another_file((name for schema in schemas for name in schema.original.columns), own)
        return cls(upload, schemas, reading, *cache.pin(try_upload, upload, reading))

    def matched(self) -> tuple[Matcher, Schema]:
        """Return a matcher for the file, and the version of the schema that shares most column names with it.

        The schema has the names of the training file, not those that the visitor gave.
        """
        if self.raw is None:
            raise TreevizError(self.fault)
        raw = with_training_names(self.raw, self.schemas[0])
        spellings = (schema.original for schema in self.schemas)
        return Matcher(raw, self.reading), max(spellings, key=lambda each: raw.frame.columns.isin(each.names).sum())


@dataclass(frozen=True)
class TestFile:
    """A `TestFile` holds a second file as a test set, or the reason why it cannot be one."""

    file: SecondFile
    table: Table | None
    notes: Sequence[Text] = ()
    fault: TreevizError | None = None  # why there is no table


def as_read(file: SecondFile) -> pd.DataFrame:
    """Return a test file's lines with their values parsed, under the names that the training table has on screen."""
    (matcher, spelled), schema = file.matched(), file.schemas[0]
    pairs = zip(spelled.features, schema.features, strict=True)
    features = tuple(own.renamed(shown.name, shown.categories) for own, shown in pairs)
    target = spelled.target.renamed(schema.target.name, schema.target.categories)
    count = [(spelled.count, schema.count)] if spelled.count and schema.count else []
    return matcher.frame(replace(schema, features=features, target=target, other_names=(*count, *schema.other_names)))


def as_test_set(file: SecondFile, needed: frozenset[int] | None = None) -> TestFile:
    """Read a file as a test set. It must have the columns of the `needed` features, or by default of all."""
    try:
        matcher, schema = file.matched()
        table = matcher.table(schema, None if needed is None else set(needed))
    except TreevizError as error:
        return TestFile(file, None, fault=error.with_traceback(None))
    notes: list[Text] = list(matcher.all_notes())
    if unused := len(matcher.raw.frame) - len(table):
        notes.append(
            plural(
                "Left out {count} line with nothing to score.", "Left out {count} lines with nothing to score.", unused
            )
        )
    return TestFile(file, replace(table, schema=file.schemas[0]), notes)
