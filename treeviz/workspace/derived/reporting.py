"""This module gathers what the report says about a tree of the table on screen."""

from treeviz.export.report import Findings
from treeviz.messages import Text, msg, shorten
from treeviz.phrase.numbers import row_count
from treeviz.workspace.derived import captioning
from treeviz.workspace.derived.study import Grown, Study
from treeviz.workspace.state.values import BOOK_SPLIT, TEST_FILE


def _test_rows(study: Study) -> Text:
    if not (test := study.parts.test):
        return msg("No rows were held out to test the tree.")
    if study.held_out == TEST_FILE and study.test_file:
        sentence = msg("The test rows are the {rows} of {file}.", file=shorten(study.test_file.file.upload.name))
    elif study.held_out == BOOK_SPLIT:
        sentence = msg("The book's {rows} were held out to test the tree.")
    else:
        sentence = msg(
            "To test the tree, {rows} were drawn at random and held out (seed {seed}).", seed=study.view.seed
        )
    return sentence.given(rows=row_count(test.size))


def findings(study: Study, grown: Grown) -> Findings:
    division, validation = [_test_rows(study)], study.parts.validation
    if validation:
        division.append(msg("Another {rows} chose the pruning.", rows=row_count(validation.size)))
    if study.is_auto and not study.is_shaped_by_hand:
        division.append(msg("Cross-validation on the training rows chose the number of leaves."))
    title = captioning.title_of(study)
    return Findings(
        study.leaves(grown), grown.training.table, study.parts.test, study.loaded, title, study.title, division
    )
