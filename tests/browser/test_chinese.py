"""A change of language reaches Streamlit's own words, and keeps what is half done."""

import re

from browsing import go_back, press, says, visit
from playwright.sync_api import expect


def test_streamlits_words_follow_the_language_there_and_back(page):
    visit(page, "/?data=watermelon")
    press(page, "中文")
    says(page, "最优划分属性是“纹理”")
    expect(page).to_have_url(re.compile("lang=zh"))
    expect(page.get_by_test_id("stFileUploaderDropzone")).to_contain_text("上传每个文件不超过 200MB")
    go_back(page)
    says(page, "Texture wins")
    expect(page.get_by_test_id("stFileUploaderDropzone")).to_contain_text("Upload200MB per file")
    expect(page.locator("html")).to_have_attribute("lang", "en")


def test_a_half_typed_answer_outlasts_a_change_of_language(page):
    visit(page, "/practice?data=loan&lang=zh")
    page.get_by_label("你的答案").fill("0.97")
    press(page, "English")
    expect(page.get_by_label("Your answer")).to_have_value("0.97")
