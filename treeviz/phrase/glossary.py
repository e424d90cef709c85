"""The terms, their formulas and their Chinese names."""

from treeviz.engine.criteria import CRITERIA
from treeviz.messages import Text, msg
from treeviz.phrase.document import Grid

SYMBOLS = msg("D is the rows at a node, pₖ the share of class k among them, and Dᵢ the rows that take branch i.")


def glossary() -> Grid:
    terms = (term for criterion in CRITERIA.values() for term in criterion.glossary)
    rows: list[list[Text]] = [[term.name, term.chinese, term.formula, term.meaning] for term in terms]
    return Grid([msg("Term"), "中文", msg("Formula"), msg("Meaning")], rows, is_prose=True)
