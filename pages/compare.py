"""Where do the criteria part, and does it matter?"""

from treeviz.messages import msg
from treeviz.ui import widgets
from treeviz.ui.panels import compare
from treeviz.ui.session import current

PANELS = {
    "why": (msg("Why they part"), compare.reasons),
    "quality": (msg("Which is better"), compare.scoreboard),
    "importance": (msg("Feature importance"), compare.importance),
    "differences": (msg("Rows that differ"), compare.disagreements),
}

match = compare.contest(current())

compare.headline(match)
compare.pictures(match)
widgets.panels(PANELS, match)
