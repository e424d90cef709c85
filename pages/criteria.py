"""What do the criteria measure?"""

from treeviz.ui import widgets
from treeviz.ui.panels import criteria
from treeviz.ui.study import current

study = current()

widgets.lead(criteria.headline(study))
tab, body = widgets.tabs(
    {"curves": "Curves", "chord": "Why a split gains", "ranking": "This table", "glossary": "Glossary"}
)

with body:
    if tab == "curves":
        criteria.curves(study)
    elif tab == "chord":
        criteria.chord()
    elif tab == "ranking":
        criteria.rankings(study)
    else:
        criteria.glossary()
