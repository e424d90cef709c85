"""The engine leaves the garbage collector and the allocator of its process alone."""

import gc
import subprocess
import sys

import pytest
from helpers import ROOT, mixed_data

from treeviz.engine.ensembles.forest import grow_forest
from treeviz.engine.fitting import fit
from treeviz.engine.recipes import CART
from treeviz.engine.training import Training


@pytest.mark.parametrize("is_forest", [False, True])
def test_the_garbage_collector_stays_on_and_unchanged_during_growth(is_forest):
    """A progress callback runs only between frontiers, so a profile function looks at every call in between too."""
    training, before, seen = Training(mixed_data(0, 60)._loaded.table, CART), gc.get_threshold(), set()

    def look(*_):
        seen.add((gc.isenabled(), gc.get_threshold()))

    sys.setprofile(look)
    try:
        if is_forest:
            grow_forest(training, 2, 2, seed=0, progress=look)
        else:
            fit(training, progress=look)
    finally:
        sys.setprofile(None)
    assert seen == {(True, before)}


def test_importing_the_engine_changes_no_setting_and_frees_no_large_buffer():
    """Freeing a large buffer would raise the size from which glibc maps fresh pages, for the whole process."""
    code = """
import gc, tracemalloc, pandas
before = gc.isenabled(), gc.get_threshold()
tracemalloc.start()
import treeviz.engine.fitting
kept, peak = tracemalloc.get_traced_memory()
assert peak - kept < 10_000_000
assert (gc.isenabled(), gc.get_threshold()) == before
"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
