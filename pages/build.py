"""Can you grow a better tree? This is Tree, started empty."""

from treeviz.ui.pages.tree import tree
from treeviz.ui.server.session import current

tree.show(current())
