from browsing import (
    all_at_once,
    answered,
    button,
    choose,
    click,
    go_back,
    navigate,
    open_tab,
    press,
    revisit,
    says,
    switch,
    upload,
    visit,
)
from helpers import as_file
from playwright.sync_api import expect

import treeviz


def at_round(page, number):
    """The plots, the slider and the calculation all are."""
    expect(page.locator("figcaption").first).to_contain_text(f"Round {number}:")
    expect(page.locator(".reel output")).to_contain_text(f"Round {number} of")
    expect(page.locator(".tv-lead")).to_contain_text(f"Round {number} of")


def test_example_8_1_is_played_and_its_round_outlasts_detours(page):
    page.emulate_media(reduced_motion="no-preference")
    visit(page, "/forest?data=adaboost")
    at_round(page, 1)
    button(page, "Play").click()
    at_round(page, 3)
    says(page, "0.4236 G₁(x) + 0.6496 G₂(x) + 0.752 G₃(x)")
    expect(page.locator(".ringed")).to_have_count(1)  # the stump has mistakes, and the vote none
    press(page, "Back")
    navigate(page, "Tree")
    go_back(page)
    at_round(page, 2)
    revisit(page)
    at_round(page, 2)
    expect(page.locator(".dots text")).to_have_text(["0.071"] * 6 + ["0.167"] * 3 + ["0.071"])


def test_the_plots_turn_before_the_server_answers(page):
    visit(page, "/forest?data=residuals")

    def to_the_end():
        page.get_by_role("slider", name="Round by round").press("End")
        expect(page.locator("figcaption").first).to_contain_text("Round 6:")

    all_at_once(page, to_the_end)
    at_round(page, 6)


def test_a_dot_leads_to_its_sum_and_a_term_to_its_tree(page):
    visit(page, "/forest?data=residuals&step=2")
    at_round(page, 2)
    label = page.locator(".plane").first.evaluate(
        "plot => plot.querySelectorAll('.dots text')[5].getBoundingClientRect()"
    )
    with answered(page):
        page.mouse.click(label["x"] + label["width"] / 2, label["y"] + label["height"] + 12)
    says(page, "The residual of row 6")
    open_tab(page, "One row")
    says(page, "For row 6, 6 trees together predict y = 6.82")
    click(page, page.locator(".terms button").nth(3))
    says(page, "In the tree of round 4")
    says(page, "Where x > 4.5")
    click(page, page.locator("#n0"))
    expect(page.get_by_text("Where x > 4.5")).to_have_count(0)


def test_each_method_on_an_upload(page):
    visit(page, "/forest?tab=regions&trees=10&rounds=6")
    upload(page, as_file(treeviz.load("penguins").frame[::4]))
    expect(page.locator("figcaption")).to_contain_text(["One tree", "Tree 10, and the rows", "A forest of 10"])
    page.locator(".hollow").first.wait_for(state="attached")
    switch(page, "Gradient boosting")
    press(page, "Forward")
    choose(page, "Class", "The trees for Gentoo")
    expect(page.locator("figcaption").first).to_contain_text("Round 2: the residuals for Gentoo")
    with answered(page):
        page.get_by_label("X axis").select_option(label="island")
    expect(page.locator("figure").last).to_contain_text("Torgersen")
    switch(page, "AdaBoost")
    at_round(page, 1)
    open_tab(page, "Error by round")
    says(page, "The cross-validated error rate is lowest")


def test_a_presentation_goes_line_by_line_and_then_round_by_round(page):
    visit(page, "/?lesson=boosting&slide=2&present=1")
    lines = page.locator(".st-key-lines .tv-document > *")
    expect(lines.locator("visible=true")).to_have_count(1)
    for _ in range(lines.count()):
        page.keyboard.press("ArrowRight")
    at_round(page, 2)
