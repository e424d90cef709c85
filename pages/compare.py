"""Where do the criteria part, and does it matter?"""

from treeviz.ui import widgets
from treeviz.ui.panels import compare
from treeviz.ui.session import current

PANELS = {
    "why": ("Why they part", compare.reasons),
    "quality": ("Which is better", compare.scoreboard),
    "importance": ("Feature importance", compare.importance),
    "differences": ("Rows that differ", compare.disagreements),
}

match = compare.contest(current())

compare.headline(match)
compare.pictures(match)
widgets.panels(PANELS, match)
