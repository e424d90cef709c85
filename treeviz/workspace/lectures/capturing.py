"""This module turns the view on screen into a slide, which carries whatever the view takes from the workspace."""

from dataclasses import replace

from treeviz.errors import TreevizError
from treeviz.files.reading import Reading
from treeviz.messages import Text, msg
from treeviz.teach.asking import ROUND_ASKS
from treeviz.teach.lectures import Slide
from treeviz.workspace.actions.sample_copies import as_upload
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.screen import Screen
from treeviz.workspace.state.changes import with_defaults
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.url import to_link
from treeviz.workspace.state.values import BOOK_SPLIT, CARRIED, TEST_FILE, Asking, Method
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import SlideWithTable, TypedRow, Work


def _own_table(work: Work) -> Work:
    """Return only the file, options and sheets of an upload. A table that a slide lent gets its first name back."""
    first = (work.lent_from or work).upload
    assert work.upload and first
    return Work(replace(work.upload, name=first.name), work.drawing, work.reading, work.sheets)


def _carried(study: Study) -> Work | None:
    """Return what the view takes from the workspace, or None if its link is enough."""
    work, view = study.state.work, study.view
    typed = study.typed_over(view.row) if view.page == "predict" and work.upload else {}
    trees = {}
    if view.start and view.start in work.trees:
        start = work.trees[view.start]
        trees[view.start] = replace(start, tree=study.recounted(start).tree, rows=study.parts.training.fingerprint)
    has_test_file = view.test == TEST_FILE and work.test_file
    parts = Work(
        captions=work.captions,
        trees=trees,
        typed_row=TypedRow(view.row, typed) if typed else TypedRow(),
        test_file=work.test_file if has_test_file else None,
        test_reading=work.test_reading if has_test_file else Reading(),
    )
    if not (work.upload or study.edits or study.renamings or parts != Work()):
        return None
    # A sample goes as an upload, so that a reader's own changes to that sample cannot affect the slide.
    table = _own_table(work) if work.upload else as_upload(study)
    return replace(parts, upload=table.upload, drawing=table.drawing, reading=table.reading, sheets=table.sheets)


def _link(view: View) -> str:
    """Return a slide's link.

    It leaves out the open lecture, the reader's labels and any code, and hides a revealed split again.
    """
    view = with_defaults(view, "lesson", "slide", "present", "labels", "setup", "votes", "code")
    view = replace(view, room=Asking.HIDDEN if view.room else None)
    return to_link(view)


def _with_books_boosting(study: Study, view: View) -> View:
    """Write out the settings and the questions that a book's example of boosting has by default."""
    ensembles = Ensembles(study)
    if not ensembles.book_rounds:
        return view
    book, from_zero = ensembles.chosen_for(Method.GRADIENT), view.from_zero is not False
    view = replace(view, ensemble=ensembles.method, ask=view.ask or ROUND_ASKS[study.schema.task])
    return replace(view, rounds=book.rounds, rate=book.rate, from_zero=from_zero, tree_depth=ensembles.depth)


def slide_of(study: Study, screen: Screen, title: Text, text: Text = "", task: Text = "") -> Slide:
    """Return the view on screen as a slide with these words."""
    view = study.view
    if not screen.can_be_slide:
        raise TreevizError(
            msg("A slide cannot carry an opened model, a saved tree without its rows, or a table to predict.")
        )
    table = _carried(study)
    if table and not screen.shows_table:
        # The curves mark the table's mix of classes, which a link can hold.
        mix = view.mix or (study.class_mix if view.page == "criteria" else None) or None
        view, table = replace(with_defaults(view, "data", Group.ROLES, Group.PER_TABLE), ask=view.ask, mix=mix), None
    if table is None:
        return Slide(_link(replace(view, mine=frozenset())), title, text, task)
    if study.held_out == BOOK_SPLIT:
        raise TreevizError(msg("A slide cannot carry your own tree or names together with the book's test rows."))
    # The defaults are written out, since they differ between a sample and the upload that the slide carries.
    leaves, notation = study.choices.leaves, study.locale.notation.name if study.sample else view.notation
    depth = study.recipe.max_depth if view.depth is None and not leaves else view.depth
    view = replace(view, algorithm=study.recipe.algorithm, leaves=leaves, depth=depth, notation=notation)
    view = replace(with_defaults(_with_books_boosting(study, view), Group.ROLES), data=CARRIED, mine=frozenset())
    return SlideWithTable(_link(view), title, text, task, table=table)
