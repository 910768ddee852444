"""The `cell` column: a cell's conditions as text, the same however a scenario spelt them."""

import json
from collections.abc import Mapping
from typing import Any


def value_text(value: Any) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value:.12g}"
    return value if isinstance(value, str) else "none" if value is None else json.dumps(value)


def conditions_text(conditions: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value_text(value)}" for name, value in conditions.items())


def cell_name(conditions: Mapping[str, Any]) -> str:
    """`conditions` are those that differ from the camera's usual ones."""
    return conditions_text(dict(sorted(conditions.items()))) or "default"


def scan_cell_name(unusual: Mapping[str, Any], size_cm: float, distance_cm: float) -> str:
    return cell_name({**unusual, "size_cm": size_cm, "distance_cm": distance_cm})
