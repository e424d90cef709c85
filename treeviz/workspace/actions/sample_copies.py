"""This module copies a sample, with the visitor's changes, into a table of their own."""

from collections.abc import Mapping
from dataclasses import replace

from treeviz.data.roles import Roles
from treeviz.files.reading import Reading
from treeviz.messages import tr
from treeviz.workspace.actions.table_actions import with_table_opened
from treeviz.workspace.derived.cache import private
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.values import CARRIED, NO_LIMIT, Depth, Mine
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import Sheet, StartTree, State, Upload, Work, Workspace


def as_upload(study: Study) -> Work:
    """Return the sample on screen as an upload with the same edits, roles and names."""
    assert study.sample
    dataset = study.before_renaming
    roles = Roles(dataset.schema.target.name, dataset.schema.task, tuple(dataset.ignored), study.types)
    content = study.original.frame.to_csv(index=False).encode()
    sheet = Sheet(roles.by_position(study.columns), study.edits, study.renamings_of(study.columns))
    reading = Reading("utf-8", ",", header=True)
    return Work(Upload(str(study.sample.title), content), reading=reading, sheets={study.shape: sheet})


def _reworded(start: StartTree, words: Mapping[str, str]) -> StartTree:
    tree = start.tree
    return replace(start, tree=replace(tree, schema=tree.schema.reworded(words), recipe=tree.recipe.reworded(words)))


def _with_same_tree(study: Study, settings: View) -> View:
    """Write out the criterion and the depth of a tree by hand, since an upload has other defaults than a sample."""
    if not settings.names_own_tree:
        return settings
    recipe = study.varied(algorithm=settings.algorithm, depth=settings.depth, leaves=settings.leaves).chosen_recipe
    depth: Depth = NO_LIMIT if recipe.max_depth is None else recipe.max_depth
    return replace(settings, algorithm=recipe.algorithm, depth=depth)


def own_copy(sample: str, work: Work, language: str | None) -> Work:
    """Return a sample and all the work on it as an upload, whose cells are in the given language."""
    workspace = Workspace({sample: replace(work, in_use=frozenset({Mine.EDITS}))})
    study = Study(with_table_opened(State(workspace=workspace, language=language), sample), private())
    with study.locale.activated():
        table = as_upload(study)
        assert table.upload
        upload = replace(table.upload, name=tr("{table} (other version)", table=table.upload.name))
    # The numbering follows the names, which in an upload are no longer translated.
    numbering = Study(State(View(CARRIED), Workspace({CARRIED: table})), study.private).numbering
    return replace(
        work,
        upload=upload,
        reading=table.reading,
        sheets=table.sheets,
        in_use=work.in_use - {Mine.EDITS},
        settings=_with_same_tree(study, work.settings),
        trees={name: _reworded(start, study.words) for name, start in work.trees.items()},
        last_trees={
            numbering if key == study.numbering else key: _with_same_tree(study, view)
            for key, view in work.last_trees.items()
        },
    )
