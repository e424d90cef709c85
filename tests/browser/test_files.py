"""Files that need the visitor's help, and code to take away."""

import io

import pandas as pd
from browsing import (
    button,
    choose,
    download,
    fill,
    navigate,
    open_tab,
    press,
    revisit,
    says,
    switch,
    upload,
    visit,
)
from playwright.sync_api import expect

GBK = ("身高,体重,分组\n" + "".join(f"{150 + k % 40},{45 + k % 31},{int(k % 40 > 20)}\n" for k in range(400))).encode(
    "gbk"
)
SENSOR = b"co,site,alarm\n" + b"1,a,no\n" * 3 + b"9,a,yes\n" * 5 + b"-200,a,yes\n"


def test_a_doubtful_encoding_is_chosen_from_previews_and_the_choice_stays(page):
    visit(page, "/")
    upload(page, GBK)
    navigate(page, "Data")
    says(page, "The encoding of table.csv is uncertain")
    press(page, "身高")
    revisit(page)
    says(page, "to predict 分组")
    expect(page.get_by_test_id("stMain")).not_to_contain_text("uncertain")
    press(page, "Undo")
    says(page, "Which of these reads right?")


def test_a_file_that_is_not_in_the_languages_encoding_offers_the_others(page):
    visit(page, "/?lang=zh")
    upload(page, "ville;âge;réponse\nOrléans;12;été\nNîmes;3;hiver\n".encode("cp1252"))
    press(page, "西欧文字：âge")
    says(page, "réponse")


def test_rows_to_predict_keep_their_markers_their_places_and_their_options(page):
    visit(page, "/data")
    upload(page, SENSOR)
    switch(page, "File options")
    fill(page, "Missing-value markers", "-200")
    navigate(page, "Predict")
    fill(page, "co", "-200")
    says(page, "co is missing, so it divides")
    open_tab(page, "A whole table")
    upload(page, b"co;site\n1,500;a\n\n-200;a\n", within="stMain")
    press(page, "File options")
    choose(page, "Decimal mark", "Point")
    revisit(page)
    predicted = pd.read_csv(io.BytesIO(download(page, "Download as CSV")))
    assert predicted["Predicted alarm"].fillna("").tolist() == ["yes", "", "yes"]


def test_the_code_is_copied(page):
    page.context.grant_permissions(["clipboard-read"])
    visit(page, "/?data=iris")
    press(page, "Download")
    open_tab(page, "More")
    button(page, "Copy the code").click()
    expect(button(page, "Copied")).to_be_visible()
    assert "treeviz.load('iris'" in page.evaluate("navigator.clipboard.readText()")


def test_a_name_that_is_left_for_another_column_is_kept_and_reaches_the_tree(page):
    visit(page, "/data?tab=columns")
    page.get_by_label("Name for yes", exact=True).fill("Granted")
    button(page, "Rename or change Age").click()
    page.locator("input[aria-label='Column name'][value=Age]").wait_for()  # The old box may stay for a moment.
    says(page, "Granted (yes)")
    navigate(page, "Tree")
    expect(page.locator("g.node", has_text="Granted").first).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_text("Granted")).to_have_count(0)
