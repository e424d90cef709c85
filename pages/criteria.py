"""What do the criteria measure?"""

from treeviz.messages import msg
from treeviz.ui.pages.compare import criteria
from treeviz.ui.server.session import current
from treeviz.ui.widgets import display

PANELS = {
    "curves": (msg("Curves"), criteria.curves),
    "chord": (msg("Why a split gains"), criteria.chord),
    "ranking": (msg("This table"), criteria.rankings),
    "glossary": (msg("Glossary"), criteria.glossary),
}

display.lead(criteria.headline(current()))
display.panels(PANELS, current())
