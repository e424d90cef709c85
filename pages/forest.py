"""Do many trees do better than one, and how do they add up?"""

from treeviz.messages import msg
from treeviz.ui.pages.ensembles import ensemble_scores, ensemble_settings, members, rounds
from treeviz.ui.server.session import current
from treeviz.ui.widgets import display
from treeviz.workspace.derived.ensembles import Ensembles

ensembles = Ensembles(current())
if ensembles.is_boosted:
    panels = {
        "regions": (msg("Round by round"), rounds.boosting),
        "forest": (msg("Error by round"), ensemble_scores.show),
    }
else:
    panels = {
        "forest": (msg("Forest against one tree"), ensemble_scores.show),
        "regions": (msg("Tree by tree"), rounds.bagging),
    }
panels |= {"row": (msg("One row"), members.one_row), "member": (msg("Inside a tree"), members.one_tree)}

display.panels(panels, ensembles, ensemble_settings.show)
