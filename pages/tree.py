"""Why does the tree ask this?"""

from treeviz.ui.panels import tree
from treeviz.ui.session import current

tree.show(current())
