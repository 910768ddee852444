"""Styles set from small hard pieces."""

import cv2
import numpy as np

from harness.images.styles import canvas
from harness.images.styles.canvas import palette, ring, scattered


def _rosettes(
    rng: np.random.Generator, pitch_px: float, piece_px: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Pieces laid in rings about scattered centres: place, outward direction, rosette and ring."""
    centres = scattered(rng, pitch_px, 0.22)
    rings = [ring(max(1, round(2 * np.pi * k)), rng.random()) for k in range(int(pitch_px / piece_px))]
    outward = np.concatenate(rings)
    course = np.repeat(np.arange(len(rings)), [len(directions) for directions in rings])
    places = centres[:, None] + piece_px * course * outward
    distances = np.sort(abs(places[..., None] - centres), axis=-1)
    is_own = distances[..., 0] > piece_px * course - 0.01
    rosette, piece = np.nonzero(is_own & (distances[..., 1] - distances[..., 0] > 0.35 * piece_px))
    return places[rosette, piece], outward[piece], rosette, course[piece]


def _pieces(places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's piece, and its distance in pixels from the joint round that piece."""
    piece = canvas.nearest_seed(places)
    joints = cv2.morphologyEx(piece.astype(np.float32), cv2.MORPH_GRADIENT, np.ones((2, 2))) > 0
    depth_px = cv2.distanceTransform((~joints).view(np.uint8), cv2.DIST_L2, 5)
    return piece, cv2.GaussianBlur(depth_px, (0, 0), 0.9)


def mosaic(rng: np.random.Generator) -> np.ndarray:
    """Byzantine tesserae: lapis, turquoise and terracotta between courses of gold and ivory."""
    dark, light = palette("14285f 0b5563 8f2418 1b3f94 17203a"), palette("f8efd8 f2bb45 8fdcd0 fbf6ea f0a04b")
    places, _, rosette, course = _rosettes(rng, 165, 15)
    choice = rng.integers(5, size=(rosette.max() + 1, course.max() + 1))[rosette, course]
    is_dark = ((course + rosette) % 2 == 0) ^ (rng.random(len(places)) < 0.1)
    colours = np.where(is_dark[:, None], dark[choice], light[choice]) * rng.normal(1, 0.07, (len(places), 1))
    piece, depth_px = _pieces(places + rng.normal(0, 0.6, (len(places), 2)) @ [1, 1j])
    stone = (depth_px - 0.45).clip(0, 1)[..., None]
    image = colours.astype(np.float32)[piece] * stone + palette("2b2420") * (1 - stone)
    return canvas.grained(canvas.embossed(image, depth_px.clip(0, 2.5), 16), rng, 4)


def beads(rng: np.random.Generator) -> np.ndarray:
    """Pearls and glass beads sewn in rings on dark cloth."""
    dark, light = palette("b0123c 123c9c 086b62 4a1772"), palette("fff8ec ffcf4a fff1f0 a5ecf0")
    places, _, rosette, course = _rosettes(rng, 190, 18)
    choice = rng.integers(4, size=(rosette.max() + 1, course.max() + 1))[rosette, course]
    colours = np.where(((course + rosette) % 5 % 2 == 1)[:, None], dark[choice], light[choice])
    bead = canvas.nearest_seed(places)
    offset = (canvas.pixel_points() - places.astype(np.complex64)[bead]) / 9.3
    radius = abs(offset)
    facing = np.sqrt((1 - radius**2).clip(0))
    lit = (0.42 + 0.66 * facing - 0.16 * (offset.real + offset.imag)) * ((1 - radius) * 9).clip(0, 1)
    glint = 210 * np.exp(-((abs(offset + 0.3 + 0.35j) / 0.22) ** 2))
    return colours[bead] * lit[..., None] + glint[..., None] + palette("0c0812")


def glass(rng: np.random.Generator) -> np.ndarray:
    """Rose windows: glowing panes in heavy lead."""
    panes = palette("fff3c9 1747b8 ffc531 c4162a d5f3f5 0e7f5b ff9a2e 5a2496 f9f1e0 0f6fb5")
    places, _, rosette, course = _rosettes(rng, 230, 23)
    shift = 3 * rosette + course + 2 * (rng.random(len(places)) < 0.3)
    pane, depth_px = _pieces(places + rng.normal(0, 2.6, (len(places), 2)) @ [1, 1j])
    glow = (depth_px - 1.2).clip(0, 1) * (0.8 + 0.035 * depth_px + 0.05 * canvas.noise(rng, 7))
    return panes[shift % len(panes)][pane] * glow[..., None] + palette("0d0b10")
