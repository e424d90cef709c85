"""Do many trees do better than one?"""

from treeviz.ui import widgets
from treeviz.ui.panels import forest
from treeviz.ui.session import current

PANELS = {
    "forest": ("Forest against one tree", forest.scores),
    "instability": ("How unsteady is one tree?", forest.instability),
    "regions": ("Regions", forest.both_regions),
    "member": ("Inside the forest", forest.member),
}

widgets.panels(PANELS, current())
