"""Where do the criteria part, and does it matter?"""

from treeviz.messages import msg
from treeviz.ui.pages.compare import compare
from treeviz.ui.server.session import current
from treeviz.ui.widgets import display
from treeviz.workspace.derived.compared import compared_trees

PANELS = {
    "why": (msg("Why they differ"), compare.reasons),
    "quality": (msg("Which is better"), compare.scoreboard),
    "importance": (msg("Feature importance"), compare.importance),
    "differences": (msg("Rows that differ"), compare.disagreements),
}

compared = compared_trees(current())

compare.headline(compared)
compare.pictures(compared)
display.panels(PANELS, compared)
