import compileall
import os
import shutil
import signal
import tempfile

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A test run in the background inherits an ignored Ctrl-C, and would pass that on to the programs under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")


def pytest_sessionstart(session):
    """Under PYTHONDONTWRITEBYTECODE, each process that a test starts would spend half its start compiling."""
    compileall.compile_dir(session.config.rootpath / "lifeled", quiet=2)


def pytest_collection_modifyitems(items):
    """Start the longest test first, so that the others run beside it."""
    items.sort(key=lambda item: item.path.name != "test_armhf.py")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"


@pytest.fixture(autouse=True)
def own_folders(monkeypatch):
    """Keep every test away from the user's and the system's config, patterns and socket."""
    # Not tmp_path: a socket's path must stay under about 100 bytes.
    root = tempfile.mkdtemp(prefix="lifeled-")
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"):
        folder = os.path.join(root, variable[4:].lower())
        os.mkdir(folder)
        monkeypatch.setenv(variable, folder)
    monkeypatch.setenv("LIFELED_TEST_ROOT", root)
    yield
    shutil.rmtree(root, ignore_errors=True)
