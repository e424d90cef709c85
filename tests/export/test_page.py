"""These tests read the HTML file to send. The browser tests try what it does."""

import html
import json
import re

import pandas as pd
from helpers import mixed_data, mixed_frame

import treeviz


def test_it_holds_no_rows_and_no_ignored_column():
    frame = mixed_frame(0, 300).assign(email=[f"someone{k}@example.org" for k in range(300)], town="Unused")
    frame.loc[0, "c"] = -7.654321
    page = treeviz.grow(treeviz.load(frame, "y", ignore=["email"]), "cart", max_depth=2).to_html()
    assert [text for text in ("email", "someone", "Unused", "7.654321") if text in page] == []


def test_an_ordinary_tree_is_small_and_asks_for_nothing_outside():
    page = treeviz.grow(mixed_data(0, 2000), "cart", max_depth=5).to_html()
    assert len(page.encode()) < 300_000
    assert "default-src 'none'" in page and not re.search(r"\b(src|href)=|\./\w+\.(js|css)", page)


def test_a_users_names_are_escaped():
    page = treeviz.grow(treeviz.load(pd.DataFrame({"x": list("aabb"), "</title><b>R&D": list("ppqq")}))).to_html()
    assert "<b>R" not in page and "&lt;/title&gt;&lt;b&gt;R&amp;D" in re.search("<h1>(.*)</h1>", page)[1]


def test_a_notebook_shows_it_in_a_frame():
    page = treeviz.grow(treeviz.load("loan"), "id3").to_html()
    assert html.unescape(re.fullmatch(r'<iframe [^>]*srcdoc="([^"]*)"></iframe>', page._repr_html_())[1]) == page


def test_its_script_is_given_chinese_too():
    tree = treeviz.grow(treeviz.load(pd.DataFrame({"甲": list("一一二二"), "乙": list("是是否否")}), "乙"), "id3")
    data = json.loads(re.search(r'id="data">(.*?)</script>', tree.to_html(language="zh"))[1])
    shown = [data["nodes"], data["fields"], data["words"], data["leaves"] | {"tree": ""}, data["canvas"]["tools"]]
    assert re.findall(r'(?<!"type": )"[^"]*[a-z]{3}[^"]*"(?=[,\]}])', json.dumps(shown, ensure_ascii=False)) == []


def test_it_shows_the_tree_by_its_classes_unless_one_is_of_interest():
    tree = treeviz.grow(treeviz.load("iris"), max_depth=3)
    assert "0% setosa" not in tree.to_html().replace("100% setosa", "") and "Captured" not in tree.to_html()
    assert "97.9% versicolor" in tree.to_html(positive="versicolor")


def test_it_says_which_rows_lack_a_value_that_their_rule_asks_for():
    frame = pd.DataFrame({"x": [1, 1, 1, 2, None, None], "y": list("pppqqp")})
    data = json.loads(re.search(r'id="data">(.*?)</script>', treeviz.grow(treeviz.load(frame)).to_html())[1])
    remarks = {" and ".join(leaf["conditions"]): leaf["remark"] for leaf in data["leaves"]["leaves"]}
    assert remarks == {"x is 1": "2 rows here lack a value that the rule asks for.", "x is 2": ""}
