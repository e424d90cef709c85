"""Can you grow a better tree? This is Tree, started empty."""

from treeviz.ui.panels import tree
from treeviz.ui.session import current

tree.show(current())
