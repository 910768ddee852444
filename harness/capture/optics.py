"""Stage 3: what the lens, the hand and the room do to the light."""

import math

import numpy as np

from harness.capture.filters import gaussian_blur, spread_over
from harness.capture.settings import Capture
from harness.types import Corners

_MAX_DEFOCUS_PX = 120  # nothing is readable long before this, and wider kernels only cost time
_GLARE_WIDTH = 0.15  # standard deviation, in symbol sides
_PENUMBRA = 0.1  # in symbol sides


def defocus_px(capture: Capture) -> float:
    """Diameter of the blur disc of a code nearer than the lens can focus."""
    if capture.distance_cm >= capture.min_focus_cm:
        return 0.0
    dioptres_per_cm = 1 / capture.distance_cm - 1 / capture.min_focus_cm
    return min(capture.aperture_mm / 10 * capture.focal_px * dioptres_per_cm, _MAX_DEFOCUS_PX)


def defocus(light: np.ndarray, diameter_px: float) -> np.ndarray:
    if diameter_px < 2:
        return gaussian_blur(light, diameter_px**2 / 16) if diameter_px else light
    steps = np.linspace(-0.5, 0.5, 4 * math.ceil(diameter_px) + 1)
    points = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    return spread_over(light, diameter_px * points[np.hypot(*points.T) <= 0.5])


def motion_blur(light: np.ndarray, streak_px: np.ndarray) -> np.ndarray:
    length_px = math.hypot(*streak_px)
    if length_px < 2.5:  # too short to have a shape: only its variance counts
        return gaussian_blur(light, *streak_px**2 / 12) if length_px > 0.2 else light
    return spread_over(light, np.linspace(-streak_px / 2, streak_px / 2, 16 * math.ceil(length_px)))


def light_unevenly(light: np.ndarray, symbol_px: Corners, place: np.ndarray, capture: Capture) -> np.ndarray:
    """Shadow and glare. `place` holds three draws from [0, 1): a point on the symbol, and a direction."""
    if not (capture.uneven_light or capture.glare) or np.isnan(symbol_px).any():
        return light
    low, extent_px = symbol_px.min(axis=0), np.ptp(symbol_px, axis=0) + 1e-6
    x, y = (
        ((np.arange(light.shape[1 - axis]) + 0.5 - low[axis]) / extent_px[axis] - place[axis]).astype(
            np.float32
        )
        for axis in (0, 1)
    )
    if capture.uneven_light:
        turn = 2 * math.pi * place[2]
        depth = np.tanh((math.cos(turn) * x + math.sin(turn) * y[:, None]) / _PENUMBRA)
        light = light * (1 - capture.uneven_light / 2 * (1 + depth))
    if capture.glare:
        light = light + capture.glare * np.outer(
            *(np.exp(-0.5 * (axis / _GLARE_WIDTH) ** 2) for axis in (y, x))
        )
    return light
