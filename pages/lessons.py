"""What is there to learn, and what will you teach?"""

from treeviz.ui.panels import lessons, own_lectures
from treeviz.ui.session import current

study = current()
(own_lectures.show if study.view.tab == "own" else lessons.catalogue)(study)
