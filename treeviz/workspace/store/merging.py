"""This module adds one workspace to another, and keeps the work of both."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any, TypeVar

from treeviz.teach.progress import Answer
from treeviz.workspace.actions.sample_copies import own_copy
from treeviz.workspace.state.values import own_name
from treeviz.workspace.state.workspace import Work, Workspace
from treeviz.workspace.store.document import pack

Item = TypeVar("Item")
Holder = TypeVar("Holder", Work, Workspace)

_MADE = ("sheets", "last_trees", "captions", "test_file", "model")  # the fields of a `Work` that take effort to fill


def _filled(first: Holder, second: Holder) -> Holder:
    """Return the first with its empty fields, and the missing keys of its mappings, taken from the second."""
    empty = type(first)()
    changes: dict[str, Any] = {}
    for name in (each.name for each in fields(first)):
        own, other = getattr(first, name), getattr(second, name)
        if isinstance(own, Mapping):
            changes[name] = {**other, **own}
        elif own == getattr(empty, name):
            changes[name] = other
    return replace(first, **changes)


def _names_for(
    added: Mapping[str, Item], present: Mapping[str, Item], alone: Callable[[Item], Workspace]
) -> dict[str, str]:
    """Return the name that each added item goes by: that of an equal item, or else its own if that is free.

    Items are compared as they are written, since a tree or a sentence that was read back equals no other.
    """
    known = {pack(alone(item)).document: name for name, item in present.items()}
    return {
        name: known.get(pack(alone(item)).document) or (own_name() if name in present else name)
        for name, item in added.items()
    }


def _table_alone(work: Work) -> Workspace:
    """Return a workspace of one table, without the name and the overrides, which opening it may change."""
    upload = work.upload and replace(work.upload, name="")
    return Workspace(tables={"": replace(work, upload=upload, overrides={})})


def _further(first: Answer, second: Answer) -> Answer:
    return max(first, second, key=lambda answer: (answer.is_right, len(answer.tries)))


def _are_in_conflict(first: Work, second: Work) -> bool:
    """Tell whether both have edits, a tree, captions, a test file or a model, and those differ."""
    one_way, other_way = _filled(first, second), _filled(second, first)
    return any(getattr(one_way, name) != getattr(other_way, name) for name in _MADE)


def merged(first: Workspace, second: Workspace, language: str | None) -> tuple[Workspace, dict[str, str]]:
    """Return a workspace with the work of both, and the names that the second's tables and lectures have in it.

    Two versions of a table or a lecture are both kept. For that, the second's version of a sample becomes an upload in
    the visitor's language. Of two answers, the one that has got further is kept, and of anything else the first's.
    """
    own_tables = {
        data: work if work.upload else own_copy(data, work, language)
        for data, work in second.tables.items()
        if work.upload or _are_in_conflict(first.work(data), work)
    }
    names = _names_for(own_tables, first.tables, _table_alone)
    names |= _names_for(second.lectures, first.lectures, lambda lecture: Workspace(lectures={"": lecture}))
    answers = {key: _further(first.answers.get(key, answer), answer) for key, answer in second.answers.items()}
    both = replace(
        _filled(first, replace(second, tables={}, lectures={})),
        answers={**first.answers, **answers},
        lectures={names[name]: lecture for name, lecture in second.lectures.items()} | dict(first.lectures),
    )
    for data, work in (dict(second.tables) | own_tables).items():
        if not work.upload:
            both = both.with_table(data, _filled(first.work(data), work))
        elif names[data] not in first.tables:
            both = both.with_table(names[data], replace(work, upload=both.with_free_name(work.upload)))
    return both, names
