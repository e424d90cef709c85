"""Do many trees do better than one?"""

from treeviz.messages import msg
from treeviz.ui import widgets
from treeviz.ui.panels import forest
from treeviz.ui.session import current

PANELS = {
    "forest": (msg("Forest against one tree"), forest.scores),
    "instability": (msg("How unstable is one tree?"), forest.instability),
    "regions": (msg("Decision regions"), forest.both_regions),
    "member": (msg("Inside the forest"), forest.member),
}

widgets.panels(PANELS, current())
