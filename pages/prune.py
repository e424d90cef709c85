"""How large should the tree be, and would more rows help?"""

from treeviz.messages import msg
from treeviz.ui.pages.evaluate import prune, size
from treeviz.ui.server.session import current
from treeviz.ui.widgets import display

PANELS = {
    "depth": (msg("Error against size"), size.by_size),
    "learning": (msg("Learning curve"), size.by_rows),
    "pruning": (msg("Pruning, step by step"), prune.walk_through),
}

display.panels(PANELS, current())
