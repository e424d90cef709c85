"""The page to send is one file, in which any valid import works."""

import shutil

from playwright.sync_api import expect

import treeviz
from treeviz.assets import FOLDER
from treeviz.export import page as exported

FILES = {
    "page.js": """
        import {
          name as first,
          describe,
        } from "./first.js";
        import second, * as everything from './parts/second.js'
        const name = "</script> 100% #树";
        import("./late.js").then((late) => {
          document.querySelector("h1").textContent = [name, first, second, everything.describe(), late.name].join();
        });
        export { describe };
    """,
    "first.js": """
        import { name as other } from "./parts/second.js";
        export const name = "first";
        export const describe = () => `after ${other}`;
    """,
    "parts/second.js": """
        export { describe } from "../first.js";
        export const name = "second";
        export default name;
    """,
    "late.js": 'export const name = "./none.js";',
    "page.css": '@import url("./parts/colour.css") screen;',
    "parts/colour.css": "@import './size.css'; h1 { color: #010203; }",
    "parts/size.css": "h1 { font-size: 33px; }",
}


def test_any_valid_import_works_offline(browser, tmp_path, monkeypatch):
    assets = shutil.copytree(FOLDER, tmp_path / "assets")
    (assets / "parts").mkdir()
    for name, text in FILES.items():
        (assets / name).write_text(text, "utf-8")
    monkeypatch.setattr(exported, "FOLDER", assets)
    treeviz.grow(treeviz.load("loan"), "id3").export(tmp_path / "tree.html")
    shutil.rmtree(assets)
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "tree.html").as_uri())
        heading = page.locator("h1")
        expect(heading).to_have_text("</script> 100% #树,first,second,after second,./none.js")
        expect(heading).to_have_css("color", "rgb(1, 2, 3)")
        expect(heading).to_have_css("font-size", "33px")
