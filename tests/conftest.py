"""What every test shares: a table folder of its own, and seeded, quick property tests."""

import os
import signal
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from rollwise_cli import main

# A job in the background ignores Ctrl-C, and one under nohup a hang-up. The commands under test
# would inherit that, but they do not inherit a handler.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_tables():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["ROLLWISE_TABLES"] = folder
        os.environ["ROLLWISE_SAVES"] = os.path.join(folder, "saves")
        os.environ.pop("ROLLWISE_GAME", None)
        yield folder


@pytest.fixture
def tables(tmp_path, monkeypatch):
    """An empty table folder, for a test that builds, damages or removes tables."""
    folder = tmp_path / "tables"
    monkeypatch.setenv("ROLLWISE_TABLES", str(folder))
    return folder


@pytest.fixture
def cli(capfd):
    """Runs the command line in this process, and returns its status, output and messages."""

    def call(*arguments):
        status = main.run([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return call
