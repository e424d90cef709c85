import ast
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers import ROOT, imports_of

import treeviz
from treeviz.cli import main

LAYERS = [
    "files",
    "data",
    "engine",
    "explain",
    "phrase",
    "teach",
    "draw",
    "export",
    "importing",
    "api",
    "estimators",
    "workspace",
    "notebook",
    "ui",
]
DOCS = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


def test_imports_run_one_way():
    wrong = []
    for path in (ROOT / "treeviz").rglob("*.py"):
        layer = path.relative_to(ROOT / "treeviz").parts[0].removesuffix(".py")
        above = (
            LAYERS[LAYERS.index(layer) + 1 :] if layer in LAYERS else ["ui"] if layer in ("cli", "__init__") else LAYERS
        )
        barred = [*(f"treeviz.{name}" for name in above), "sklearn.tree", "sklearn.ensemble"]
        barred += [] if layer in ("ui", "cli") else ["streamlit"]
        wrong += [(path.name, name) for name in imports_of(path) if name.startswith(tuple(barred))]
    assert wrong == []


def test_no_step_of_a_load_calls_a_later_one():
    steps = ["files/grid", "files/formats", "files/sections", "files/header", "files/asides", "files/totals"]
    steps += ["files/layout", "files/sources", "data/parsed", "data/quantities", "data/odd_cells"]
    steps += ["data/columns", "data/identifiers", "data/guesses", "data/vectorizing", "data/dataset"]
    for place, step in enumerate(steps):
        paths = [*(ROOT / "treeviz").glob(f"{step}.py"), *(ROOT / "treeviz").glob(f"{step}/*.py")]
        later = tuple(f"treeviz.{each.replace('/', '.')}" for each in steps[place + 1 :])
        assert paths and [name for path in paths for name in imports_of(path) if name.startswith(later)] == []


def test_every_button_has_a_callback():
    """A press that is only read where its button stands is lost if the run is cut short before."""
    paths = [*(ROOT / "treeviz" / "ui").rglob("*.py"), *(ROOT / "pages").glob("*.py")]
    calls = [node for path in paths for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
    buttons = [ast.unparse(call) for call in calls if ast.unparse(call.func) in ("st.button", "st.form_submit_button")]
    assert buttons and [button for button in buttons if "on_click=" not in button] == []


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, **options).stdout


def test_importing_is_light():
    code = """
import sys, treeviz
print('pandas' in sys.modules)
treeviz.grow(treeviz.load('loan')).to_svg()
print({'streamlit', 'sklearn', 'plotly'} & set(sys.modules))
"""
    assert python(code).split() == ["False", "set()"]


def test_the_wheel_holds_the_app_and_works_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
        wanted = ["py.typed", "site/app.py", "site/pages/tree.py", "site/.streamlit/config.toml", "assets/canvas.js"]
        wanted += ["locale/zh/LC_MESSAGES/treeviz.mo", "templates/document.html", "templates/print/page.css"]
        assert {f"treeviz/{name}" for name in wanted} <= set(wheel.namelist())
    code = "import treeviz, treeviz.ui.frame.shell; print(treeviz.__file__, treeviz.grow(treeviz.load('penguins')))"
    assert python(code, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}).startswith(str(tmp_path))


def test_objects_show_in_a_notebook():
    data = treeviz.load("loan")
    tree = treeviz.grow(data)
    assert tree._repr_svg_().startswith("<svg")
    assert all("<table>" in each._repr_html_() for each in (data, tree.explain()))


@pytest.mark.parametrize(
    "page", [page for page in DOCS if "```" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch, capsys):
    """A text block is the output of the example before it."""
    monkeypatch.chdir(tmp_path)
    treeviz.load("penguins").frame.to_csv("penguins.csv", index=False)
    names, printed = {}, ""
    for language, code in re.findall(r"```(\w*)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        if language == "python":
            exec(code, names)
        elif language == "sh":
            for line in re.findall(r"^treeviz ((?:grow|gains) .*)", code, re.MULTILINE):
                assert main(shlex.split(line, comments=True)) == 0
        elif language == "text":
            assert code.strip() in printed
        printed = capsys.readouterr().out


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links_of(page):
    """Each relative link or picture, as the file that it leads to and the anchor in that file."""
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


def anchors_of(page):
    """The anchors that GitHub gives the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    links = links_of(page)
    assert [path.name for path, _ in links if not path.exists()] == []
    assert [f"{path.name}#{anchor}" for path, anchor in links if anchor and anchor not in anchors_of(path)] == []


@pytest.mark.parametrize("guide", ["student", "teacher", "analyst", "python"])
def test_a_guide_and_its_chinese_twin_link_to_each_other_and_show_the_same_steps(guide):
    english, chinese = (ROOT / "docs" / "guides" / f"{guide}{ending}" for ending in (".md", ".zh.md"))
    assert (chinese, "") in links_of(english) and (english, "") in links_of(chinese)

    def pictures_and_code(page):
        text = page.read_text("utf-8")
        code = [re.sub(" *#.*", "", block) for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL)]
        return re.findall(r"images/(\w+)", text), code

    assert pictures_and_code(chinese) == pictures_and_code(english)


def test_every_page_and_picture_of_the_docs_is_linked():
    linked = {path for page in DOCS for path, _ in links_of(page)}
    assert [path.name for path in [*DOCS, *(ROOT / "docs" / "images").iterdir()] if path not in linked] == []


@pytest.mark.skipif(not shutil.which("make"), reason="It needs make.")
def test_make_run_names_the_python_that_it_needs_and_leaves_no_venv(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 18)")
    command, environment = ["make", "run", f"PYTHON={sys.executable}"], os.environ | {"PYTHONPATH": str(tmp_path)}
    made = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert made.returncode and "needs Python 3.11 or later" in made.stdout and not (tmp_path / ".venv").exists()
