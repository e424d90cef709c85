"""These texts are the fixed parts of a generated Python module, which must run without importing treeviz."""

from treeviz.data.feature import NUMERAL
from treeviz.files.text import PADDING
from treeviz.numerics import TOLERANCE

IMPORTS = "import datetime\nimport re\nimport unicodedata\n"

TEXT = f'''
def _text(value):
    """Give a value as trimmed text, which is empty if the value is missing."""
    if not isinstance(value, str) and str(value) in ("None", "nan", "NaT", "<NA>"):
        return ""
    text = unicodedata.normalize("NFC", str(value).strip({PADDING!r}))
    return text.removesuffix(".0") if isinstance(value, float) else text
'''

# Each of these makes the function that reads one column. That function returns None for a missing value.
READERS = {
    "_verbatim": """
def _verbatim(labels):
    def read(value):
        if isinstance(value, str) or str(value) in labels:
            return str(value)
        return _text(value) or None

    return read
""",
    "_categories": f"""
def _loosely(text):
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    text = text.removesuffix(".").removesuffix("。") or text
    text = {{"true": "1", "false": "0"}}.get(text, text)
    return float(text) if re.fullmatch({NUMERAL!r}, text) else text


def _categories(labels, gaps, spellings=(), is_exact=False):
    known = dict(spellings) | {{label: label for label in labels}}
    loose = {{}} if is_exact else {{_loosely(label): label for label in labels}}

    def read(value):
        text = str(value) if isinstance(value, str) and value in known else _text(value)
        if text in known:
            return known[text]
        return None if not text or text in gaps else loose.get(_loosely(text), text)

    return read
""",
    "_numbers": r"""
def _from_text(text, decimal, units):
    text = re.sub(r"^\((.*)\)$", r"-\1", unicodedata.normalize("NFKC", text).replace("−", "-"))
    parts = re.fullmatch(r"([-+]?) ?([^\d.,+-]*?) ?([-+]?[\d.,' ]*\d\.?(?:[eE][-+]?\d+)?) ?(\D*)", text)
    for mark in sorted(".,", key=lambda mark: mark != decimal) if parts and parts[2] + parts[4] in units else ():
        whole, _, fraction = (parts[1] + parts[3]).partition(mark)
        is_whole = re.fullmatch(r"[-+]?(\d*|[1-9]\d{0,2}(\D\d{2,3})*\D\d{3})([eE].*)?", whole)
        if is_whole and not re.search("[.,' ]", fraction):
            number = float(re.sub("[.,' ]", "", whole) + ("." + fraction if fraction else ""))
            factor = units[parts[2] + parts[4]]
            return number if factor == 1 else float(f"{number * factor:.15g}")
    return None


def _numbers(gaps, decimal=".", units=(), open_ends=(), drops_text=False, edges=()):
    units, open_ends = {"": 1} | dict(units), dict(open_ends)

    def read(value):
        text = _text(value)
        if not text or text in gaps:
            return None
        if isinstance(value, str):
            number = open_ends[text] if text in open_ends else _from_text(text, decimal, units)
        else:
            number = value.total_seconds() if isinstance(value, datetime.timedelta) else float(value)
        if number is None and not drops_text:
            raise ValueError(f"{value!r} is not a number in the training table's unit")
        if number is None or number in gaps:
            return None
        return str(sum(number > edge for edge in edges)) if edges else number

    return read
""",
    "_dates": """
def _dates(gaps, zone=None, drops_text=False):
    def read(value):
        text = _text(value)
        if not text or text in gaps or (drops_text and not re.search("[0-9]", text)):
            return None
        moment = datetime.datetime.fromisoformat(text + "-01" if re.fullmatch("[0-9]{4}-[0-9]{2}", text) else text)
        if moment.tzinfo and zone is not None:
            moment = moment.astimezone(datetime.timezone(datetime.timedelta(minutes=zone)))
        return moment.replace(tzinfo=datetime.timezone.utc).timestamp()

    return read
""",
    "_times": r"""
def _times(gaps, in_minutes=False, drops_text=False):
    def read(value):
        text = _text(value)
        if not text or text in gaps or (drops_text and not re.search("[0-9]", text)):
            return None
        if isinstance(value, (datetime.timedelta, int, float)):
            return value.total_seconds() if isinstance(value, datetime.timedelta) else value
        if re.fullmatch(r"(\d+ ?[dhms][a-z]* ?)+", text):
            sizes = {"d": 86400, "h": 3600, "m": 60, "s": 1}
            return sum(int(count) * sizes[unit] for count, unit in re.findall(r"(\d+) ?(\w)", text))
        clock = re.fullmatch(r"([上下]午)? ?(\d+(?::\d\d){0,2}(?:\.\d+)?) ?(?:([ap])\.?m\.?)?", text.lower())
        if not clock or not (":" in text or clock[3]):
            raise ValueError(f"{value!r} is not a time such as 14:30")
        parts, half = [float(part) for part in clock[2].split(":")], clock[1] or clock[3]
        if half:
            parts[0] = parts[0] % 12 + 12 * (half in ("下午", "p"))
        sizes = (60, 1) if in_minutes and len(parts) == 2 and not half else (3600, 60, 1)
        return sum(part * size for part, size in zip(parts, sizes))

    return read
""",
}

