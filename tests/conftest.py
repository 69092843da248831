import sys

import pytest
from hypothesis import HealthCheck, settings

from reglab.runner.sandbox import Limits, Runner

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the long sweeps")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        for item in items:
            if item.get_closest_marker("slow"):
                item.add_marker(pytest.mark.skip(reason="a long sweep: pass --slow"))


@pytest.fixture(scope="module")
def runner():
    with Runner(Limits(cpu_seconds=3, submission_seconds=30), confined=sys.platform == "linux") as warm:
        yield warm
