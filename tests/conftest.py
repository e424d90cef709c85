"""These settings hold for all the tests."""

import gc
import os
import pickle
import tempfile

import pytest
from hypothesis import HealthCheck, settings

import treeviz

# The workers already use every core, and the idle threads of these libraries would spin. NumPy is not yet imported.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# No test may touch the store of whoever runs it.
DATA_FOLDER = tempfile.TemporaryDirectory(prefix="treeviz-tests-", ignore_cleanup_errors=True)
os.environ["TREEVIZ_DATA_DIR"] = DATA_FOLDER.name

QUICK_PAGES = {"test_pages.py", "test_detours.py"}  # the files of tests/ui that --quick keeps
SLOW_FILES = {"test_bulk.py", "test_fonts.py", "test_seeds.py"}  # the files elsewhere that it leaves out

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", 30)),  # `make seeds` tries more
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run one case of each test, few pages and no browser")


def pytest_ignore_collect(collection_path, config):
    folder, name = collection_path.parent.name, collection_path.name
    is_slow = folder == "browser" or name in SLOW_FILES or (folder == "ui" and name not in QUICK_PAGES)
    return True if is_slow and config.getoption("quick") else None  # None leaves the choice to pytest.


@pytest.hookimpl(tryfirst=True)  # before xdist reads the marks
def pytest_collection_modifyitems(config, items):
    for item in items:
        # One worker takes all of these, since a browser is several times slower until its scripts have warmed up.
        if item.path.parent.name == "browser":
            item.add_marker(pytest.mark.xdist_group("browser"))
    if config.getoption("quick"):
        first_cases = {}
        for item in items:
            first_cases.setdefault((item.path, item.originalname), item)
        items[:] = first_cases.values()


def pytest_collection_finish():
    """Spare the garbage collector from walking through the imported modules, and have it run less often."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


@pytest.fixture
def unpacking_here(monkeypatch):
    """Unpack files in this process, since starting a child takes up to a second. Calls and results are still pickled.

    Each unpacker runs in a real child in tests/files/test_limits.py.
    """

    def output_for(call):
        function, arguments = pickle.loads(call)
        try:
            return pickle.dumps(function(*arguments))
        except treeviz.TreevizError as refusal:
            return pickle.dumps(refusal)

    monkeypatch.setattr("treeviz.files.unpacking.bounds._output_for", output_for)
