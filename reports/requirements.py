"""A scenario's absolute requirements, held against its table of results."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from harness.store.cell_names import conditions_text, value_text
from reports.document import Block, Heading, Paragraph

_MAX_LISTED = 20


def unmet_requirements(
    scenario: dict[str, Any], table: pd.DataFrame, usual_measure: str, naming: Iterable[str]
) -> list[str]:
    """One sentence for each row that falls short. The `naming` columns say which row it is."""
    unmet = []
    for requirement in scenario["require"]:
        wanted = {key: value for key, value in requirement.items() if key not in ("at_least", "of")}
        measure, least = requirement["of"] or usual_measure, requirement["at_least"]
        rows = table if {measure, *wanted} <= set(table.columns) else table.iloc[:0].assign(**{measure: 0.0})
        for key, values in wanted.items() if len(rows) else ():
            named = [values, *(m["label"] for m in scenario.get(f"{key}s", ()) if _is_method(m, values))]
            rows = rows[rows[key].map(lambda value, named=named: _matches(value, named)).astype(bool)]
        if rows.empty:
            unmet.append(f"no result has {measure} for {conditions_text(wanted) or 'any cell'}")
        for _, row in rows[~(rows[measure] >= least - 1e-9)].iterrows():
            found = "not known" if pd.isna(row[measure]) else f"{row[measure]:.1%}"
            where = ", ".join(value_text(row[column]) for column in naming)
            unmet.append(f"{where}: {measure} is {found}, but at least {least:.1%} is required")
    return unmet


def requirement_blocks(requirements: list[dict[str, Any]], unmet: list[str]) -> list[Block]:
    if not requirements:
        return []
    lines = [Paragraph(f"Not met: {text}", is_warning=True) for text in unmet[:_MAX_LISTED]]
    if len(unmet) > _MAX_LISTED:
        lines.append(Paragraph(f"{len(unmet) - _MAX_LISTED} more are not met.", is_warning=True))
    return [Heading("Requirements"), *(lines or [Paragraph("Every requirement is met.")])]


def _is_method(entry: dict[str, Any], names: Any) -> bool:
    """A method's own name picks it, whatever its label."""
    return "method" in entry and _matches(entry["method"], names)


def _matches(value: Any, wanted: Any) -> bool:
    """A plain label stands for all its swept forms."""
    if isinstance(wanted, list):
        return any(_matches(value, one) for one in wanted)
    if isinstance(value, str):
        return value == str(wanted) or value.startswith(f"{wanted}(")
    if pd.isna(value) or wanted in (None, "none"):
        return bool(pd.isna(value)) and wanted in (None, "none")
    return bool(float(value) == float(wanted))
