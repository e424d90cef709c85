"""These tests check each book's symbols on the figures of the book's own example."""

import re

import pytest
from driver import Visit
from helpers import drawn_text, read

import treeviz
from treeviz.cli import main
from treeviz.phrase.notation import NOTATIONS


def explained(table, feature, algorithm="c45", **locale):
    return treeviz.grow(treeviz.load(table), algorithm).explain(0, feature, **locale)


def results(text):
    """Return each equation's name and result, in order."""
    equations = (line.split(" = ") for line in str(text).splitlines() if not re.match("[Aa] = ", line))
    return [f"{sides[0]} = {sides[-1].split()[0]}" for sides in equations if len(sides) > 2]


BOOKS = {
    "lihang": (
        ("loan", "Has a job"),
        "H(D) = 0.971; H(D₁) = 0.971; H(D|A) = 0.647; g(D, A) = 0.324; H_A(D) = 0.918; g_R(D, A) = 0.352",
    ),
    "zhou": (
        ("watermelon", "Colour"),
        "Ent(D) = 0.998; Ent(D¹) = 1.000; Ent(D²) = 0.918; Ent(D³) = 0.722; Σ |Dᵛ|/|D| Ent(Dᵛ) = 0.889; "
        "Gain(D, a) = 0.108; IV(a) = 1.580; Gain_ratio(D, a) = 0.068",
    ),
    "mitchell": (
        ("tennis", "Wind"),
        "Entropy(S) = 0.940; Entropy(S₁) = 0.811; Entropy(S₂) = 1.000; Σ |Sᵥ|/|S| Entropy(Sᵥ) = 0.892; "
        "Gain(S, A) = 0.048; SplitInformation(S, A) = 0.985; GainRatio(S, A) = 0.049",
    ),
    "han": (
        ("tennis", "Temperature"),
        "Info(D) = 0.940; Info(D₁) = 1.000; Info(D₂) = 0.918; Info(D₃) = 0.811; Info_A(D) = 0.911; Gain(A) = 0.029; "
        "SplitInfo_A(D) = 1.557; GainRatio(A) = 0.019",
    ),
}


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("book", BOOKS)
def test_a_calculation_reads_as_in_the_book(book, language):
    example, expected = BOOKS[book]
    assert results(explained(*example, language=language, notation=book)) == expected.split("; ")


def test_zhous_missing_values():
    text = explained("watermelon_gaps", "Colour", "id3", notation="zhou")
    assert results(text)[0] == "Ent(D̃) = 0.985" and "Ent(D̃) = −((6/14) log₂ (6/14) + (8/14) log₂ (8/14))" in str(text)
    assert results(text)[-3:] == ["Gain(D̃, a) = 0.306", "ρ = 0.824", "Gain(D, a) = 0.252"]
    assert "Gain(D, a) = ρ × Gain(D̃, a) = (14/17) × 0.306" in str(text)
    assert "Gain(A) = ρ × Gain(D̃, A)" in str(explained("watermelon_gaps", "Colour", "id3", notation="han"))


@pytest.mark.parametrize(
    ("book", "symbol"), [("lihang", "Gini(D, A)"), ("zhou", "Gini_index(D, a)"), ("han", "Gini_A(D)")]
)
def test_the_gini_index(book, symbol):
    assert f"{symbol} = 0.267" in results(explained("loan", "Owns a house", "cart", notation=book))


def test_a_subscript_is_one_in_html():
    page = explained("loan", None, notation="lihang")._repr_html_()
    assert "g<sub>R</sub>(D, A)" in page and "_[" not in page
    assert "Gain_ratio(D, a)" in explained("loan", None, notation="zhou")._repr_html_()


@pytest.mark.parametrize(
    ("table", "algorithm"), [("watermelon_gaps", "c45"), ("penguins", "j48"), ("penguins", "cart"), ("steps", "cart")]
)
def test_no_notation_or_language_changes_a_number(table, algorithm):
    tree = treeviz.grow(treeviz.load(table), algorithm, max_depth=2)

    def figures(**locale):
        text = "\n".join(str(tree.explain(node, **locale)) for node in range(3))
        return sorted(re.findall(r"\d+\.\d+|\d+/\d+", re.sub(r", [st] = \S+", "", text)))

    assert len(figures()) > 20
    for notation in NOTATIONS:
        assert figures(notation=notation) == figures(notation=notation, language="zh") == figures()


def test_each_book_has_its_own_chinese_terms():
    li, zhou = (str(explained("iris", None, language="zh", notation=book)) for book in ("lihang", "zhou"))
    assert all(term in li for term in ("特征", "信息增益比", "切分点", "s = ")) and "属性" not in li
    assert all(term in zhou for term in ("属性", "增益率", "划分点", "t = ")) and "特征" not in zhou


