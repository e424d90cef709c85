"""This module lists the words that Streamlit has only in English, for own_words.js to replace in the page."""

from functools import cache

from treeviz.messages import in_language, msg, msg_as
from treeviz.ui.server.uploads import REFUSED
from treeviz.workspace.derived.budget import SERVER_BUSY

# Each key selects where its words stand, so that the same words in a user's table are left alone. The English must be
# exactly Streamlit's.
WORDS = {
    "[data-testid=stSkipToContent]": [msg("Skip to main content")],
    "[data-testid=stFileUploaderDropzone]": [msg("Upload"), msg("{a} per file"), msg("Drag and drop a file here")],
    "[data-testid=InputInstructions]": [
        msg("Press Enter to apply"),
        msg("Press Enter to submit form"),
        msg("Press {a}+Enter to apply"),
    ],
    "[role=option]:not([data-key])": [msg("No results")],
    "[role=option][data-key^=__]": [msg("Add: {a}"), msg("Select all"), msg("Select {a} matches")],
    "[role=tooltip], [role=alert]": [
        msg("Show/hide columns"),
        msg("Search"),
        msg("Fullscreen"),
        msg("Close fullscreen"),
        msg("Copy to clipboard"),
        msg("File must be {a} or smaller."),
        msg("Number is outside the allowed range. Please enter a value between {a} and {b}."),
        msg("Number is below the allowed range. Please enter a value greater than or equal to {a}."),
    ],
    "[role=menuitem]": [
        msg("Sort ascending"),
        msg("Sort descending"),
        msg("Statistics"),
        msg("Format"),
        msg("Autosize"),
        msg("Pin column"),
        msg("Hide column"),
    ],
    ".gdg-search-status": [
        msg("Type to search"),
        msg("{a} of {b} results"),
        msg("{a} of {b} result"),
        msg("over {a}"),
        msg("{a} results"),
        msg("{a} result"),
    ],
    "[data-testid=stDataFrameColumnVisibilityMenu] > * > :first-child": [msg("Select all")],
    "[data-testid=stDataFrameStatisticsMetrics]": [
        msg_as("a count", "Values"),
        *(msg("Empty"), msg("Distinct"), msg("Sum"), msg("Average"), msg("Standard deviation"), msg("Range")),
        *(msg("Minimum"), msg("25th percentile"), msg("Median"), msg("75th percentile"), msg("Maximum")),
        *(msg("Minimum length"), msg("Average length"), msg("Maximum length")),
    ],
    "[data-testid=stDataFrameColumnFormattingMenu]": [
        *(msg("Automatic"), msg("Localized"), msg("Plain"), msg("Compact"), msg("Percent"), msg("Scientific")),
        *(msg("Dollar"), msg("Euro"), msg("Yen"), msg("Accounting"), msg("Distance"), msg("Calendar")),
    ],
    "[data-testid=stMainMenuList]": [msg("System"), msg("Light"), msg("Dark"), msg("Print")],
    "[data-testid=stStatusWidget]": [msg("Connecting")],
    "[data-testid=stDialog]": [msg("Connection error")],
}

_NO_ANSWER = msg(
    "treeviz is not answering. This page will carry on by itself once it does. Check your connection, or, if you run "
    "treeviz yourself, start it again."
)
_UPLOAD = "[role=tooltip], [role=alert]"
# These are replaced in English too. Each entry has a selector, Streamlit's words and ours. The first that fits is used.
CLEARER = [
    (_UPLOAD, f"{{a}} status code {REFUSED:d}", SERVER_BUSY),
    (_UPLOAD, "{a} status code 413", msg("The file is larger than this server takes. Keep fewer rows or columns.")),
    (_UPLOAD, "AxiosError: {a}", msg("The file did not reach the server. Check your connection, and choose it again.")),
    ("[role=alert]", "Error: ", ""),
    ("[data-testid=stDialog]", "Streamlit server is not responding. {a}", _NO_ANSWER),
    ("[data-testid=stDialog]", "Is Streamlit still running? {a}", _NO_ANSWER),
    ("[data-testid=stDialog]", "Cannot connect to Streamlit {a}", _NO_ANSWER),
    ("[data-testid=stDialog]", "Connection timed out.", _NO_ANSWER),
    ("[data-testid=stDialog]", "Connection failed with status {a}", _NO_ANSWER),
    ("[role=tooltip]", "Connecting to Streamlit server", msg("Connecting")),
]


@cache
def replacements(language: str) -> list[tuple[str, str, str]]:
    """Return a selector, Streamlit's English and the text to show, for each phrase that differs in a language."""
    with in_language(language):
        words = [(place, word.english, str(word.given(a="{a}", b="{b}"))) for place in WORDS for word in WORDS[place]]
        words += [(place, english, str(text)) for place, english, text in CLEARER]
    return [(place, english, text) for place, english, text in words if text != english]
