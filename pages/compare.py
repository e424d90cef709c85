"""Where do the criteria part, and does it matter?"""

from treeviz.messages import msg
from treeviz.ui import widgets
from treeviz.ui.compared import compared_trees
from treeviz.ui.panels import compare
from treeviz.ui.session import current

PANELS = {
    "why": (msg("Why they differ"), compare.reasons),
    "quality": (msg("Which is better"), compare.scoreboard),
    "importance": (msg("Feature importance"), compare.importance),
    "differences": (msg("Rows that differ"), compare.disagreements),
}

compared = compared_trees(current())

compare.headline(compared)
compare.pictures(compared)
widgets.panels(PANELS, compared)
