"""How large should the tree be?"""

from treeviz.ui import widgets
from treeviz.ui.panels import prune, results
from treeviz.ui.session import current

PANELS = {
    "depth": ("Score against size", prune.by_size),
    "pruning": ("Pruning, step by step", prune.walk_through),
    "results": ("Held-out results", results.held_out),
}

widgets.panels(PANELS, current())
