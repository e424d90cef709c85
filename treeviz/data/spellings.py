"""Labels that differ only in letter case, spacing or a final stop."""

import re
import unicodedata
from collections import defaultdict
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from treeviz.data.factor import Factor
from treeviz.data.feature import is_symbol
from treeviz.files.strings import is_ascii, mapped
from treeviz.files.text import YES_OR_NO, folded
from treeviz.messages import Text, joined, listed, msg, quoted

_GENOTYPE = re.compile(r"(?:([a-z])\1)+")


def _has_meaningful_case(spellings: list[str]) -> bool:
    """In symbols and genotypes the letter case is the whole meaning, however rare one is: mW, Mb, Co and Aa."""
    if len({re.sub(r"[\s.。]", "", each) for each in spellings}) == 1:
        return False  # they differ in spaces or a stop alone
    is_pair_of_letters = all(len(each) == 2 and each[0].isupper() for each in spellings)
    return is_pair_of_letters or any(map(is_symbol, spellings)) or bool(_GENOTYPE.fullmatch(folded(spellings[0])))


def _are_slips(counts: list[int], main: int) -> bool:
    """A tenth of the main spelling, or in a small table a slip or two."""
    return max(counts) <= max(1, main / 10, min(2, main / 3)) and sum(counts) < main


def _may_be_alike(labels: pa.ChunkedArray) -> bool:
    """A column of IDs has too many labels to fold one by one. In ASCII, two spellings have the same letters."""
    if not is_ascii(labels):
        return True
    letters = pc.replace_substring_regex(pc.ascii_lower(labels), r"[\x00- .]+", "")
    return len(letters.unique()) < len(labels)


def merge_spellings(name: str, cells: Factor, merge: bool | None) -> tuple[Factor, dict[str, str], tuple[Text, ...]]:
    """Merge the spellings of each label into the commonest: always, never, or (None) if all the others are rare."""
    if not _may_be_alike(cells.levels):
        return cells, {}, ()
    cells = cells.recoded(mapped(cells.levels, partial(unicodedata.normalize, "NFC")))
    counts, groups = cells.counts(), defaultdict(list)
    for label in counts:
        groups[folded(label)].append(label)
    if merge is None and set(groups) in YES_OR_NO:  # where no spelling can have a meaning of its own
        merge = True
    merged, apart, notes = dict[str, str](), [], []
    for group in groups.values():
        if len(group) == 1:
            continue
        main, *others = sorted(group, key=lambda label: -counts[label])
        are_slips = _are_slips([counts[label] for label in others], counts[main]) and not _has_meaningful_case(group)
        if are_slips if merge is None else merge:
            merged |= dict.fromkeys(others, main)
        else:
            apart.append(joined(map(quoted, group[:4]), " / "))
    if merged:
        cells = cells.recoded(mapped(cells.levels, lambda label: merged.get(label, label)))
        pairs = (msg("{spelling} as {label}", spelling=quoted(old), label=quoted(new)) for old, new in merged.items())
        notes.append(msg("In {column}, read {pairs}.", column=quoted(name), pairs=listed(pairs)))
    if apart:
        notes.append(
            msg(
                "In {column}, kept similar spellings apart: {labels}. Merge spellings to join them.",
                column=quoted(name),
                labels=listed(apart),
            )
        )
    return cells, merged, tuple(notes)
