"""This module is the `treeviz` command."""

import argparse
import io
import os
import shlex
import sys
import warnings
from collections.abc import Collection
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from treeviz.console import SPELL_OUT
from treeviz.errors import AmbiguousError, Interpretation, TreevizError
from treeviz.messages import ENGLISH, LANGUAGES, msg, one_of, tr
from treeviz.phrase.escape import printable
from treeviz.phrase.notation import NOTATIONS, STANDARD, Locale


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TreevizError(msg("{fault}. See {command} --help.", fault=message, command=self.prog))


def _typed_column(text: str) -> tuple[str, str | int | list[str]]:
    name, _, kind = text.rpartition("=")
    if kind.isdecimal():
        return name, int(kind)
    if "," in kind:
        return name, [category.strip() for category in kind.split(",")]
    return name, kind


def _costs(given: list[list[str]]) -> dict[tuple[str, str], float]:
    try:
        return {(actual, predicted): float(cost) for actual, predicted, cost in given}
    except ValueError:
        fault = msg("{option} takes the actual class, the predicted class, and then a number.", option="--cost")
        raise TreevizError(fault) from None


def _header(text: str) -> bool | int:
    return text == "yes" if text in ("yes", "no") else int(text)


def _add_reading(parser: argparse.ArgumentParser) -> list[str]:
    parser.add_argument("file", metavar="FILE", help=tr("a table, or a sample such as loan or iris"))
    add = parser.add_argument_group(tr("reading (guessed when left out)")).add_argument
    switch = argparse.BooleanOptionalAction
    options = [
        add("--target", metavar="COLUMN"),
        add("--task", choices=("classification", "regression")),
        add("--ignore", nargs="*", metavar="COLUMN", help=tr("ignore exactly these; with none, keep identifiers too")),
        add("--count", metavar="COLUMN", help=tr("the column that says how many rows each line stands for")),
        add("--categorical", nargs="+", metavar="COLUMN"),
        add(
            "--types",
            nargs="+",
            type=_typed_column,
            metavar="COLUMN=TYPE",
            help=tr("number, date, time, category, a count of bins, or an order such as low,medium,high"),
        ),
        add("--encoding"),
        add("--separator", type=lambda text: "\t" if text in ("tab", r"\t") else text, help=tr("a character, or tab")),
        add("--sheet"),
        add("--header", type=_header, metavar="yes|no|LINE"),
        add("--gaps", nargs="*", metavar="MARKER", help=tr("the cells that mean a missing value, besides empty ones")),
        add("--decimal", metavar="MARK", help=tr("a point or a comma")),
        add("--day-first", action=switch),
        add("--first-year", type=int, metavar="YEAR", help=tr("the earliest that a year of two digits may be")),
        add("--merge-spellings", action=switch),
    ]
    return [option.dest for option in options]


def _locale_parser(command: str = "") -> _Parser:
    parser = _Parser(prog=f"treeviz {command}", add_help=False)
    hint = tr("of all that is printed or drawn, and of a sample's labels")
    parser.add_argument("--language", choices=LANGUAGES, default=ENGLISH, help=hint)
    parser.add_argument("--notation", choices=NOTATIONS, default=STANDARD.name, help=tr("a book's symbols and terms"))
    return parser


def _any_of(names: Collection[str]) -> str:
    return str(one_of(names, len(names)))


def _add_growing(parser: argparse.ArgumentParser) -> None:
    from treeviz.engine.criteria import CRITERIA
    from treeviz.engine.recipes import RECIPES
    from treeviz.engine.settings import CATEGORY_SPLITS, PRUNINGS

    add = parser.add_argument_group(tr("growing")).add_argument
    add("--algorithm", help=tr("{names}; the default is cart", names=_any_of(RECIPES)))
    add("--criterion", help=_any_of(CRITERIA))
    add("--categories", help=_any_of(CATEGORY_SPLITS))
    for name in ("--max-depth", "--max-leaf-nodes", "--min-samples-split", "--min-samples-leaf"):
        add(name, type=int, metavar="N")
    add("--class-weight", choices=("balanced",))
    add(
        "--cost",
        nargs=3,
        action="append",
        dest="costs",
        metavar=("ACTUAL", "PREDICTED", "COST"),
        help=tr("what one error costs; any that is not given costs 1"),
    )
    add("--above-average", action=argparse.BooleanOptionalAction, help=tr("C4.5's filter on the gain"))
    add("--root", metavar="COLUMN", help=tr("the feature to split the root on"))
    add(
        "--prune",
        type=lambda text: None if text == "none" else text,
        help=_any_of([name or "none" for name in PRUNINGS]),
    )
    for name in ("--min-weight-fraction-leaf", "--min-gain", "--ccp-alpha", "--cp", "--confidence", "--significance"):
        add(name, type=float, metavar="X")
    add("--validation", metavar="FILE", help=tr("the validation set to prune on"))


