"""What is in the table?"""

from treeviz.phrase.tables import data_summary
from treeviz.ui import controls, widgets
from treeviz.ui.panels import dataset, editor, reading
from treeviz.ui.session import current

study = current()
file_tab = {"file": "File options"} if study.upload else {}

widgets.lead(data_summary(study.loaded))
tab, body = controls.tabs({"table": "Table", "columns": "Columns", **file_tab, "edit": "Edit", "new": "New table"})

with body:
    if tab == "columns":
        dataset.roles(study)
    elif tab == "edit":
        editor.edit(study)
    elif tab == "new":
        editor.start(study)
    else:
        if tab == "file":
            reading.options(study)
        dataset.overview(study)
