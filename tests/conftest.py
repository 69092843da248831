import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from reglab.runner.sandbox import Limits, Runner

# The workers already fill the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# jsonschema would spend two seconds on a grammar that nothing here uses.
sys.modules.setdefault("rfc3987_syntax", None)
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the long sweeps")
    parser.addoption("--browser", action="store_true", help="also run the tests that need Chromium")


def pytest_collection_modifyitems(config, items):
    left_out = [mark for mark in ("slow", "browser") if not config.getoption(f"--{mark}")]
    for item in items:
        for mark in filter(item.get_closest_marker, left_out):
            item.add_marker(pytest.mark.skip(reason=f"pass --{mark} to run it"))


@pytest.fixture(scope="module")
def runner():
    with Runner(Limits(cpu_seconds=3, submission_seconds=30), confined=sys.platform == "linux") as warm:
        yield warm
