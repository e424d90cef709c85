"""What do the criteria measure?"""

from treeviz.messages import msg
from treeviz.ui import widgets
from treeviz.ui.panels import criteria
from treeviz.ui.session import current

PANELS = {
    "curves": (msg("Curves"), criteria.curves),
    "chord": (msg("Why a split gains"), criteria.chord),
    "ranking": (msg("This table"), criteria.rankings),
    "glossary": (msg("Glossary"), criteria.glossary),
}

widgets.lead(criteria.headline(current()))
widgets.panels(PANELS, current())
