"""This module writes the few lines of Python that grow a tree again."""

from dataclasses import asdict, replace

from treeviz.data.costs import named_costs
from treeviz.data.dataset import Dataset
from treeviz.data.labels import Words
from treeviz.data.roles import COUNT, Roles, as_given
from treeviz.data.table import Table
from treeviz.engine.recipes import RECIPES, Recipe
from treeviz.engine.settings import SETTINGS
from treeviz.messages import ENGLISH, msg

MAX_LISTED_ROWS = 60  # more row numbers than these go in a file


def row_list(table: Table) -> str:
    return " ".join(map(str, table.positions.tolist()))


def _call(function: str, *arguments: object, **options: object) -> str:
    listed = [
        *map(str, arguments),
        *(f"{name}={value!r}" for name, value in options.items() if value is not None),
    ]
    return f"treeviz.{function}({', '.join(listed)})"


def _numbers(name: str, table: Table) -> str:
    if len(table) <= MAX_LISTED_ROWS:
        return f"{name} = {table.positions.tolist()}"
    hint = msg("download it below")
    return f'{name} = [int(row) for row in open("{name}.txt").read().split()]  # {hint}'


def snippet(
    source: str,
    language: str,
    words: Words,
    loaded: Dataset,
    roles: Roles,
    recipe: Recipe,
    test: Table | None,
    validation: Table | None,
) -> str:
    """Write the code that loads `source` in a language and grows the tree.

    `words` maps the table's names, as the app shows them, to those that `load` gives.
    """
    roles = replace(roles, target=loaded.schema.target.original.name).reworded(words)
    recipe = recipe.reworded({new: old for old, new in loaded.schema.new_names.items()}).reworded(words)
    options = asdict(loaded.reading) | {
        "count": roles.count,
        "types": {column: as_given(kind) for column, kind in roles.types.items() if kind != COUNT} or None,
        "known_columns": None,
        "is_whole": None,
        "language": language if language != ENGLISH else None,
    }
    ignore = None if roles.ignore is None else list(roles.ignore)
    load = _call("load", repr(source), target=roles.target, task=roles.task, ignore=ignore, **options)
    default = RECIPES[recipe.algorithm]
    settings = [
        f"{name}={getattr(recipe, name)!r}" for name in SETTINGS if getattr(recipe, name) != getattr(default, name)
    ]
    if costs := named_costs(loaded.schema.target.reworded(words)):
        settings.append(f"costs={costs!r}")
    held_out = {name: table for name, table in (("test", test), ("validation", validation)) if table}
    if held_out:
        settings.append(f"rows=data.frame.index.drop({' + '.join(held_out)})")
    if recipe.needs_validation:
        settings.append("validation=data.frame.loc[validation]")
    lines = ["import treeviz", "", f"data = {load}", *(_numbers(name, table) for name, table in held_out.items())]
    return "\n".join([*lines, f"tree = {_call('grow', 'data', repr(recipe.algorithm), *settings)}", ""])
