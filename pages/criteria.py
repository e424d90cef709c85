"""What do the criteria measure?"""

from treeviz.ui import controls, widgets
from treeviz.ui.panels import criteria
from treeviz.ui.session import current

study = current()

widgets.lead(criteria.headline(study))
tab, body = controls.tabs(
    {"curves": "Curves", "chord": "Why a split gains", "ranking": "This table", "glossary": "Glossary"}
)

with body:
    if tab == "curves":
        criteria.curves(study)
    elif tab == "chord":
        criteria.chord(study)
    elif tab == "ranking":
        criteria.rankings(study)
    else:
        criteria.glossary()
