"""What many tests share."""

import ast
import io
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from openpyxl import Workbook

import treeviz
from treeviz.explain.report import NodeReport

ROOT = Path(__file__).parent.parent
ODD_TEXTS = ["<b>x</b>", 'a"b\\N', "R&D {a|b}", "&amp;", "有工作", "it's; --", "$x_1$ %", "![i](http://x)", "'''\\"]


def read(content, **options):
    return treeviz.load(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def workbook(sheets, merged=(), formats=None, **far_cells):
    """An xlsx with these rows on each sheet. The other arguments are for its last sheet."""
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    for column, style in (formats or {}).items():
        for cell in sheet[column]:
            cell.number_format = style
    for place, value in far_cells.items():
        sheet[place] = value
    book.save(file)
    return file.getvalue()


def nodes(tree):
    return tree.to_dict()["nodes"]


def outline(tree):
    """A tree on one line: feature(answer:subtree ...) or feature<=cut(low high)."""
    found = nodes(tree)

    def write(node):
        below = [write(found[child]) for child in node["children"]]
        if not below:
            return str(node["prediction"])
        if "threshold" in node:
            return f"{node['feature']}<={node['threshold']:.6g}({' '.join(below)})"
        answers = ("|".join(map(str, group)) for group in node["categories"])
        return f"{node['feature']}({' '.join(f'{a}:{b}' for a, b in zip(answers, below, strict=True))})"

    return write(found[0])


def report(tree, node=0):
    return NodeReport(tree._training, tree._tree, node)


def drawn_text(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return "".join("".join(text.itertext()) for text in texts).replace("\xa0", " ")


def mixed_frame(seed, rows=40, gaps=0.0, classes=3):
    """Two numbers and two categories with many ties. With no classes, the target is a number."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": random.integers(0, 6, rows) / 2,
            "b": random.choice(list("pqrs"), rows),
            "c": random.normal(size=rows).round(1),
            "d": random.choice(list("uv"), rows),
        }
    )
    signal = frame["a"] + (frame["b"] < "r") * 2 + random.normal(size=rows)
    frame = frame.mask((random.random(frame.shape) < gaps) & (frame.index > 0)[:, None])
    return frame.assign(y=(signal.round().astype(int) % classes).map("k{}".format) if classes else signal.round(2))


def mixed_data(seed, rows=40, gaps=0.0, classes=3):
    task = "classification" if classes else "regression"
    return treeviz.load(mixed_frame(seed, rows, gaps, classes), "y", task, ignore=[])


ODD_TABLES = {
    "mixed": mixed_frame(0, 70, gaps=0.1)
    .assign(day=pd.date_range("2024-01-01", periods=70))
    .rename(columns={"a": ":red[a]"}),
    "tiny": pd.DataFrame({"a": [1.5, 2.5], "y": ["p", "q"]}),
    "one class": pd.DataFrame({"a": list("uvuvuvuv"), "b": 1, "y": "p"}),
    "constant": pd.DataFrame({"a": "u", "y": [0.5 * k for k in range(12)]}),
}

PLANS = {"week": 60, "month": 40, "quarter": 30, "year": 2}  # of 100 customers, those who left
COUNTED_PLANS = (
    "plan,left,Freq\n" + "".join(f"{plan},no,{200 - 2 * left}\n{plan},yes,{2 * left}\n" for plan, left in PLANS.items())
).encode()


def as_file(frame):
    return frame.to_csv(index=False).encode()


def imports_of(path):
    """Yield the dotted name of everything that a file imports."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import, which these tests cannot follow"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def customers():
    """Return 800 customers with an ID. New ones without a long contract tend to leave."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "OrderNumber": np.sort(random.choice(5_000, 800, replace=False)),
            "contract": random.choice(["month to month", "one year", "two years"], 800),
            "months with us": random.integers(1, 72, 800),
            "income": random.choice(90_000, 800, replace=False),
        }
    )
    is_likely = (frame["contract"] == "month to month") & (frame["months with us"] < 30)
    return frame.assign(left=np.where(is_likely ^ (random.random(800) < 0.15), "yes", "no"))