def _add_writing(parser: argparse.ArgumentParser) -> list[str]:
    from treeviz.draw.slides import DIRECTIONS, SHAPES

    add = parser.add_argument_group(tr("writing")).add_argument
    add("--output", metavar="PATH", help=tr("write svg, png, pdf, html, dot, txt (rules), py, sql, mysql.sql or json"))
    add("--report", metavar="PATH", help=tr("write a report for a manager, as HTML"))
    options = [
        add("--shape", choices=SHAPES, help=tr("fit the picture to a 16:9 slide or an A4 page")),
        add("--direction", choices=DIRECTIONS, help=tr("of the tree")),
        add("--positive", metavar="CLASS", help=tr("show this class's rate in each leaf")),
        add("--test", metavar="FILE", help=tr("the test set to check the leaves on")),
    ]
    return [option.dest for option in options]


def _parser() -> tuple[argparse.ArgumentParser, list[str], list[str]]:
    """Return the parser, the names of the options for reading the file, and those for writing the tree."""
    parser = _Parser(
        prog="treeviz",
        description=tr("See how a decision tree thinks. With no command, start the app. Its options go to Streamlit."),
        epilog=tr("Example: {command}", command="treeviz --server.port 8080"),
    )
    parser.add_argument("--version", action="version", version=f"treeviz {version('treeviz')}")
    commands = parser.add_subparsers(dest="command", required=True)
    add_command = partial(commands.add_parser, parents=[_locale_parser()], argument_default=argparse.SUPPRESS)
    grow = add_command("grow", help=tr("print or write a tree"))
    writing = _add_writing(grow)
    _add_growing(grow)
    _add_reading(grow)
    return parser, _add_reading(add_command("gains", help=tr("rank the features"))), writing


def _run(arguments: list[str]) -> None:
    parser, *groups = _parser()
    settings: dict[str, Any] = vars(parser.parse_args(arguments))

    from treeviz.api.datasets import gains, load
    from treeviz.api.predicting import write
    from treeviz.api.trees import grow
    from treeviz.phrase.document import as_text
    from treeviz.phrase.tables import gain_grid

    reading, writing = ({name: settings.pop(name) for name in group if name in settings} for group in groups)
    output, report = settings.pop("output", None), settings.pop("report", None)
    for_report = {name: writing[name] for name in ("positive", "test") if report and name in writing}
    if (unused := writing.keys() - for_report.keys()) and not output:
        raise TreevizError(
            msg("{option} is for a file. Name one with {output}.", option="--" + min(unused), output="--output")
        )
    language, notation = settings.pop("language"), settings.pop("notation")
    data = load(settings.pop("file"), types=dict(reading.pop("types", ())), language=language, **reading)
    if "costs" in settings:
        settings["costs"] = _costs(settings["costs"])
    result = ""
    if settings.pop("command") == "gains":
        result = as_text([gain_grid(gains(data))])
    else:
        tree = grow(data, **settings)
        result = "" if output or report else str(tree)
        if output:
            tree.export(output, language=language, notation=notation, **writing)
        if report:
            write(Path(report), tree.to_report(language=language, **for_report).encode())
    for note in data.notes:
        print(printable(note), file=sys.stderr)
    if result:
        print(result, flush=True)


def _as_option(choice: Interpretation) -> str:
    name, value = choice.argument.replace("_", "-"), choice.value
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    texts = [f"{column}={kind}" for column, kind in value.items()] if isinstance(value, dict) else [str(value)]
    return shlex.join([f"--{name}", *texts])


def _run_and_report(arguments: list[str]) -> None:
    """Run the command. Errors name its options in place of the library's arguments, and a warning is one line."""
    with warnings.catch_warnings(record=True) as caught:
        try:
            _run(arguments)
        except AmbiguousError as error:
            raise TreevizError(error.ambiguity.message(_as_option)) from None
    for warning in dict.fromkeys(str(each.message) for each in caught):
        print(printable(warning), file=sys.stderr)


def _start_app(options: list[str]) -> None:
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parent
    script = next(path for path in (package / "site" / "app.py", package.parent / "app.py") if path.exists())
    streamlit(["run", str(script), *options], prog_name="treeviz")


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("--") and arguments[0] not in ("--help", "--version")):
        _start_app(arguments)
        return 0
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a file or a pipe can hold any text, whatever the locale
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors=SPELL_OUT)
    try:
        # The language and notation are parsed first, since the help and the errors depend on them.
        with Locale.named(**vars(_locale_parser(arguments[0]).parse_known_args(arguments)[0])).activated():
            _run_and_report(arguments)
    except TreevizError as error:
        print(f"treeviz: {printable(error)}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
