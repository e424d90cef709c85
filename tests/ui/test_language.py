"""Every page in a made-up language, on tables in Chinese: any Latin word that is left was not a message."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from driver import TABS, Visit
from google.protobuf.json_format import MessageToDict
from languages import MADE_UP, install

from treeviz.engine.recipes import RECIPES
from treeviz.engine.settings import PRUNINGS, SETTINGS
from treeviz.files.formats.delimited import ENCODINGS

# The same in every language.
SYMBOLS = "Gini Error SSE log ln max alpha"
PROGRAMS = "Weka SVG PNG PDF DOT Python SQL JSON NA NaN null latin cp"
NAMES = [*SETTINGS, *filter(None, PRUNINGS), "balanced", *ENCODINGS, *(recipe.title for recipe in RECIPES.values())]
WORD = re.compile(r"(?<![\d.])[A-Za-z][A-Za-z_]+")
UNIVERSAL = set(WORD.findall(" ".join([SYMBOLS, PROGRAMS, *NAMES])))


def is_text_field(name):
    fields = "label help placeholder body content options text hovertext ticktext name"
    return name in (fields + " svg answers legend textContent title ariaLabel description deleteRow faults").split()


def strings(value, is_shown=False):
    if isinstance(value, dict):
        for name, inner in value.items():
            inner = json.loads(inner) if name in ("spec", "json") and inner else inner
            if name not in ("template", "bdata", "dtype"):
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
    if element.type == "dataframe":
        yield from element.value.columns
    for child in getattr(element, "children", {}).values():
        yield from texts_of(child)


def latin_words(text):
    text = re.sub(r"(?s)<style>.*?</style>|:material/\w+:|#[0-9a-f]{6}", " ", text)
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
        titles = [page.title for page in app.session_state.pages.values()]
        for text in [*texts_of(app.main), *texts_of(app.sidebar), *titles, *files]:
            self.english |= dict.fromkeys(latin_words(text) - UNIVERSAL, text[:200])

    def walk(self, pages=TABS, **address):
        """In English first, so that a cache which forgets the language gives itself away."""
        for page in pages:
            for tab in TABS[page]:
                self.visit.app.session_state.session.language = "en"
                self.visit.go(page, **{"data": self.visit.study.view.data, "tab": tab, "trees": "10", **address})
                self.translate()

    def translate(self):
        self.visit.app.session_state.session.language = MADE_UP
        self.offered.clear()
        self.visit.run()
        self.look()


@pytest.fixture
def reader(tmp_path, monkeypatch):
    install(tmp_path, monkeypatch)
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
    assert {"Dataset", "wins", "Fit", "Impurity", "rows", "Lessons"} <= set(reader.english)


def test_every_page_with_classes(reader):
    reader.walk(data="watermelon_gaps", labels="zh", algorithm="c45", test="25", method="pessimistic", lesson="gaps")
    assert reader.english == {}


def test_every_page_with_numbers_from_an_upload(reader):
    reader.visit.upload(houses(), "房价")
    reader.walk(test="25", detail="1")
    assert reader.english == {}


def test_menus_other_methods_and_the_visitors_own_work(reader):
    visit, book = reader.visit, {"data": "watermelon3", "labels": "zh"}
    for method in filter(None, PRUNINGS):
        reader.walk(["prune"], **book, algorithm="j48", tab="pruning", method=method, step="1", test="25")
    reader.walk(["criteria", "compare"], **book, algorithm="cart", mix="1,2,3", against="misclassification,rpart:2")
    for step in range(8):
        visit.go("practice", **book, step=str(step)).app.toggle[0].set_value(True)
        reader.translate()
    visit.app.session_state.session.language = "en"
    visit.go("build", **book).click("Make this split")
    visit.click("Use on other pages")
    reader.translate()
    for page, menu in [("tree", "more"), ("tree", "tree.downloads"), ("tree", "menu.0"), ("forest", "more")]:
        visit.go(page).app.session_state[menu] = True
        reader.translate()
    visit.app.sidebar.file_uploader[0].set_value(("空", "甲,乙\n".encode(), "text/csv"))
    reader.translate()
    assert visit.app.error and reader.english == {}
