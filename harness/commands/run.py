"""`harness.run`, `harness.estimate` and `harness.report`."""

import importlib
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.runner.pool import Pool
from harness.scenario import read_scenario
from harness.scenario.common import ScenarioFile
from harness.store.folder import RunFolder
from harness.yaml_source import Source

if TYPE_CHECKING:
    import pandas as pd

    from harness.runner.estimate import Estimate
    from reports.document import Report

Scenario = str | Path | Mapping[str, Any]
# For each kind: the modules that hold its run(), its estimate() and its build_report().
_RUNNERS = {"scan": "harness.runner.scan", "localize": "harness.runner.localize"}
_ESTIMATORS = {"scan": "harness.runner.estimate", "localize": "harness.runner.localize"}
_REPORTERS = {"scan": "reports.scan.page", "localize": "reports.localize.page"}


@dataclass(frozen=True)
class Run:
    """A finished run."""

    path: Path
    report: "Report"

    @property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        """Each table of tables/, by its file's name."""
        return self.report.tables

    @property
    def trials(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.read_parquet(self.path / "trials")

    @property
    def errors(self) -> int:
        """How many results ended in error. Running again retries them."""
        return self.report.errors

    @property
    def unmet(self) -> list[str]:
        """The scenario's requirements that are not met, in words."""
        return self.report.unmet

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r}, tables={list(self.tables)})"


def run(
    scenario: Scenario,
    out: str | Path | None = None,
    *,
    overrides: Iterable[str] = (),
    workers: int | None = None,
) -> Run:
    """Run a scenario (a file, a built-in name or a mapping) and write its report.

    Only what `out` does not already hold is done. `overrides` are `KEY=VALUE` texts, as for `--set`.
    """
    source, folder = _open(scenario, out, overrides)
    with ExitStack() as hold:
        with Pool(workers) as pool:
            importlib.import_module(_RUNNERS[source.data["kind"]]).run(source, folder, pool, hold)
        return _report(folder, only_if_stale=True)


def estimate(
    scenario: Scenario,
    out: str | Path | None = None,
    *,
    overrides: Iterable[str] = (),
    workers: int | None = None,
) -> "Estimate":
    """Check a scenario and say what `run` would have to do. Nothing is written or downloaded."""
    source, folder = _open(scenario, out, overrides)
    with Pool(workers) as pool:
        return importlib.import_module(_ESTIMATORS[source.data["kind"]]).estimate(source, folder, pool)


def report(path: str | Path | Run) -> Run:
    """Write a run's report again from its stored trials."""
    folder = RunFolder(Path(path).expanduser())
    folder.manifest()
    with folder.locked():
        return _report(folder, only_if_stale=False)


def build_report(folder: RunFolder) -> "Report":
    return importlib.import_module(_REPORTERS[folder.manifest()["scenario"]["kind"]]).build_report(folder)


def _open(scenario: Scenario, out: str | Path | None, overrides: Iterable[str]) -> tuple[Source, RunFolder]:
    source = read_scenario(scenario, overrides)
    name = source.validate(ScenarioFile, {"name": source.data["name"]}).name
    folder = RunFolder(Path(out).expanduser() if out else Path("runs", name))
    folder.check_usable(source.data["kind"])
    return source, folder


def _report(folder: RunFolder, *, only_if_stale: bool) -> Run:
    from reports.writing import write_report

    built = build_report(folder)
    write_report(built, folder, only_if_stale=only_if_stale)
    return Run(folder.path, built)
