"""JSON: a list of records, or one record on each line."""

import re

from treeviz.files.formats.frames import from_arrow
from treeviz.files.raw import Raw
from treeviz.files.unpacking import records
from treeviz.files.unpacking.bounds import within_bounds

_START = re.compile(r'[\s\[]*\{\s*"|\s*\[\s*\[')


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def read(text: str) -> Raw:
    return from_arrow(within_bounds(records.unpack, text))
