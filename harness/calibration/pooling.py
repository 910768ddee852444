"""From the shots of many photos to one camera: medians, and the spread between photos."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from harness.calibration.edges import SHARPEN_PX
from harness.calibration.shot import Shot
from harness.capture import Camera
from harness.capture.settings import SPREADS

LEAST_MODULE_PX = 2  # below this a module has no edge of its own to measure
MOST_EDGE_ERROR = 0.15
_MOST_SPREAD = 1.0
_PAIR_GAP = 0.954  # the median gap between two normal draws, in deviations
# These trade against each other and against ink spread, so much of their scatter is the fit's own.
_FROM_EDGES = ("blur_px", "edge_gamma", "sharpen")
_MEASURES: dict[str, Callable[[Shot], float]] = {
    "blur_px": lambda shot: shot.round_blur_px,
    "flare": lambda shot: min(shot.black / shot.white, 1) ** shot.capture.gamma,
    "exposure": lambda shot: shot.white**shot.capture.gamma,
    "noise": lambda shot: shot.capture.noise,
    "noise_grain_px": lambda shot: shot.capture.noise_grain_px,
    "edge_gamma": lambda shot: shot.capture.blend_power * shot.capture.gamma,
    "sharpen": lambda shot: shot.capture.sharpen,
}


def is_usable(shot: Shot) -> bool:
    return shot.sheet.module_px >= LEAST_MODULE_PX and shot.edge_error <= MOST_EDGE_ERROR


def measures(shot: Shot) -> dict[str, float]:
    return {name: measure(shot) for name, measure in _MEASURES.items()}


def pooled_camera(photos: Sequence[Sequence[Shot]], **frame: Any) -> Camera:
    """Each photo counts once, however many codes it shows."""
    values: dict[str, float] = {"sharpen_px": SHARPEN_PX}
    for name, measure in _MEASURES.items():
        by_photo = [[measure(shot) for shot in shots] for shots in photos]
        median = float(np.median([np.median(seen) for seen in by_photo]))
        values[name] = float(f"{median:.3g}")
        if name in SPREADS:
            values[SPREADS[name]] = round(_spread(by_photo, median, name in _FROM_EDGES), 2)
    return Camera(**frame, **values)


def _spread(by_photo: list[list[float]], median: float, is_from_edges: bool) -> float:
    """Deviation of the logarithm between photos, less the fit's scatter between codes of one photo."""
    if median < 1e-6:
        return 0.0
    low, high = np.percentile([np.median(seen) for seen in by_photo], (15.9, 84.1))
    gaps = [abs(a - b) for seen in by_photo for a, b in combinations(seen, 2)]
    scatter = float(np.median(gaps)) / _PAIR_GAP if is_from_edges and len(gaps) >= 3 else 0.0
    scatter_of_photo = scatter**2 * np.mean([1 / len(seen) for seen in by_photo])
    deviation = math.sqrt(max(((high - low) / 2) ** 2 - scatter_of_photo, 0))
    return min(math.asinh(deviation / median), _MOST_SPREAD)  # exact for a log-normal, and safe near 0
