"""How good is the tree on rows that it has not seen?"""

from treeviz.messages import msg
from treeviz.ui.pages.evaluate import results
from treeviz.ui.server.session import current
from treeviz.ui.widgets import display

study = current()
of_classes = {"threshold": (msg("Threshold and ROC"), results.threshold)} if study.schema.classes else {}
PANELS = {
    "errors": (msg("Errors"), results.mistakes),
    **of_classes,
    "importance": (msg("Feature importance"), results.importance),
    "test": (msg("Test set"), results.test_set),
}

display.panels(PANELS, results.Scored(study), results.choices)
