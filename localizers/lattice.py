"""The true grid of modules in a roughly rectified QR code, found from its edges.

Edges between modules lie on a lattice, so their strength has a wave at the module pitch. Its local phase
says how far the lattice is displaced, however the paper is bent, and needs no finder or alignment pattern.
"""

import cv2
import numpy as np

from harness.inspection.patterns import fixed_pattern
from harness.qr import side_modules

MODULE_PX = 4  # of the result
_MARGIN_MODULES = 5
_FINE_MODULES = 3.0  # the width of the last smoothing of the phase


def nearest_version(modules: float) -> int:
    return int(np.clip(round((modules - 17) / 4), 1, 40))


def _edges(view: np.ndarray, margin_px: int) -> list[np.ndarray]:
    """Strength of the edges across each axis, with that axis last."""
    inside = np.s_[margin_px:-margin_px, margin_px:-margin_px]
    strengths = [abs(cv2.Sobel(image, cv2.CV_32F, 1, 0)[inside]) for image in (view, cv2.transpose(view))]
    return [strength - strength.mean() for strength in strengths]


def count_modules(view: np.ndarray, margin_px: int, estimate: float) -> float:
    """The strongest wave near the estimate."""
    edges = _edges(view, margin_px)
    side_px = len(edges[0])
    strips = np.vstack([cv2.resize(edge, (side_px, 8), interpolation=cv2.INTER_AREA) for edge in edges])
    power = (abs(np.fft.rfft(strips, 2 * side_px)) ** 2).sum(0)
    counts = np.arange(len(power)) / 2
    is_near = (counts > max(19, 0.7 * estimate)) & (counts < min(181, 1.5 * estimate))
    # Blur weakens fast waves, so the peak is judged against the level round it.
    return float(counts[(is_near * power / (cv2.blur(power, (1, 25)).ravel() + 1e-9)).argmax()])


def on_lattice(view: np.ndarray, margin_px: int, modules: int) -> np.ndarray:
    """`view` resampled so that its modules are exactly `MODULE_PX` apart, with a margin of them all round."""
    across, down = (_displacement(edge, modules) for edge in _edges(view, margin_px))
    size_px, pad = modules * MODULE_PX, _MARGIN_MODULES * MODULE_PX
    across, down = (np.pad(cv2.resize(field, (size_px, size_px)), pad, "edge") for field in (across, down.T))
    places = (np.arange(-pad, size_px + pad, dtype=np.float32) + 0.5) / MODULE_PX
    pitch_px = (len(view) - 2 * margin_px) / modules
    x, y = (at * pitch_px + margin_px - 0.5 for at in (places + across, places[:, None] + down))
    return cv2.remap(view, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _displacement(edge: np.ndarray, modules: int) -> np.ndarray:
    """In modules, along the last axis: first broadly, where it may pass a whole module, then finely."""
    phase = (2 * np.pi * modules * (np.arange(len(edge)) + 0.5) / len(edge)).astype(np.float32)
    wave = cv2.merge([edge * np.cos(phase), edge * np.sin(phase)])
    wave = cv2.resize(wave, (modules, modules), interpolation=cv2.INTER_AREA).view(np.complex64)[..., 0]
    broad = np.angle(_smoothed(wave, max(_FINE_MODULES, modules / 16)))
    middle = np.unwrap(broad[:, modules // 2])
    broad = np.unwrap(broad, axis=1)
    broad += (middle - broad[:, modules // 2])[:, None]
    broad = cv2.GaussianBlur(broad, (0, 0), 1.5, borderType=cv2.BORDER_REPLICATE)
    turns = (broad + np.angle(_smoothed(wave * np.exp(-1j * broad), _FINE_MODULES))) / (2 * np.pi)
    return (turns - np.round(np.median(turns))).astype(np.float32)


def _smoothed(wave: np.ndarray, sigma: float) -> np.ndarray:
    parts = wave.astype(np.complex64)[..., None].view(np.float32)
    return cv2.GaussianBlur(parts, (0, 0), sigma, borderType=cv2.BORDER_CONSTANT).view(np.complex64)[..., 0]


def cut_symbol(lattice: np.ndarray, version: int) -> tuple[float, np.ndarray]:
    """The part where the fixed patterns fit best, upright and dark on light; and the fit, from 0 to 1.

    It keeps a margin of one module. Neighbouring versions are tried too.
    """
    modules = cv2.resize(lattice, None, fx=1 / MODULE_PX, fy=1 / MODULE_PX, interpolation=cv2.INTER_AREA)
    fits = []
    for candidate in range(max(1, version - 1), min(40, version + 1) + 1):
        pattern = fixed_pattern(candidate).astype(np.float32)
        pattern = np.where(pattern, pattern - pattern[pattern != 0].mean(), 0)
        for turns in range(4):
            agreement = cv2.matchTemplate(
                np.rot90(np.sign(modules[1:-1, 1:-1]), turns).copy(), pattern, cv2.TM_CCORR
            )
            top, left = np.unravel_index(abs(agreement).argmax(), agreement.shape)
            value = agreement[top, left] / abs(pattern).sum()
            fits.append((abs(value), np.sign(value), side_modules(candidate) + 2, turns, top, left))
    fit, sign, span, turns, top, left = max(fits)
    part = np.rot90(lattice, turns)[
        top * MODULE_PX : (top + span) * MODULE_PX, left * MODULE_PX : (left + span) * MODULE_PX
    ]
    return float(fit), sign * part
