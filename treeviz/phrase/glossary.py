"""This module lists the terms and their formulas in the reader's notation."""

from treeviz.engine.criteria import CRITERIA
from treeviz.engine.criterion_types import Term
from treeviz.messages import CHINESE, LANGUAGES, Text, current_language, msg
from treeviz.phrase.document import Grid
from treeviz.phrase.notation import Locale, Maths

SYMBOLS = msg(
    "{rows} is the rows at a node, pₖ the share of class k among them, and {branch} the rows that take one branch of "
    "the feature {feature}.",
    rows=Maths("D"),
    feature=Maths("A"),
    branch=Maths("Dᵢ"),
)


def _formula(term: Term) -> Maths:
    """Return a term's formula. If the book has no symbol for a sum, only the sum is written."""
    symbol, _, definition = str(term.formula).partition(" = ")
    return Maths(definition if str(Maths(symbol)) == str(Maths(definition)) else term.formula)


def _in_chinese(text: Text) -> str:
    with Locale(CHINESE).activated():
        return str(text)


def glossary() -> Grid:
    """Tabulate the terms with their formulas and meanings. A reader in another language gets the Chinese names too."""
    terms = [term for criterion in CRITERIA.values() for term in criterion.glossary]
    columns: dict[Text, list[Text]] = {msg("Term"): [term.name for term in terms]}
    if current_language() != CHINESE:
        columns[LANGUAGES[CHINESE]] = [_in_chinese(term.name) for term in terms]
    columns[msg("Formula")] = [_formula(term) for term in terms]
    columns[msg("Meaning")] = [term.meaning for term in terms]
    return Grid(list(columns), list(zip(*columns.values(), strict=True)), is_prose=True)
