"""The library must not change a setting that belongs to the whole process."""

import subprocess
import sys

# The dependencies are imported first, since some of them add warning filters of their own.
PROGRAM = """
import csv, io, locale, os, sys, warnings
import chardet, numpy as np, pandas as pd, pyarrow as pa, pyarrow.compute, pyarrow.csv

def settings():
    return {
        "memory pool": default_memory_pool().backend_name,
        "Arrow's threads": (pa.cpu_count(), pa.io_thread_count()),
        "environment": dict(os.environ),
        "csv": (csv.field_size_limit(), csv.list_dialects()),
        "warnings": list(warnings.filters),
        "pandas": pd.describe_option(_print_desc=False),
        "numpy": (np.geterr(), np.get_printoptions()),
        "locale": locale.setlocale(locale.LC_ALL),
        "recursion": sys.getrecursionlimit(),
    }

# Releasing a pool's memory changes no setting, so record each request for a pool instead.
default_memory_pool, requests = pa.default_memory_pool, []
for name in ("default_memory_pool", "system_memory_pool", "set_memory_pool"):
    def recorded(*arguments, name=name, original=getattr(pa, name)):
        requests.append(name)
        return original(*arguments)
    setattr(pa, name, recorded)

before = settings()
import treeviz
rows = "".join(f"{k % 7}.5,2024-01-{1 + k % 28:02},{'ab'[k % 2]}\\n" for k in range(3_000))
treeviz.grow(treeviz.load(io.BytesIO(f"x,day,label\\n{rows}".encode())))
after = settings()
print([name for name in before if before[name] != after[name]], requests)
"""


def test_importing_loading_and_growing_leave_the_process_as_it_was():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.stdout.strip() == "[] []", done.stderr
