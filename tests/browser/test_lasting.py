"""Work outlasts a killed server and a closed browser, wherever the app is put, and stays its owner's."""

from pathlib import Path
from zipfile import ZipFile

from browsing import (
    PROJECTOR,
    answered,
    button,
    edit,
    navigate,
    open_tab,
    press,
    says,
    upload,
    visit,
    watch,
    window,
)
from playwright.sync_api import expect
from server import CHROMIUM, FRUGAL, QUIET, free_port, serving

SHOP = b"discount,size,sold\n12,5.1,no\n15,4.9,no\n30,6.3,yes\n45,5.8,yes\n9,6.1,no\n"


def opened(browser, profile, base):
    """Start a browser of its own, which keeps its cookies in a folder."""
    options = {"executable_path": CHROMIUM, "args": [*QUIET, *FRUGAL], "viewport": PROJECTOR, "base_url": base}
    return watch(browser.browser_type.launch_persistent_context(profile, reduced_motion="reduce", **options).new_page())


def test_an_upload_with_edits_a_tree_a_lecture_and_answers_outlast_a_kill_and_a_closed_browser(browser, tmp_path):
    same = {"port": free_port(), "TREEVIZ_DATA_DIR": str(tmp_path / "data")}
    with serving(tmp_path, **same) as (base, server):
        page = opened(browser, tmp_path / "profile", base)
        visit(page, "/practice")
        page.get_by_label("Your answer").fill("0.971")
        press(page, "Check")
        navigate(page, "Data")
        upload(page, SHOP, "shop.csv")
        open_tab(page, "Edit")
        edit(page, 2, 1, "20")
        navigate(page, "Tree")
        press(page, "Edit the tree")
        press(page, "Make it a leaf")
        press(page, "Make this split")
        press(page, "Teach")
        press(page, "Add this view")
        link, picture = page.url, page.locator("g.node").all_text_contents()
        server.kill()
        expect(page.get_by_role("dialog")).to_contain_text("treeviz is not answering")
        page.context.close()

    with serving(tmp_path, **same):
        page = opened(browser, tmp_path / "profile", base)
        visit(page, "/")
        others = page.locator(".st-key-welcome-others button p")
        expect(others).to_have_text(["My lecture", "Practice: Loan applications"])
        press(page, "Continue with shop.csv")
        expect(page).to_have_url(link)
        expect(page.locator("g.node")).to_have_text(picture)
        navigate(page, "Data")
        open_tab(page, "Edit")
        expect(page.locator(".grid .edited")).to_have_text(["20"])
        navigate(page, "Learn")
        expect(page.locator(".st-key-cards-own")).to_contain_text("My lecture")
        visit(page, "/practice")
        says(page, "You have 1 right")

        press(page, "Workspace")
        button(page, "Delete it for good").click()
        press(page, "Yes, delete everything")
        says(page, "You have 0 right")
        assert not any(b"shop.csv" in file.read_bytes() for file in (tmp_path / "data").iterdir())
        page.context.close()


def test_a_workspace_is_downloaded_by_its_owner_alone_and_opens_in_another_browser(page, new_visitor):
    visit(page, "/data?tab=edit")
    upload(page, SHOP, "shop.csv")
    edit(page, 2, 1, "20")
    other = new_visitor("loading")
    visit(other, "/")
    press(page, "Workspace")
    with page.expect_download() as started:
        button(page, "Download it all").click()
    file = started.value
    assert other.request.get(file.url).status == 404
    content = Path(file.path()).read_bytes()
    with answered(page):
        page.keyboard.press("Escape")
    press(other, "Workspace")
    upload(other, content, file.suggested_filename, within="stPopoverBody")
    expect(other.locator(".grid .edited")).to_have_text(["20"])


def test_a_broken_upload_is_told_in_our_words_and_can_be_tried_again(page):
    visit(page, "/")
    page.route("**/upload_file/**", lambda route: route.abort(), times=1)
    page.locator("input[type=file]").set_input_files({"name": "shop.csv", "mimeType": "text/csv", "buffer": SHOP})
    expect(page.get_by_role("alert")).to_have_text(
        "The file did not reach the server. Check your connection, and choose it again."
    )
    upload(page, SHOP, "shop.csv")
    says(page, "discount")


def uploads_and_comes_back(app, come):
    """`come` opens the first page anew, and `app` finds what is in it."""
    come()
    app.locator("input[type=file]").set_input_files({"name": "shop.csv", "mimeType": "text/csv", "buffer": SHOP})
    expect(app.locator("g.node").first).to_contain_text("discount")
    come()
    app.get_by_role("button", name="Continue with shop.csv").click()
    expect(app.locator("g.node").first).to_contain_text("discount")
    app.get_by_role("button", name="Workspace").click()
    expect(app.get_by_test_id("stPopoverBody")).to_contain_text("stays until you delete it")


def test_in_another_sites_frame_an_upload_arrives_stays_and_can_be_downloaded(browser, base):
    """To a browser, localhost and 127.0.0.1 are different sites."""
    page = window(browser, base.replace("127.0.0.1", "localhost"))
    frame = page.frame_locator("iframe")
    page.goto("/_stcore/health")
    uploads_and_comes_back(frame, lambda: page.set_content(f'<iframe src="{base}" width="1300" height="700"></iframe>'))
    assert [cookie["name"] for cookie in page.context.cookies() if cookie["domain"] != "localhost"] == ["treeviz_frame"]
    with page.expect_download() as started:
        frame.get_by_role("button", name="Download it all").locator("visible=true").click()
    assert ZipFile(started.value.path()).testzip() is None
    page.context.close()


def test_work_is_kept_without_any_cookie(browser, base):
    page = window(browser, base)
    page.route(f"{base}/", lambda route: route.continue_(headers={"accept": "*/*"}))  # This gets no cookie.
    uploads_and_comes_back(page, lambda: visit(page, "/"))
    assert page.context.cookies() == []
    page.context.close()
