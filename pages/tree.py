"""Why does the tree ask this?"""

from treeviz.ui.pages.tree import tree
from treeviz.ui.server.session import current

tree.show(current())
