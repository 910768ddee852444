"""A run reduced to what a comparison needs, as a small text file that is made to be committed."""

import json
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import ValidationError

from harness.disk import write_text
from harness.errors import InputError
from harness.methods import Settings
from harness.store.folder import RunFolder
from reports.stored import read_trials

FORMAT = "qr-harness baseline"
SCAN_NAMES = ["generator", "decoder", "camera", "cell", "code"]
LOCALIZE_NAMES = ["dataset", "localizer", "cell", "image"]
COUNTS = ["code_tp", "code_fp", "code_fn", "block_tp", "block_fp", "block_fn"]
MARKS = {"decoded": "+", "missed": "-", "misread": "x", "error": "!"}
NOT_MADE = "."


class Baseline(Settings):
    format: Literal["qr-harness baseline"] = "qr-harness baseline"
    format_version: Literal[1] = 1
    kind: Literal["scan", "localize"]
    seed: int
    context: dict[str, Any]
    """Library versions and settings: when one differs, a comparison shows it."""
    cpu_ms: dict[str, float]
    """For each decoder, a frame; or for each localizer, an image."""
    scans: list[tuple[str, str, str, str, str, str]] = []
    """`SCAN_NAMES`, then one of `MARKS` for each trial."""
    images: list[tuple[str, str, str, str, tuple[int, int, int, int, int, int] | None]] = []
    """`LOCALIZE_NAMES`, then `COUNTS`, or null for an error."""

    def write(self, path: Path) -> None:
        """One result a line, so that a diff shows what moved."""

        def lines(value: Any) -> str:
            if isinstance(value, list):
                return "[\n" + ",\n".join(json.dumps(row) for row in value) + "\n]"
            return json.dumps(value, indent=1)

        fields = [f'"{name}": {lines(value)}' for name, value in self if value != []]
        write_text(path, "{\n" + ",\n".join(fields) + "\n}\n")


def read_baseline(path: Path) -> Baseline:
    """From a baseline file or a run's folder."""
    if path.is_dir():
        return _of_run(RunFolder(path))
    try:
        values = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a baseline, or is damaged: {error}") from error
    if not isinstance(values, dict) or values.get("format") != FORMAT:
        raise InputError(f"{path} is not a baseline; make one with `harness baseline RUN -o FILE`")
    if values.get("format_version") != 1:
        raise InputError(f"{path} has format version {values.get('format_version')}: upgrade qr-harness")
    try:
        baseline = Baseline.model_validate(values)
    except ValidationError as error:
        raise InputError(f"{path} is damaged at {'.'.join(map(str, error.errors()[0]['loc']))}") from error
    marks = {mark for *_, trials in baseline.scans for mark in trials}
    if not (marks or baseline.images) or not marks <= {*MARKS.values(), NOT_MADE}:
        raise InputError(f"{path} is damaged: it should hold results, each marked with one of + - x !")
    return baseline


def _of_run(folder: RunFolder) -> Baseline:
    manifest = folder.manifest()
    if manifest["state"] != "complete":
        raise InputError(f"{folder.path} was stopped early; run its scenario again to finish it")
    scenario = manifest["scenario"]
    context = dict(manifest["libraries"])
    if scenario["kind"] == "scan":
        context |= {name: scenario[name] for name in ("trials", "timeout_s")}
        context |= {f"camera {camera['name']}": camera["usual"] for camera in scenario["camera"]}
        trials = read_trials(folder, [*SCAN_NAMES, "trial", "outcome", "frames", "decode_ms"])
        totals = trials.groupby("decoder", observed=True)[["decode_ms", "frames"]].sum()
        cpu_ms, results = totals["decode_ms"] / totals["frames"], {"scans": _scans(trials)}
    else:
        trials = read_trials(folder, [*LOCALIZE_NAMES, *COUNTS, "outcome", "time_ms"])
        cpu_ms, results = (
            trials.groupby("localizer", observed=True)["time_ms"].mean(),
            {"images": _images(trials)},
        )
    known_ms = {str(name): round(value, 3) for name, value in cpu_ms.dropna().items()}
    return Baseline(kind=scenario["kind"], seed=scenario["seed"], context=context, cpu_ms=known_ms, **results)


def _scans(trials: pd.DataFrame) -> list[Any]:
    numbers, marks = trials["trial"].to_numpy(), trials["outcome"].map(MARKS).to_numpy(str)
    rows = []
    for names, places in trials.groupby(SCAN_NAMES, observed=True).indices.items():
        line = np.full(numbers[places].max() + 1, NOT_MADE)
        line[numbers[places]] = marks[places]
        rows.append((*names, "".join(line)))  # type: ignore[misc]
    return sorted(rows)


def _images(trials: pd.DataFrame) -> list[Any]:
    counts = trials[COUNTS].fillna(0).to_numpy(int).tolist()
    rows = zip(trials[LOCALIZE_NAMES].to_numpy(), counts, trials["outcome"], strict=True)
    return sorted(
        ((*names, None if outcome == "error" else row) for names, row, outcome in rows), key=lambda r: r[:4]
    )