# A module has one of these two, for what becomes of a row with a missing value.
DIVIDE_ROWS = '''
def _branches(node, row):
    """Give the children that a row goes to, each with the share of the row that goes there."""
    children, value = node["children"], COLUMNS[node["column"]](row[node["column"]])
    if value is None and "missing" not in node:
        whole = sum(NODES[child]["weight"] for child in children)
        return [(child, NODES[child]["weight"] / whole) for child in children if NODES[child]["weight"]]
    child = _child(node, value)
    return [] if child is None else [(child, 1)]
'''

FOLLOW_SURROGATES = '''
def _branches(node, row):
    """Give the child that the whole row goes to, if there is one. A surrogate's column may be left out."""
    child = _child(node, COLUMNS[node["column"]](row[node["column"]]))
    for surrogate in node["surrogates"]:
        if child is None:
            child = _child(surrogate, COLUMNS[surrogate["column"]](row.get(surrogate["column"])))
    child = node["larger"] if child is None else child
    return [] if child is None else [(child, 1)]
'''

CHILD = '''
def _child(split, value):
    """Give the child that a value leads to, or None."""
    if value is None:
        return split.get("missing")
    if "up_to" in split:
        return split["children"][sum(value > bound for bound in split["up_to"])]
{in_order}    return split["categories"].get(value, split.get("otherwise"))
'''

IN_ORDER = """\
    if "through" in split:  # the categories up to this one take the first branch
        places = ORDERS[split["column"]]
        return split["children"][places[value] > places[split["through"]]] if value in places else None
"""

WALK = '''
def _answer(row):
    """Average the answers of the nodes in which the row ends."""
    total, pending = [0] * len(NODES[0]["answer"]), [(0, 1)]
    while pending:
        index, part = pending.pop()
        node = NODES[index]
        branches = _branches(node, row) if "column" in node else []
        pending += [(child, part * share) for child, share in branches]
        if not branches:
            total = [so_far + part * each for so_far, each in zip(total, node["answer"])]
    return total
'''

PREDICT_CLASS = f'''
def predict(row):
    """Give the first of the likeliest classes."""
    shares = _answer(row)
    return next(label for label, share in zip(CLASSES, shares) if share >= max(shares) * (1 - {TOLERANCE}))
'''

PREDICT_CHEAPEST = f'''
def predict(row):
    """Give the first of the classes whose expected cost is least. COSTS has a row for each actual class."""
    shares = _answer(row)
    costs = [sum(share * cost for share, cost in zip(shares, column)) for column in zip(*COSTS)]
    return next(label for label, cost in zip(CLASSES, costs) if cost <= min(costs) * (1 + {TOLERANCE}))
'''

PREDICT_NUMBER = """
def predict(row):
    return _answer(row)[0]
"""
