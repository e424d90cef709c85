"""This module merges labels that differ only in letter case, spacing or a final full stop."""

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
    """Return whether the spellings are symbols or genotypes, such as mW, Co and Aa, whose letter case matters."""
    if len({re.sub(r"[\s.。]", "", each) for each in spellings}) == 1:
        return False  # they differ only in spaces or full stops
    is_pair_of_letters = all(len(each) == 2 and each[0].isupper() for each in spellings)
    return is_pair_of_letters or any(map(is_symbol, spellings)) or bool(_GENOTYPE.fullmatch(folded(spellings[0])))


def _are_typos(counts: list[int], main: int) -> bool:
    """Return whether spellings are rare enough to be typos, given their counts and that of the `main` spelling.

    Each may be a tenth as common as the main one, or occur once or twice in a small table.
    """
    return max(counts) <= max(1, main / 10, min(2, main / 3)) and sum(counts) < main


def _may_be_alike(labels: pa.ChunkedArray) -> bool:
    """Return False if a fast test shows that no two labels are spellings of each other.

    A column of IDs has too many labels to fold one by one. The test only works for ASCII.
    """
    if not is_ascii(labels):
        return True
    letters = pc.replace_substring_regex(pc.ascii_lower(labels), r"[\x00- .]+", "")
    return len(letters.unique()) < len(labels)


def merge_spellings(name: str, cells: Factor, merge: bool | None) -> tuple[Factor, dict[str, str], tuple[Text, ...]]:
    """Merge the spellings of each label into the commonest. Return the cells, the merges and the notes.

    `merge` is True for always, False for never, and None for only where the other spellings look like typos.
    """
    if not _may_be_alike(cells.levels):
        return cells, {}, ()
    cells = cells.recoded(mapped(cells.levels, partial(unicodedata.normalize, "NFC")))
    counts, groups = cells.counts(), defaultdict(list)
    for label in counts:
        groups[folded(label)].append(label)
    if merge is None and set(groups) in YES_OR_NO:  # no spelling of yes or no has a meaning of its own
        merge = True
    merged, apart, notes = dict[str, str](), [], []
    for group in groups.values():
        if len(group) == 1:
            continue
        main, *others = sorted(group, key=lambda label: -counts[label])
        are_typos = _are_typos([counts[label] for label in others], counts[main]) and not _has_meaningful_case(group)
        if merge or (merge is None and are_typos):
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
