"""This benchmark measures processor time and peak memory from a CSV file to a depth-8 tree, in a new process.

Usage: python -m benchmarks.reading
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.growing import table

MEASURE = """
import io, re, sys, time
import pandas, treeviz.api.datasets

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024

treeviz.load(io.BytesIO(b"a,y\\n1,p\\n2,q\\n"))  # the first file of a process also loads chardet
start = time.process_time()
data = treeviz.load(sys.argv[1])
read, read_peak = time.process_time(), peak()
treeviz.grow(data, max_depth=8)
grown, grown_peak = time.process_time(), peak()
pandas.read_csv(sys.argv[1])
ratio = (read - start) / (time.process_time() - grown)
print(f"load {read - start:.2f} s ({ratio:.1f}x read_csv's time), peak {read_peak} MB;", end=" ")
print(f"grow {grown - read:.2f} s, peak {grown_peak} MB")
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows in (100_000, 1_000_000):
            table(rows)[0].round(5).to_csv(path, index=False)
            print(f"{rows:,} x 20, {path.stat().st_size / 2**20:.0f} MB:", end=" ", flush=True)
            subprocess.run([sys.executable, "-c", MEASURE, path], check=True)
