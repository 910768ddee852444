import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=25, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    """Third-party photos and codes, which lie beside the checkout where they are to be had."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no third-party data beside the checkout")
    return folder


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Moves into an empty folder, and writes text files there."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    return write


@pytest.fixture(scope="session")
def harness_command():
    return str(Path(sys.executable).with_name("harness"))


@pytest.fixture
def cli(write, harness_command):
    """Runs the installed command in the empty folder, and insists on its exit status."""

    def cli(*arguments, status=0, **options):
        done = subprocess.run(
            [harness_command, *map(str, arguments)], capture_output=True, text=True, **options
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return cli


@pytest.fixture(scope="session")
def outcomes():
    """A run's trials in a fixed order, without the measured times."""
    import pandas as pd

    def outcomes(folder):
        trials = pd.read_parquet(Path(folder) / "trials").drop(columns=["decode_ms", "work"])
        return trials.sort_values(["generator", "code", "decoder", "cell", "trial"], ignore_index=True)

    return outcomes
