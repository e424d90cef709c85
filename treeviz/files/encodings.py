"""This module decodes bytes as text, and guesses the encoding if the user has not chosen one."""

import re
from contextlib import suppress

from treeviz.errors import TreevizError
from treeviz.files.reading import Reading
from treeviz.messages import CHINESE, ENGLISH, Message, Text, joined, msg

UNICODE = ("utf-8", "utf-8-sig", "ascii", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
REGIONAL = {
    "gb18030": msg("Simplified Chinese"),
    "big5hkscs": msg("Traditional Chinese"),
    "cp932": msg("Japanese"),
    "cp949": msg("Korean"),
    "cp1252": msg("Western European"),
    "cp1250": msg("Central European"),
    "cp1251": msg("Cyrillic"),
}
# A few characters among many numbers fit several encodings, so only the likely ones compete. The first is the default.
_LIKELY = {
    ENGLISH: ("cp1252", "cp1250", "cp1251", "gb18030", "big5", "cp932", "cp949"),
    CHINESE: ("gb18030",),  # Big5 would wrongly win whenever a table is mostly numbers
}
# chardet's confidence is 0.8 or more for UTF and about 0.2 for a table of Chinese words. Wrong guesses reach 0.13.
DOUBTFUL_CONFIDENCE = 0.14
UNCERTAIN_ENCODING = msg(
    "The encoding is uncertain, and was taken to be {encoding}. If the words look wrong, choose another."
)
_UNDECODABLE = msg(
    "The file is not text, or not all of it is {encoding}. Choose its encoding, or save it again as UTF-8."
)
_PREVIEW_BYTES = 4_000
_FOREIGN_WORD = re.compile(r"[A-Za-z]*[^\x00-\x7f][^\x00-@]*")


def _guess(content: bytes, language: str) -> tuple[str, bool]:
    import chardet  # slow to import, and a sample has no need of it

    likely = _LIKELY[language]
    detected = chardet.detect(
        content,
        max_bytes=len(content) or 1,  # otherwise a first accent late in the file is missed
        include_encodings=(*UNICODE, *likely),
        no_match_encoding=likely[0],
        compat_names=False,
    )
    if detected["encoding"] is None:
        raise TreevizError(msg("The file is not text, or in any format that treeviz reads. Save it as CSV or xlsx."))
    return detected["encoding"], detected["confidence"] <= DOUBTFUL_CONFIDENCE


def decode(content: bytes, reading: Reading) -> tuple[str, str, bool]:
    """Return the text, its encoding, and whether that encoding is an uncertain guess."""
    encoding, is_doubtful = (reading.encoding, False) if reading.encoding else _guess(content, reading.language)
    try:
        return content.decode(encoding).removeprefix("\ufeff"), encoding, is_doubtful
    except LookupError:
        fault = msg("Unknown encoding {encoding}. Try one of {known}.")
        raise TreevizError(fault.given(encoding=repr(encoding), known=joined([*UNICODE, *REGIONAL]))) from None
    except UnicodeError:
        raise TreevizError(_UNDECODABLE.given(encoding=encoding)) from None


def is_undecodable(fault: Text) -> bool:
    """Return whether an error message says that the file does not fit its encoding, so that another might work."""
    return isinstance(fault, Message) and fault.english == _UNDECODABLE.english


def previews(content: bytes) -> dict[str, list[str]]:
    """Return the file's first non-ASCII words under each regional encoding that fits, for a user to choose from."""
    first = re.search(rb"[\x80-\xff]", content)
    if first is None:
        return {}
    start = max(0, first.start() - 20)
    stretch = content[start : start + _PREVIEW_BYTES]
    if len(stretch) == _PREVIEW_BYTES:
        stretch = stretch.rstrip(bytes(range(0x30, 0x100)))  # avoids ending within a character
    words = {}
    for encoding in REGIONAL:
        with suppress(UnicodeError):
            words[encoding] = list(dict.fromkeys(_FOREIGN_WORD.findall(stretch.decode(encoding))))[:3]
    return words
