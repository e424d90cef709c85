"""Every page in Chinese, where no English may be left, and what a change of language must keep."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from driver import TABS, Visit
from google.protobuf.json_format import MessageToDict
from helpers import ROOT, read
from languages import translations

import treeviz
from treeviz.data.edits import Edits
from treeviz.data.samples import SAMPLES
from treeviz.draw.fitting import scale_in
from treeviz.engine.recipes import RECIPES
from treeviz.engine.settings import PRUNINGS
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.files.encodings import REGIONAL, UNICODE
from treeviz.messages import in_language
from treeviz.phrase.notation import Locale
from treeviz.teach.questions import Topic
from treeviz.workspace.actions import cell_actions
from treeviz.workspace.derived.cache import private
from treeviz.workspace.derived.framing import MIN_HEIGHT, Space, TreeToDraw, frame
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.lecturing import SHIPPED
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import State

# The same in every language.
SYMBOLS = (
    "Gini Ent Entropy Gain IV GainRatio SplitInfo SplitInformation Gain_ratio Gini_index SSE log ln max ROC AUC RMSE"
)
PROGRAMS = """treeviz English Mitchell CSV Excel ODS ARFF SPSS Stata zip gz Parquet Weka SVG PNG PDF DOT Python
SQL MySQL JSON AdaBoost XGBoost LightGBM Shapley Bagging exp scikit learn NA NaN null latin Shift Esc"""
NAMES = [*UNICODE, *REGIONAL, *(recipe.title for recipe in RECIPES.values())]
WORD = re.compile(r"(?<![\d.])[A-Za-z][A-Za-z_]+")
UNIVERSAL = set(WORD.findall(" ".join([SYMBOLS, PROGRAMS, *NAMES])))


def is_text_field(name):
    fields = (
        "label help placeholder body content options text hovertext ticktext name note header hint why howMixed remarks"
    )
    return (
        name
        in (
            fields
            + " svg answers legend textContent title ariaLabel description deleteRow faults buttons summaries choices"
        ).split()
    )


def strings(value, is_shown=False):
    if isinstance(value, dict):
        yield from value["words"].values() if isinstance(value.get("words"), dict) else ()
        for name, inner in value.items():
            inner = json.loads(inner) if name == "json" and inner else inner
            if name != "template":
                yield from strings(inner, is_text_field(name) or (is_shown and name.isdigit()))
    elif isinstance(value, list):
        for inner in value:
            yield from strings(inner, is_shown)
    elif is_shown and isinstance(value, str):
        yield value


def texts_of(element):
    if element.type == "code":
        return
    if getattr(element, "proto", None) is not None:
        yield from strings(MessageToDict(element.proto))
    if element.type == "bidi_component":
        yield from strings(json.loads(element.proto.bytes))
    if element.type == "dataframe":
        yield from element.value.columns
    for child in getattr(element, "children", {}).values():
        yield from texts_of(child)


def latin_words(text):
    text = re.sub(r"(?s)<(style|script).*?</\1>|:material/\w+:|#[0-9a-f]{6}", " ", text)
    titles = re.findall(r' title="([^"]*)"', text)
    return set(WORD.findall(html.unescape(" ".join([re.sub(r"<[a-z/!][^>]*>", " ", text), *titles])).replace("\\", "")))


class Reader:
    """A visitor who notes every Latin word on screen, or in a document that the page offers."""

    def __init__(self, visit, offered):
        self.visit, self.offered, self.english = visit, offered, {}

    def look(self):
        app, (documents, self.offered[:]) = self.visit.app, (self.offered[:], [])
        with ThreadPoolExecutor(1) as elsewhere:  # as Streamlit makes them
            files = [
                content.decode() if isinstance(content, bytes) else content
                for content in elsewhere.map(lambda make: make(), documents)
            ]
        for text in [*texts_of(app.main), *texts_of(app.sidebar), *files]:
            self.english |= dict.fromkeys(latin_words(text) - UNIVERSAL, text[:200])

    def walk(self, pages=TABS, **address):
        """In English first, so that a cache which forgets the language gives itself away."""
        for page in pages:
            for tab in TABS[page]:
                usual = {"data": self.visit.study.view.data, "tab": tab, "trees": "10", "lang": "en"}
                self.visit.go(page, **usual | address)
                self.translate()

    def translate(self):
        self.offered.clear()
        self.visit.run() if self.visit.study.locale.language == "zh" else self.visit.click("中文")
        self.look()


@pytest.fixture
def reader(monkeypatch):
    offered, download_button = [], st.download_button

    def offer(title, make, name, *others, **options):
        if name.endswith((".html", ".svg", ".txt")):
            offered.append(make)
        return download_button(title, make, name, *others, **options)

    monkeypatch.setattr(st, "download_button", offer)
    return Reader(Visit("/?data=watermelon&labels=zh"), offered)


def houses():
    """As people save them: with a title, an ID column, units, dates, missing values and a total."""
    random = np.random.default_rng(0)
    size = random.integers(40, 160, 60)
    columns = {
        "编号": range(1, 61),
        "面积": [f"{each}米" if each % 7 else "?" for each in size],
        "地区": random.choice(list("东南西北"), 60),
        "日期": pd.date_range("2024-01-01", periods=60).strftime("%d/%m/%Y")[random.permutation(60)],
        "价格": (size * 2.5 + random.normal(0, 20, 60)).round(1),
    }
    return f"房价表\n{pd.DataFrame(columns).to_csv(index=False)}合计,,,,1\n".encode()


def test_the_reader_notices_english(reader):
    reader.look()
    assert {"Dataset", "wins", "Fit", "Impurity", "rows", "Learn"} <= set(reader.english)


def test_every_page_with_classes(reader):
    reader.walk(data="watermelon_gaps", labels="zh", algorithm="c45", test="25", method="pessimistic", lesson="gaps")
    assert reader.english == {}


def test_every_page_with_numbers_from_an_upload(reader):
    reader.visit.upload(houses(), "房价")
    reader.walk(test="25")
    assert reader.english == {}


def test_either_boosting(reader):
    few = {"labels": "zh", "rounds": "3", "step": "1", "rival_rate": "0.5"}
    for data, method in (("iris", "adaboost"), ("adaboost", "adaboost"), ("iris", "gradient"), ("sine", "gradient")):
        reader.walk(["forest"], **few, data=data, ensemble=method)
    assert reader.english == {}


def test_menus_other_methods_and_the_visitors_own_work(reader):
    visit, book = reader.visit, {"data": "watermelon3", "labels": "zh"}
    for method in filter(None, PRUNINGS):
        visit.go("prune", **book, algorithm="j48", tab="pruning", method=method, step="1", test="25", lang="en")
        reader.translate()
    reader.walk(["criteria", "compare"], **book, algorithm="cart", mix="1,2,3", against="misclassification,rpart:2")
    reader.offered.clear()  # These were made in English.
    for step in range(17):
        visit.go("practice", **book, ask=",".join(Topic), step=str(step), lang="zh", help="all")
        assert visit.widget("toggle", "显示计算过程").value
        reader.look()
    visit.go("practice", tab="questions", help="")
    for menu in ("teach.0", "class-set"):
        visit.app.session_state[menu] = True
        reader.translate()
    visit.go("build", answering="1").click("批改我的树")
    reader.translate()
    visit.go("tree", answering="0", present="1", room="ask", tab="scores")
    reader.translate()
    visit.go("lessons", present="0", room="", tab="own").set("selectbox", "或者改编现成的讲义", "zhou")
    reader.translate()
    visit.go("build", **book, lang="en", tab="edit").click("Make this split").click("Grow on from here")
    reader.translate()
    for page, menu in [("tree", "more"), ("tree", "tree.downloads"), ("tree", "menu.0"), ("forest", "more")]:
        visit.go(page).app.session_state[menu] = True
        reader.translate()
    visit.app.sidebar.file_uploader[0].set_value(("空", "甲,乙\n".encode(), "text/csv"))
    reader.translate()
    assert visit.app.error and reader.english == {}


def test_the_settings_that_are_folded_away(reader):
    settings = {"algorithm": "cart", "criterion": "entropy", "categories": "multiway", "balanced": "1", "root": "1"}
    reader.walk(["build"], **settings, min_leaf="2", prune="cost_complexity", test="book")
    assert reader.english == {} and "剪枝 = 代价复杂度剪枝（CART）" in reader.visit.text


def test_a_table_without_a_header(reader):
    reader.visit.upload("".join(f"{k % 7},{k % 3},{'是否'[k % 7 > 2]}\n" for k in range(40)).encode(), "表")
    reader.walk(["tree", "data"])
    assert reader.english == {} and reader.visit.study.schema.columns == ["第 1 列", "第 2 列", "第 3 列"]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_has_the_same_tree_under_its_chinese_labels(name):
    english, chinese = (Study(State(View(data=name), language=language), private()) for language in ("en", "zh"))
    assert chinese.loaded.table.fingerprint == english.loaded.table.fingerprint
    assert chinese.tree.fingerprint == english.tree.fingerprint
    assert chinese.schema.reworded(english.words) == english.schema
    assert not WORD.search(chinese.loaded.frame.to_csv())


def test_a_lesson_quotes_only_what_is_on_screen():
    labels = {chinese for _, chinese in translations()} | {
        word for each in SAMPLES.values() for word in each.chinese.values()
    }
    with in_language("zh"):
        quoted = {
            name
            for each in SHIPPED.values()
            for slide in each.slides
            for name in re.findall("“(.+?)”", str(slide.task))
        }
    assert len(quoted) > 10 and quoted - labels == set()


@pytest.mark.parametrize(
    ("link", "language", "target"),
    [
        ("/?lang=zh", "zh", "类别"),
        ("/?lang=zh-CN&labels=en", "zh", "Approved"),
        ("/?lang=xx&labels=zh", "en", "类别"),
        ("/?data=loan&target=Age&lang=zh", "zh", "年龄"),
        ("/?data=loan&target=年龄", "en", "Age"),
        ('/?data=tennis&labels=zh&target=Wind&ignore=["Day"]', "en", "风力"),
    ],
)
def test_a_link_names_columns_in_either_language(link, language, target):
    visit = Visit(link)
    assert (visit.study.locale.language, visit.study.schema.target.name) == (language, target) and not visit.app.error


def test_neither_undo_nor_a_lesson_changes_the_language_or_the_notation():
    visit = Visit("/?tab=working").set("radio", "Criterion", "c45").set("selectbox", "Notation", "han").click("中文")
    visit.click("撤销")
    assert visit.study.recipe.algorithm == "id3" and "Info(D)" in visit.text
    visit.go("lessons").click("阅读")
    assert (visit.study.view.lesson, visit.study.locale) == ("intro", Locale.named("zh", "han"))


def test_a_draft_keeps_the_names_that_it_was_typed_under():
    visit = Visit("/data?tab=new&lang=zh")
    visit.app.session_state.session.pending.append(cell_actions.edit_draft(lambda _: Edits((((0, 0), "晴"),))))
    assert visit.run().click("English").app.text_input[0].value == "天气，周末，散步"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_deepest_readable_tree_fits_its_room(language):
    data = read("序,类\n" + "".join(f"{k},{'是否'[k % 2]}\n" for k in range(READABLE_LEAVES)), ignore=[])
    tree = treeviz.grow(data)._tree
    with in_language(language):
        framed = frame(private(), Space(560, MIN_HEIGHT), TreeToDraw(tree))
    assert tree.depth == READABLE_LEAVES - 1 and framed.budget is None
    assert max(scale_in((558, MIN_HEIGHT - 34), offer.size) for offer in framed.offers) * 14 >= 12


def test_work_by_hand_outlasts_a_change_of_language():
    visit = Visit("/build").click("Make this split")
    built = visit.study.tree.fingerprint
    visit.go("predict").set("selectbox", "Age", "old").go("practice")
    visit.widget("text_input", "Your answer").set_value("0.971")
    visit.click("Check").click("中文")
    assert "已答对 1 题" in visit.text and visit.study.tree.fingerprint == built
    assert visit.go("predict").widget("selectbox", "年龄").value == "老年"
    assert visit.set("selectbox", "年龄", "中年").click("English").widget("selectbox", "Age").value == "middle-aged"
    visit.go("predict", tab="batch").upload(b"Age\nold\nyoung\n", label="A table with the same column names")
    assert list(visit.click("中文").app.dataframe[0].value.iloc[:, 0]) == ["yes", "no"]


@pytest.mark.parametrize("data", ["iris", "watermelon"])
def test_the_code_grows_the_tree_on_screen(data):
    visit = Visit(f"/?data={data}&lang=zh&root=1&depth=2")
    exec(visit.opening("tree.downloads", "更多").app.code[0].value, names := {})
    assert names["tree"]._tree.fingerprint == visit.study.tree.fingerprint


def test_the_links_to_the_textbooks_examples_open_as_they_are_written():
    english, links = (
        re.findall(r"`(/\w*\?.*?)`", (ROOT / name).read_text("utf-8")) for name in ("README.md", "README.zh.md")
    )
    assert links and links == [f"{link}&lang=zh" for link in english]
    for link in links:
        visit = Visit(link)
        assert visit.app.session_state.session.query == dict(parse_qsl(urlsplit(link).query)) and not visit.app.error


def test_two_visitors_each_keep_their_language():
    first = Visit("/?data=watermelon").click("中文")
    second = Visit("/?data=watermelon")
    assert "最优划分属性是“纹理”" in first.run().text and "样本" not in second.text + str(second.components("canvas"))
    assert "最优划分特征" in first.reloaded("/?data=loan").text  # A browser's tabs share the last choice.
