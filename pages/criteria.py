"""What do the criteria measure?"""

from treeviz.messages import msg
from treeviz.ui import controls, widgets
from treeviz.ui.panels import criteria
from treeviz.ui.session import current

study = current()

widgets.lead(criteria.headline(study))
tab, body = controls.tabs(
    {
        "curves": msg("Curves"),
        "chord": msg("Why a split gains"),
        "ranking": msg("This table"),
        "glossary": msg("Glossary"),
    }
)

with body:
    if tab == "curves":
        criteria.curves(study)
    elif tab == "chord":
        criteria.chord(study)
    elif tab == "ranking":
        criteria.rankings(study)
    else:
        criteria.glossary(study)
