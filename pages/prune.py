"""How large should the tree be, and would more rows help?"""

from treeviz.messages import msg
from treeviz.ui import widgets
from treeviz.ui.panels import prune, size
from treeviz.ui.session import current

PANELS = {
    "depth": (msg("Error against size"), size.by_size),
    "learning": (msg("Learning curve"), size.by_rows),
    "pruning": (msg("Pruning, step by step"), prune.walk_through),
}

widgets.panels(PANELS, current())
