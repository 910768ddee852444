"""`harness.compare` and `harness.save_baseline`."""

import os
from pathlib import Path

from harness.disk import write_text
from harness.errors import InputError
from harness.store.folder import RunFolder
from reports.building import build_report
from reports.compare.baseline import read_baseline
from reports.compare.comparison import Comparison, compare_baselines
from reports.compare.output import comparison_junit, comparison_markdown

Location = str | os.PathLike[str]


def compare(
    baseline: Location,
    run: Location,
    *,
    tolerance: float = 0.02,
    false_alarm_rate: float = 0.02,
    max_slowdown: float | None = None,
    markdown: Location | None = None,
    junit: Location | None = None,
) -> Comparison:
    """Hold a run's folder against a baseline: another run's folder, or a file from `save_baseline`.

    A loss fails when it is over `tolerance` (a share of 1) and beyond chance. CPU time fails only
    when it is over `max_slowdown` times the baseline's.
    """
    if not 0 <= tolerance < 1:
        raise InputError(f"the tolerance is {tolerance:g}, but should be a share of 1: 0.02 means 2 points")
    if not 0 < false_alarm_rate < 0.5:
        raise InputError(f"the false-alarm rate is {false_alarm_rate:g}, but should lie between 0 and 0.5")
    if max_slowdown is not None and not max_slowdown >= 1:
        raise InputError(
            f"the slowdown is {max_slowdown:g}, but should be a factor of 1 or more, such as 1.5"
        )
    before, folder = read_baseline(Path(baseline)), RunFolder(Path(run))
    has_requirements = folder.manifest()["scenario"]["require"]
    after = read_baseline(folder.path)
    unmet = build_report(folder).unmet if has_requirements else []
    comparison = compare_baselines(before, after, unmet, tolerance, false_alarm_rate, max_slowdown)
    for path, text_of in ((markdown, comparison_markdown), (junit, comparison_junit)):
        if path:
            write_text(Path(path), text_of(comparison))
    return comparison


def save_baseline(run: Location, out: Location) -> None:
    """Write a run's outcomes as a small text file to commit."""
    RunFolder(Path(run)).manifest()
    read_baseline(Path(run)).write(Path(out))
