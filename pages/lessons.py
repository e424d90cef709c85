"""What is there to learn, and what will you teach?"""

from treeviz.messages import msg
from treeviz.ui import widgets
from treeviz.ui.panels import lessons, own_lectures
from treeviz.ui.session import current

PANELS = {"lessons": (msg("Lessons"), lessons.catalogue), "own": (msg("Your lectures"), own_lectures.show)}

widgets.panels(PANELS, current())
