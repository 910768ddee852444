"""The verdict on a run against a baseline."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from harness.errors import InputError
from harness.store.cell_names import value_text
from reports.compare.baseline import Baseline
from reports.compare.checks import Check, judge
from reports.compare.localizations import compare_localizations
from reports.compare.scans import compare_scans

_SCOPES = ["requirement", "overall", "method", "cell", "cpu"]


@dataclass(frozen=True)
class Comparison:
    checks: list[Check]
    changes: list[str]  # library versions and settings that differ
    rule: str  # what counts as a loss, in words

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.failed]

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(map(asdict, self.checks))

    def __bool__(self) -> bool:
        return self.passed


def compare_baselines(
    baseline: Baseline,
    run: Baseline,
    unmet: list[str],
    tolerance: float,
    false_alarm_rate: float,
    max_slowdown: float | None,
) -> Comparison:
    if baseline.kind != run.kind:
        raise InputError(f"the baseline is of a {baseline.kind} run, but this is a {run.kind} run")
    faults, measured = (compare_scans if run.kind == "scan" else compare_localizations)(baseline, run)
    if not (faults or measured):
        faults = [Check("overall", "all results", "missing", detail="every one is an error")]
    checks = [
        *(Check("requirement", text, "not met") for text in unmet),
        *faults,
        *judge(measured, tolerance, false_alarm_rate),
        *_cpu_checks(baseline, run, max_slowdown),
    ]
    is_paired = run.kind == "localize" or baseline.seed == run.seed
    rule = (
        f"{'Paired' if is_paired else 'Unpaired, as the seeds differ'}. A loss fails when it is over "
        f"{100 * tolerance:g} points and beyond chance (at most {100 * false_alarm_rate:g}% false alarms)."
    )
    checks.sort(key=lambda check: _SCOPES.index(check.scope))
    return Comparison(checks, list(_changes(baseline.context, run.context)), rule)


def _cpu_checks(baseline: Baseline, run: Baseline, max_slowdown: float | None) -> Iterator[Check]:
    for name, before_ms in baseline.cpu_ms.items():
        if before_ms and name in run.cpu_ms:
            ratio = run.cpu_ms[name] / before_ms
            is_slower = max_slowdown is not None and ratio > max_slowdown
            detail = f"{ratio:.2f} times the CPU" + (", advisory" if max_slowdown is None else "")
            yield Check(
                "cpu", name, "slower" if is_slower else "ok", before_ms, run.cpu_ms[name], detail=detail
            )


def _changes(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    for name in before:
        if name in after and before[name] != after[name]:
            if isinstance(before[name], dict) and isinstance(after[name], dict):
                yield from (f"{name}: {change}" for change in _changes(before[name], after[name]))
            else:
                yield f"{name} {value_text(before[name])} -> {value_text(after[name])}"