def test_a_users_text_is_no_symbol_and_no_term():
    data = read("H(D) 特征_[x],y\n" + "D₁,A\n阈值,R\n" * 3)
    tree = treeviz.grow(data, "id3")
    text = tree.explain(language="zh", notation="zhou")
    assert "a = H(D) 特征_[x]" in str(text) and "D¹：D₁" in str(text) and "D²：阈值" in str(text)
    assert "<sub>" not in text._repr_html_() and "H(D) 特征_[x]？" in drawn_text(
        tree.to_svg(language="zh", notation="zhou")
    )


@pytest.mark.parametrize(
    ("link", "symbols"),
    [
        ("/?data=loan&tab=working", ["H(D|A)", "g(D, A)"]),
        ("/?data=watermelon&tab=working", ["Ent(D)", "Gain(D, a)"]),
        ("/?data=tennis&tab=working", ["Entropy(S)", "Gain(S, A)"]),
        ("/?data=iris&tab=working", ["H(D|A)", "Gain(D, A)"]),
        ("/?data=loan&tab=working&notation=han", ["Info(D)", "Gain(A)"]),
        ("/criteria?data=watermelon&tab=glossary", ["Intrinsic value", "固有值", "IV(a) = −Σ", "Dᵛ the rows"]),
        # The root's entropy is 0.971, and its three leaves are pure.
        ("/prune?data=loan&tab=pruning&step=1", ["g(t)", "C(t) − C(Tₜ)", "0.4855", "C(T) + α|T|", "1.456"]),
        ("/prune?data=loan&tab=pruning&step=1&notation=standard", ["R(t) − R(Tₜ)", "0.4855", "R(T) + α|T|", "1.456"]),
    ],
)
def test_a_books_sample_opens_in_its_notation(link, symbols):
    assert re.search(".*".join(map(re.escape, symbols)), Visit(link).text)


def test_the_library_speaks_english_unless_it_is_asked(tmp_path):
    tree = treeviz.grow(treeviz.load("loan", language="zh"), "id3")
    assert tree.to_rules().startswith("IF 有自己的房子 is 否") and "Gain(D, A)" in str(tree.explain())
    assert (
        tree.to_rules(language="zh").splitlines()[-1]
        == "如果 有自己的房子 = 是，那么 类别 = 是（6 个样本，准确率 100%）"
    )
    assert "15 个样本 · Ent 0.971" in drawn_text(tree.to_svg(language="zh", notation="zhou"))
    for extension in ("svg", "dot", "txt", "py", "sql"):
        tree.export(path := tmp_path / f"tree.{extension}", language="zh")
        assert "样本" in path.read_text("utf-8") and "rows" not in path.read_text("utf-8")
    exec(tree.to_python(language="zh"), module := {})
    assert module["predict"]({"有自己的房子": "否", "有工作": "是"}) == "是"


def test_a_load_takes_the_language():
    assert "以分号分列。" in read("甲;乙\n1;是\n2;否\n", language="zh").notes
    assert treeviz.load("tennis", target="打网球", language="zh").features[0] == "天气"
    assert read("1,a\n2,b\n3,a\n", header=False, target="第 2 列", language="zh").target == "Column 2"
    with pytest.raises(treeviz.TreevizError, match="没有“z”这一列"):
        treeviz.load("loan", target="z", language="zh")


@pytest.mark.parametrize("locale", [{"language": "fr"}, {"notation": "li"}, {"notation": []}, {"language": []}])
def test_an_unknown_locale_is_refused(locale):
    with pytest.raises(treeviz.TreevizError, match="Choose"):
        explained("loan", None, **locale)


def test_the_command_takes_both(capsys, tmp_path):
    assert main(["gains", "watermelon", "--language", "zh", "--notation", "zhou"]) == 0
    assert re.match(r"属性 +信息增益 Gain\(D, a\) +固有值 IV\(a\)", capsys.readouterr().out)
    assert main(["grow", "iris", "--lang", "zh", "--max-depth", "-1"]) == 2 and "应为不小于" in capsys.readouterr().err
    assert main(["grow", "tennis", "--criterion=entropy", "--notation=han", "--output", str(tmp_path / "t.svg")]) == 0
    assert "Info 0.940" in (tmp_path / "t.svg").read_text("utf-8")


def test_a_fraction_in_plain_text_has_one_pair_of_brackets():
    explanation = str(treeviz.grow(treeviz.load("loan"), "cart").explain())
    assert "1 − (6/15)² − (9/15)²" in explanation and "((" not in explanation
