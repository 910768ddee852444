"""Stage 3: what the lens, the hand and the room do to the light."""

import math
from dataclasses import dataclass

import numpy as np

from harness.capture.filters import gaussian_blur, spread_over
from harness.capture.settings import Capture
from harness.types import Corners

_MAX_DEFOCUS_PX = 120  # nothing is readable long before this, and wider kernels only cost time


def defocus_px(capture: Capture) -> float:
    """Diameter of the blur disc of a code nearer than the lens can focus."""
    if capture.distance_cm >= capture.min_focus_cm:
        return 0.0
    dioptres_per_cm = 1 / capture.distance_cm - 1 / capture.min_focus_cm
    return min(capture.aperture_mm / 10 * capture.focal_px * dioptres_per_cm, _MAX_DEFOCUS_PX)


def defocus(light: np.ndarray, diameter_px: float) -> np.ndarray:
    if diameter_px < 2:
        return gaussian_blur(light, diameter_px**2 / 16)
    steps = np.linspace(-0.5, 0.5, max(41, 2 * math.ceil(diameter_px) + 1))
    points = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    return spread_over(light, diameter_px * points[np.hypot(*points.T) <= 0.5])


def motion_blur(light: np.ndarray, streak_px: np.ndarray) -> np.ndarray:
    steps = 8 * math.ceil(math.hypot(*streak_px))
    if not steps:
        return light
    return spread_over(light, np.outer((np.arange(steps) + 0.5) / steps - 0.5, streak_px))


@dataclass(frozen=True)
class Lighting:
    """Where a shadow and a reflection lie, in shares of the box that holds the symbol in the frame."""

    shadow_at: np.ndarray  # a point on the shadow's edge
    shadow_turn_rad: float  # the direction in which it deepens
    glare_at: np.ndarray
    penumbra: float = 0.1
    glare_width: float = 0.15  # standard deviation

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Lighting":
        return cls(rng.random(2), 2 * math.pi * rng.random(), rng.random(2))

    def falling_on(self, signal: np.ndarray, x: np.ndarray, y: np.ndarray, capture: Capture) -> np.ndarray:
        if capture.uneven_light:
            across, down = math.cos(self.shadow_turn_rad), math.sin(self.shadow_turn_rad)
            left, top = self.shadow_at.tolist()
            depth = np.tanh((across * (x - left) + down * (y - top)) / self.penumbra)
            signal = signal * (1 - capture.uneven_light / 2 * (1 + depth))
        if capture.glare:
            across_x, down_y = (
                np.exp(-0.5 * ((axis - centre) / self.glare_width) ** 2)
                for axis, centre in zip((x, y), self.glare_at.tolist(), strict=True)
            )
            signal = signal + capture.glare * capture.exposure * across_x * down_y
        return signal


def box_shares(shape: tuple[int, ...], symbol_px: Corners) -> tuple[np.ndarray, np.ndarray]:
    """A row of x and a column of y for the pixels, running from 0 to 1 over the symbol's box."""
    low, extent_px = symbol_px.min(axis=0), np.ptp(symbol_px, axis=0) + 1e-6
    x, y = (((np.arange(shape[1 - k]) + 0.5 - low[k]) / extent_px[k]).astype(np.float32) for k in (0, 1))
    return x, y[:, None]
