"""These settings hold for all the tests."""

import gc
import os

from hypothesis import HealthCheck, settings

# The workers already use every core, and the idle threads of these libraries would spin. NumPy is not yet imported.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Spare the garbage collector from walking through the imported modules, and have it run less often."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
