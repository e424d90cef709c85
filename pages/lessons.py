"""What is there to learn?"""

from treeviz.ui.panels import lessons

lessons.catalogue()
