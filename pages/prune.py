"""How large should the tree be?"""

from treeviz.messages import msg
from treeviz.ui import widgets
from treeviz.ui.panels import prune, size
from treeviz.ui.session import current

PANELS = {
    "depth": (msg("Score against size"), size.by_size),
    "pruning": (msg("Pruning, step by step"), prune.walk_through),
}

widgets.panels(PANELS, current())
