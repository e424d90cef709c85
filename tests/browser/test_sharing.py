"""A teacher and a class go from an upload to the marks, across a restart, and vote on a split."""

import csv
import io
from urllib.parse import parse_qsl, urlsplit

from browsing import PHONE, button, click, download, fill, open_tab, press, says, switch, upload, visit, watch, window
from legibility import cut_off, faint
from playwright.sync_api import expect
from server import free_port, serving
from sharing import CLASS


def query_of(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def phone_of(browser, base, locale):
    return watch(browser.new_context(viewport=PHONE, has_touch=True, base_url=base, locale=locale).new_page())


def test_a_teacher_and_three_students_go_from_an_upload_to_the_marks_across_a_restart(browser, tmp_path):
    same = {"port": free_port(), "TREEVIZ_DATA_DIR": str(tmp_path / "data")}
    with serving(tmp_path, **same) as (base, server):
        teacher, ann, ming = window(browser, base), phone_of(browser, base, "en-US"), phone_of(browser, base, "zh-CN")
        visit(teacher, "/practice")
        upload(teacher, CLASS, "class.csv")
        press(teacher, "Teach")
        press(teacher, "Share")
        expect(teacher.get_by_test_id("stPopoverBody")).to_contain_text("It leaves out Pupil.")
        press(teacher, "Make the link")
        link, code = teacher.get_by_text("/join?code=").inner_text(), teacher.locator(".code").inner_text()
        open_tab(teacher, "Marks")

        visit(ann, link)
        fill(ann, "Your name", "=Ann <b>")
        fill(ann, "Your answer", "0.673")
        says(ann, "natural logarithms")
        assert (faint(ann), cut_off(ann)) == ([], [])
        visit(ming, "/join")
        fill(ming, "课堂码", code.lower())
        fill(ming, "你的姓名", "李明")
        fill(ming, "你的答案", "0.971")
        expect(teacher.locator(".tv-gradebook td[title]")).to_have_text(["✗", "✓"])
        expect(teacher.locator(".tv-gradebook tbody th")).to_have_text(["=Ann <b>", "李明"])
        says(teacher, "1 student was told: “That is what natural logarithms give")
        assert faint(teacher) == []
        server.kill()

    with serving(tmp_path, **same):
        visit(ann, "/")
        press(ann, "Continue with class.csv")
        expect(ann.get_by_label("Your answer")).to_have_value("0.673")
        fill(ann, "Your answer", "0.97")
        visit(ming)
        says(ming, "已答对 1 题")
        switch(ming, "6")
        switch(ming, "House")
        press(ming, "李明")
        press(ming, "换一名学生使用这个浏览器")
        fill(ming, "你的姓名", "Omar")
        fill(ming, "你的答案", "0.5")
        says(teacher, "3 students have joined, with 3 of 4 answers right.")  # without a reload
        rows = csv.DictReader(io.StringIO(download(teacher, "Download the marks").decode("utf-8-sig")))
        assert [[row[name] for name in ("Student", "Right", "Out of", "Q1", "Q1 tries", "Q6")] for row in rows] == [
            ["'=Ann <b>", "1", "7", "1", "2", ""],
            ["Omar", "0", "7", "0", "1", ""],
            ["李明", "2", "7", "1", "1", "1"],
        ]
        for page in (teacher, ann, ming):
            expect(page.get_by_test_id("stException")).to_have_count(0)
            page.context.close()


def test_votes_grow_on_the_projector_and_the_phone_follows_the_teacher(page, phone):
    visit(page, "/?room=ask&present=1")
    press(page, "Take votes")
    visit(phone, f"/join?code={query_of(page)['votes']}")
    click(phone, button(phone, "Has a job"))
    expect(page.locator(".votes li b")).to_have_text(["0", "1", "0", "0"])
    click(phone, button(phone, "Owns a house"))
    expect(page.locator(".votes li b")).to_have_text(["0", "0", "1", "0"])
    expect(page.locator(".votes .is-winner")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".votes .is-winner span")).to_have_text("✓ Owns a house")
    for part in (".votes", ".canvas"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    says(phone, "Your vote was right.")
    page.keyboard.press("ArrowRight")
    says(phone, "Where Owns a house is no")
    press(page, "End the voting")
    says(phone, "Your teacher has closed this link.")
