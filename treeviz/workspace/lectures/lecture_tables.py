"""A saved lecture carries only the sheets, columns and rows of a table that its slides use."""

from dataclasses import replace

from treeviz.data.edits import Edits
from treeviz.data.parsed import Style
from treeviz.data.roles import COUNT, Column, Roles, Treatment
from treeviz.files.formats.stored import as_parquet
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.workspace.derived import captioning
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.captions import Captions
from treeviz.workspace.state.url import from_link
from treeviz.workspace.state.values import CARRIED, TEST_FILE
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import Sheet, SlideWithTable, State, TypedRow, Upload, Work, Workspace


def study_of(work: Work, cache: Cache) -> Study:
    """Return a study of a slide's table alone, with its test file chosen."""
    return Study(State(View(CARRIED, test=TEST_FILE), Workspace({CARRIED: work})), cache)


def _file_of_columns(upload: Upload, raw: Raw, names: tuple[str, ...], reading: Reading) -> tuple[Upload, Reading]:
    """Return a file with only these columns, and the options under which they are read as they were before."""
    style = Style.infer(raw, reading)
    options = Reading(gaps=reading.gaps, decimal=style.decimal, day_first=style.day_first, language=reading.language)
    options = replace(options, merge_spellings=reading.merge_spellings, first_year=reading.first_year)
    return Upload(upload.name, as_parquet(replace(raw, frame=raw.frame[list(names)]))), options


def _test_file(study: Study) -> tuple[Upload | None, Reading]:
    """Return the test file with only the columns in use, or None if there is none that suits the table."""
    test_file = study.test_file
    if not (test_file and test_file.table):
        return None, Reading()
    matcher, schema = test_file.file.matched()
    raw = replace(matcher.raw, has_header=True)
    return _file_of_columns(test_file.file.upload, raw, tuple(matcher.names(schema)), test_file.file.reading)


def _captions(study: Study, edits: Edits) -> dict[str, Captions]:
    """Return the captions of the sheet in use, with only the segments of the slide's own tree."""
    sheet = study.original.sheet
    return {sheet: captioning.captions_to_send(study, study.tree, edits)} if sheet in study.state.work.captions else {}


def columns_in_use(study: Study) -> list[str]:
    schema = study.schema.original
    return [name for name in study.columns if name in (*schema.columns, schema.count)]


def shows_cell_editor(slide: SlideWithTable) -> bool:
    return (slide.page, from_link(slide.link).tab) == ("data", "edit")


def trimmed_table(slide: SlideWithTable, cache: Cache) -> Work:
    """Return a slide's table with only the sheet and the columns that are in use.

    The edits are applied, so that a deleted row is not sent. They stay apart only if the slide shows the cell editor.
    """
    work, view = slide.table, from_link(slide.link)
    if work.drawing or not work.upload:
        return work
    study = study_of(work, cache)
    schema, names, shows_edits = study.schema.original, columns_in_use(study), shows_cell_editor(slide)
    raw = study.original if shows_edits else study.edited.raw
    upload, reading = cache.pin(_file_of_columns, work.upload, raw, tuple(names), work.reading)
    chosen = *study.types.items(), *study.orders.items()
    types: dict[Column, Treatment] = {name: kind for name, kind in chosen if name in names}
    if schema.count:
        types[schema.count] = COUNT
    roles = Roles(schema.target.name, schema.task, (), types)
    edits = study.edits.of_columns([study.columns.index(name) for name in names]) if shows_edits else Edits()
    typed = {name: text for name, text in work.typed_row.cells.items() if name not in study.before_renaming.ignored}
    test_file, test_reading = _test_file(study)
    return replace(
        work,
        upload=upload,
        reading=reading,
        sheets={(study.original.sheet, len(names)): Sheet(roles.by_position(names), edits, study.renamings_of(names))},
        typed_row=replace(work.typed_row, cells=typed) if typed else TypedRow(),
        test_file=test_file,
        test_reading=test_reading,
        captions=_captions(Study(State(view, Workspace({CARRIED: work})), cache), edits),
    )
