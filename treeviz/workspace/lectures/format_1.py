"""These migrations let a lecture that was saved in format 1 open as it did then."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import Struct

from treeviz.data.roles import Column, Roles, Treatment
from treeviz.errors import AmbiguousError, TreevizError
from treeviz.teach.lectures import Slide
from treeviz.workspace.actions import role_actions
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.source import try_upload
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.lecture_tables import study_of
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.url import link_to
from treeviz.workspace.state.values import CARRIED
from treeviz.workspace.state.view import keys_of
from treeviz.workspace.state.workspace import Work

_WORDS_FOR_NUMBERS = {("depth", "-1"): "all", ("leaves", "-1"): "auto", ("test", "-1"): "book", ("test", "-2"): "file"}
_TREES = ("built", "chosen")  # the keys under which a table had its trees


class _Document(Struct):
    """A `_Document` is a lecture file, read just far enough to migrate it."""

    lecture_format: int
    title: str
    slides: list[dict[str, Any]]
    tables: list[dict[str, Any]]
    files: msgspec.Raw


def _first_sheet(work: Work, study: Study) -> str | None:
    """Return the name of the first sheet that has at least two rows and two columns."""
    assert work.upload
    for name in study.original.sheets:
        raw, _ = try_upload(work.upload, replace(work.reading, sheet=name))
        if raw and min(raw.frame.shape) > 1:
            return name
    return None


def _with_old_roles(study: Study) -> Work:
    """Return the work with the column roles that format 1 implied.

    A column that looks like counts was ignored then, and a stored tree tells how its columns were read.
    """
    work, roles, schema = study.state.work, study.roles, study.schema
    types: dict[Column, Treatment] = {}
    if schema.count and roles.count is None:
        types[schema.count] = "number"
        roles = replace(roles, ignore=(*study.loaded.ignored, schema.count)) if roles.ignore is None else roles
    stored = next(iter(work.trees.values()), None)
    old_schema = stored.tree.schema.reworded(study.words) if stored else None
    if old_schema and set(old_schema.columns) <= set(study.columns):
        kinds = {feature.name: feature.read_as for feature in schema.features}
        types |= {
            feature.name: feature.read_as
            for feature in old_schema.features
            if feature.read_as != kinds.get(feature.name)
        }
        ignore = tuple(name for name in study.columns if name not in (*old_schema.columns, roles.count))
        roles = Roles(old_schema.target.name, old_schema.task, ignore, roles.types)
    roles = replace(roles, types={**types, **roles.types}).by_position(study.columns)
    return replace(work, sheets={**work.sheets, study.shape: replace(study.sheet, roles=roles)})


def migrated_table(work: Work, cache: Cache) -> Work:
    """Return the work with the guesses of format 1 made explicit.

    That format read the whole of the first sheet that has a table, and took the first of two ways to read a column.
    """
    if work.drawing:
        return work
    work = replace(work, reading=replace(work.reading, is_whole=True))
    if work.reading.sheet is None:
        with suppress(TreevizError):
            work = replace(work, reading=replace(work.reading, sheet=_first_sheet(work, study_of(work, cache))))
    while True:
        study = study_of(work, cache)
        try:
            return _with_old_roles(study)
        except AmbiguousError as error:
            work = role_actions.with_interpretation(study, error.ambiguity.first).work


def _with_its_tree(page: str, query: dict[str, str], trees: Mapping[str, str | None]) -> tuple[str, dict[str, str]]:
    """Return the page and the query with the slide's tree named as `start`.

    In format 1, the page Build showed the tree `built`, and `mine=tree` showed the tree `chosen`.
    """
    is_built = page == "build" and "answering" not in query
    if is_built:
        start = "built"
    elif "tree" in query.get("mine", ""):
        start = "chosen"
    else:
        start = ""
    if not (is_built or start in trees):
        return page, query
    query = {key: text for key, text in query.items() if key not in keys_of(Group.OWN_TREE, "mine")}
    if start not in trees:
        return page, query
    query["start"] = start
    if (unseen := trees[start]) is not None:
        query["unseen"] = unseen or "none"
    return ("tree", query | {"tab": "edit"}) if is_built else (page, query)


def _migrated_link(link: str, trees: Mapping[str, str | None]) -> str:
    """Return a slide's link in the current keys. `trees` has the `unseen` digest of each tree that it carries."""
    slide = Slide(link, "")
    page, query = _with_its_tree(slide.page, slide.query, trees)
    if query.get("data") == "own":
        query["data"] = CARRIED
    query = {key: _WORDS_FOR_NUMBERS.get((key, text), text) for key, text in query.items()}
    if "quiz" in query:  # such a quiz always used ID3
        number = query.pop("quiz")
        if "sheet" not in query:
            query |= {"sheet": number, "algorithm": "id3"}
    if (page, query.get("tab")) == ("prune", "results"):
        page = "evaluate"
        del query["tab"]
    if (page, query.get("tab")) == ("data", "file"):
        query |= {"tab": "table", "file_options": "1"}
    return link if (page, query) == (slide.page, slide.query) else link_to(page, query)


def migrated(text: str) -> bytes:
    """Return a lecture file with its links in the current keys, and the trees of each table under `trees`."""
    document = msgspec.json.decode(text, type=_Document)
    for table in document.tables:
        table["trees"] = {name: dict(table[name]) for name in _TREES if table.get(name)}
        table["test_reading"] = table.get("test_reading") or {}
    for slide in document.slides:
        trees = {} if slide.get("table") is None else document.tables[slide["table"]]["trees"]
        link = msgspec.convert(slide["link"], str)
        slide["link"] = _migrated_link(link, {name: tree.get("unseen") for name, tree in trees.items()})
    return msgspec.json.encode(document)
