"""What is there to learn, and what will you teach?"""

from treeviz.ui.pages.learn import lessons, own_lectures
from treeviz.ui.server.session import current

study = current()
(own_lectures.show if study.view.tab == "own" else lessons.catalogue)(study)
