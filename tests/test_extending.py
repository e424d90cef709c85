"""The examples in docs/architecture.md add a setting and a tab. They are applied to a copy of the code, and tried."""

import os
import re
import shutil
import subprocess
import sys

from helpers import ROOT

TRIAL = """
import treeviz
from driver import TABS, Visit, act, printed
from treeviz.ui.pages.registry import MENU
from treeviz.workspace.lectures import lecturing

visit = Visit("/?data=iris&algorithm=cart&step=1")
visit.app.session_state["more"] = True
leaves = visit.run().study.tree.leaves
visit.set("number_input", "Min share in a leaf", 0.2)
expected = treeviz.grow(treeviz.load("iris"), "cart", max_depth=5, min_weight_fraction_leaf=0.2)
assert treeviz.Tree(visit.study.tree).to_rules() == expected.to_rules() and visit.study.tree.leaves < leaves
assert visit.link == "/?data=iris&min_share=0.2&algorithm=cart"
assert "Min share in a leaf = 0.2" in Visit(visit.link).text
assert visit.click("Undo").study.tree.leaves == leaves
assert Visit("/?min_share=0.6").study.view.min_share is None

assert "rules" in TABS["evaluate"]
visit = Visit("/evaluate?data=loan&tab=rules")
assert "Rules" in [tab.label for tab in visit.app.tabs] and "Each leaf is one rule." in visit.text
act(visit, lecturing.add_slide("Three rules", MENU.screen))
assert visit.lecture.slides[0].link == "/evaluate?data=loan&tab=rules"
assert "Owns a house" in printed(visit.study, visit.lecture)
"""


def apply(diff, folder):
    """Apply a diff whose lines of context are each found once in their file. Return the files that it changed."""
    changed = []
    for name, body in re.findall(r"^--- (.*)\n((?:[ +].*\n|-(?!--).*\n)*)", diff, re.MULTILINE):
        path = folder / name
        lines = path.read_text("utf-8").splitlines() if path.exists() else []
        changed += [name] if lines else []
        place = 0
        for line in body.splitlines():
            sign, text = line[0], line[1:]
            if sign != "+":
                assert lines.count(text) == 1, text
                place = lines.index(text)
                del lines[place]
            if sign != "-":
                lines.insert(place, text)
                place += 1
        path.write_text("\n".join(lines) + "\n", "utf-8")
    return changed


def test_a_setting_and_a_tab_are_each_added_in_one_place(tmp_path):
    for name in ("treeviz", "pages", "tests", ".streamlit"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "app.py", tmp_path)
    diffs = re.findall(r"```diff\n(.*?)```", (ROOT / "docs" / "architecture.md").read_text("utf-8"), re.DOTALL)
    changed = [apply(diff, tmp_path) for diff in diffs]
    assert changed == [["treeviz/workspace/state/view.py"], ["treeviz/ui/pages/registry.py"]]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(tmp_path / "tests")])}
    trial = subprocess.run([sys.executable, "-c", TRIAL], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert trial.returncode == 0, trial.stderr
