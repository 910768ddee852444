import subprocess
import sys

import pytest

_findings = []
# A child's peak memory starts from its parent's, so a small parent stands between.
_TIMER = """
import resource, subprocess, sys, time
started_s = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(status, time.perf_counter() - started_s, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    """Empty but for the VGG weights, which are linked in so that no benchmark times their download."""
    from harness.disk import cache_dir

    (tmp_path / "cache").mkdir()
    (weights := cache_dir() / "weights").mkdir(parents=True, exist_ok=True)
    (tmp_path / "cache" / "weights").symlink_to(weights)
    monkeypatch.setenv("HARNESS_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def once(benchmark):
    """Benchmarks one call of something slow, and returns its result."""
    return lambda function, *arguments: benchmark.pedantic(function, arguments, rounds=1)


@pytest.fixture
def process(write, harness_command):
    """Runs `harness ARGUMENTS`, or a Python file. Returns its seconds and its largest process's megabytes."""

    def process(*arguments, statuses=(0,)):
        program = sys.executable if str(arguments[0]).endswith(".py") else harness_command
        command = [sys.executable, "-c", _TIMER, program, *map(str, arguments)]
        status, seconds, kilobytes = map(float, subprocess.check_output(command).split())
        assert status in statuses
        return seconds, kilobytes / 1024

    return process


@pytest.fixture
def note(benchmark, request):
    """Keeps figures other than time with the benchmark, and prints them at the end."""

    def note(**figures):
        benchmark.extra_info.update(figures)
        _findings.append(
            f"{request.node.name}: " + ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
        )

    return note


def pytest_terminal_summary(terminalreporter):
    for line in _findings:
        terminalreporter.write_line(line)
