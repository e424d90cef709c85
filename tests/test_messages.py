import ast
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from string import Formatter

import pytest
from helpers import read
from languages import KEYWORDS, MADE_UP, SOURCES, extracted, install, made_up

import treeviz
from treeviz.messages import in_language, listed, msg, plural, sentences

TREES = {path: ast.parse(path.read_bytes()) for path in SOURCES if path.name != "messages.py"}
CALLS = [
    node
    for tree in TREES.values()
    for node in ast.walk(tree)
    if isinstance(node, ast.Call) and ast.unparse(node.func) in KEYWORDS
]


def templates(call):
    return call.args[: 2 if call.func.id == "plural" else 1]


def names_in(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def test_every_message_is_a_literal_that_babel_finds():
    assert len(CALLS) > 500
    for call in CALLS:
        assert all(isinstance(each, ast.Constant) for each in templates(call)), ast.unparse(call)
        texts = tuple(each.value for each in templates(call))
        assert (texts if len(texts) == 2 else texts[0]) in extracted()


def test_values_go_by_name_and_none_is_left_over():
    for call in CALLS:
        names, given = names_in(templates(call)[-1].value), {keyword.arg for keyword in call.keywords}
        assert all(name.isidentifier() for name in names), ast.unparse(call)
        # Only a bare `msg` may leave values open, for `given`.
        assert given <= names if call.func.id == "msg" else given | {"count"} == names | {"count"}, ast.unparse(call)


def test_no_sentence_stands_outside_a_message():
    """This reaches the rare notes and errors that no walk through the pages shows."""
    prose = re.compile(r"[A-Za-z]{2,},? [a-z]+ [a-z]{2,}|^[A-Z][a-z]+ [a-z]{2,}")
    code = re.compile(r"^\n|^if |open\(")  # of the programs that treeviz writes
    known = {each for call in CALLS for each in templates(call)}
    loose = []
    for path, tree in TREES.items():
        known |= {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in known)
        if path.name not in ("book_tables.py", "__init__.py"):  # cells, and Python's own words for an attribute
            loose += [(path.name, text) for text in map(str, texts) if prose.search(text) and not code.search(text)]
    assert loose == []


@pytest.mark.parametrize(("count", "text"), [(1, "1 row"), (0, "0 rows"), (1200, "1,200 rows"), (1.5, "1.5 rows")])
def test_a_count_takes_its_form(count, text):
    assert str(plural("{count} row", "{count} rows", count)) == text


def test_a_users_braces_are_not_values():
    assert str(msg("{others} and {last}", others="{last}", last=listed(["{0}", "}"]))) == "{last} and {0} and }"


def test_a_language_has_its_own_order_and_punctuation(tmp_path, monkeypatch):
    words = {"{others} and {last}": "{last}与{others}", ", ": "、", " ": "·"}
    install(tmp_path, monkeypatch, lambda english: words.get(english, english), "zh")
    text = sentences(listed("甲乙丙"), "丁")
    with in_language("zh"):
        assert str(text) == "丙与甲、乙·丁"
    assert str(text) == "甲, 乙 and 丙 丁"


def test_notes_and_errors_take_the_language_of_whoever_reads_them(tmp_path, monkeypatch):
    install(tmp_path, monkeypatch)
    data = read("标题\n甲;乙\n1,5;是\n?;否\n2,5;是\n")
    with pytest.raises(treeviz.TreevizError) as refusal:
        treeviz.grow(data, max_depth=-1)
    with in_language(MADE_UP):
        assert len(data.notes) > 3 and re.findall("[A-Za-z]+", "".join(data.notes)) == ["utf"]
        assert re.findall(r"[A-Za-z_]+", str(refusal.value.message)) == ["max_depth"]
    assert "Split the cells at semicolons." in data.notes


def test_one_visitors_language_is_not_anothers(tmp_path, monkeypatch):
    install(tmp_path, monkeypatch)
    both = threading.Barrier(2, timeout=30)

    def say(language):
        with in_language(language):
            both.wait()
            text = str(msg("Rows"))
            both.wait()
            return text

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(say, ["en", MADE_UP])) == ["Rows", made_up("Rows")]
