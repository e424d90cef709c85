"""Do many trees do better than one, and how do they add up?"""

from treeviz.messages import msg
from treeviz.ui import widgets
from treeviz.ui.ensembles import Ensembles
from treeviz.ui.panels import ensemble_scores, ensemble_settings, instability, members, rounds
from treeviz.ui.session import current

ensembles = Ensembles(current())
is_boosted = ensembles.is_boosted
PANELS = {
    "regions": (msg("Round by round") if is_boosted else msg("Tree by tree"), rounds.show),
    "forest": (msg("Error by round") if is_boosted else msg("Forest against one tree"), ensemble_scores.show),
    "row": (msg("One row"), members.one_row),
    "member": (msg("Inside a tree"), members.one_tree),
    **({} if is_boosted else {"instability": (msg("How unstable is one tree?"), instability.show)}),
}

widgets.panels(PANELS, ensembles, ensemble_settings.show, "regions" if is_boosted else "forest")
