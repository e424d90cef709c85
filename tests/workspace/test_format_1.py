import json

import pytest

from treeviz.workspace.lectures import lecture_file, lecturing
from treeviz.workspace.session import Session
from treeviz.workspace.state.url import to_query
from treeviz.workspace.state.values import own_name
from treeviz.workspace.state.workspace import Upload
from treeviz.workspace.visitors import Browser

pytestmark = pytest.mark.usefixtures("unpacking_here")

PATHS = ["tree", "data", "evaluate", "prune", "practice"]


def first_slide(link, version=1, **slide):
    table = {"file": 0, "reading": {}}
    lecture = {"lecture_format": version, "title": "", "slides": [{"link": link, "title": "", **slide}]}
    lecture |= {"tables": [table], "files": [{"name": "a.csv", "content": "eCx5CjEsYQoyLGIK"}]}
    session = Session.open(Browser(own_name()))
    assert session.take(lecture_file.open_file(PATHS, Upload("lecture.json", json.dumps(lecture).encode())))
    (name,) = session.study.state.workspace.lectures
    assert session.take(lecturing.open_lecture(name))
    return session.study


@pytest.mark.parametrize(
    ("link", "page", "keys"),
    [
        ("/prune?data=iris&tab=results&test=20", "evaluate", {"data": "iris", "test": "20"}),
        ("/prune?data=iris&tab=pruning", "prune", {"data": "iris", "tab": "pruning"}),
        ("/?depth=-1&y_axis=-1", "tree", {"data": "loan", "depth": "all", "y_axis": "-1"}),
        ("/data?tab=file", "data", {"data": "loan", "tab": "table", "file_options": "1"}),
        ("/practice?quiz=7&algorithm=cart", "practice", {"data": "loan", "sheet": "7", "algorithm": "id3"}),
        ("/practice?quiz=7&sheet=3", "practice", {"data": "loan", "sheet": "3"}),
    ],
)
def test_a_slide_with_keys_that_are_gone_opens_on_their_successors(link, page, keys):
    view = first_slide(link).view
    assert (view.page, to_query(view)) == (page, keys | {"lesson": view.lesson})


def test_a_slide_that_names_its_table_own_opens_on_that_table():
    assert first_slide("/?data=own", table=0).columns == ["x", "y"]
