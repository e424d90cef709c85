import io
import re
import sys

import pytest
from browsing import answered, button, cell, edit, go_back, open_tab, press, says, select, switch, upload, visit, window
from helpers import ROOT
from languages import without_chinese_fonts
from PIL import Image
from playwright.sync_api import expect
from server import serving

TABLE = "".join(f"{k % 7},{k % 3},{'是否'[k % 7 > 2]}\n" for k in range(20)).encode()


def test_two_visitors_each_keep_their_language(new_visitor):
    first, second = new_visitor(), new_visitor()
    visit(first, "/?data=watermelon")
    press(first, "中文")
    visit(second, "/?data=watermelon")
    says(first, "最优划分属性是“纹理”")
    expect(second.locator("#n0")).to_contain_text("17 rows")
    expect(second.get_by_test_id("stApp")).not_to_contain_text("样本")
    expect(first).to_have_url(re.compile("lang=zh"))
    expect(first.get_by_test_id("stFileUploaderDropzone")).to_contain_text("上传每个文件不超过 200MB")
    first.get_by_role("combobox", name="数据集").fill("xyz")
    expect(first.get_by_role("option")).to_have_text("没有匹配项")
    first.keyboard.press("Escape")
    go_back(first)
    says(first, "Texture wins")
    expect(first.get_by_test_id("stFileUploaderDropzone")).to_contain_text("Upload200MB per file")
    expect(first.locator("html")).to_have_attribute("lang", "en")


def test_switching_keeps_the_table_the_edits_and_what_is_half_done(page):
    visit(page, "/data")
    upload(page, TABLE)
    open_tab(page, "Edit")
    edit(page, 2, 1, "6")
    switch(page, "More settings")
    press(page, "中文")
    expect(page.get_by_label("随机种子", exact=True)).to_be_visible()
    expect(cell(page, 2, 1)).to_have_text("6")
    expect(page.locator("#n0")).to_contain_text("第 1 列？")
    visit(page, "/practice?data=loan")  # the browser's tabs share the last choice
    page.get_by_label("你的答案").fill("0.97")
    press(page, "English")
    expect(page.get_by_label("Your answer")).to_have_value("0.97")
    visit(page, "/build?data=loan")
    select(page, "Split on", "Split on Has a job")
    says(page, "scores 0.324 bits")
    press(page, "中文")
    expect(page.get_by_role("combobox", name="划分特征")).to_have_value("按“有工作”划分")
    press(page, "就这样划分")
    expect(page.locator("#n0")).to_contain_text("有工作？")


@pytest.mark.skipif(sys.platform != "linux", reason="It needs fontconfig.")
def test_a_chinese_browser_gets_chinese_and_paints_the_png_that_the_server_cannot(browser, tmp_path):
    """This server is started in the other way, by running app.py."""
    with serving(tmp_path, program=[sys.executable, ROOT / "app.py"], **without_chinese_fonts(tmp_path)) as (base, _):
        page = window(browser, base, "zh-CN")
        visit(page, "/")
        says(page, "最优划分特征是“有自己的房子”")
        press(page, "下载")
        with page.expect_download() as started:
            button(page, "PNG").click()
        picture = Image.open(io.BytesIO(started.value.path().read_bytes())).convert("RGB")
        assert started.value.suggested_filename == "tree.png" and min(picture.size) > 500
        assert (0xE6, 0x9F, 0x00) in {colour for _, colour in picture.getcolors(1 << 24)}  # the first class's
        open_tab(page, "更多")
        expect(button(page, "PDF")).to_be_disabled()
        expect(page.get_by_text("fonts-noto-cjk")).to_be_visible()
        with answered(page):
            page.keyboard.press("Escape")
        press(page, "English")
        visit(page, "/data" + page.evaluate("location.search"))
        says(page, "15 rows and 4 features")
        page.context.close()
