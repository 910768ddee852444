"""Styles that flow."""

import cv2
import numpy as np

from harness.images.styles import canvas
from harness.images.styles.canvas import blank, fill, palette, petal, scattered


def brush(rng: np.random.Generator) -> np.ndarray:
    """A night sky in thick oil: short strokes that swirl round stars."""
    night = palette("0a1238 12246b 0d1a4d 1d46a3 2f6fc0 8fc1e3 e3f0ee")
    starlight = palette("fff7cf ffd83d f7b21e fdeb8a 1a2f7a")
    stars = scattered(rng, 190, 0.3)
    spin = rng.choice([-1j, 1j], len(stars))
    path = [rng.permutation(scattered(rng, 10.5))]
    for _ in range(4):
        away = path[-1][:, None] - stars
        flow = (spin * away / (abs(away) + 1) ** 4).sum(axis=1) + 1e-6
        path.append(path[-1] + 7.5 * flow / abs(flow))
    spine = np.stack(path, axis=1)
    count = len(spine)
    half = 1j * np.gradient(spine, axis=1) * [0.25, 0.48, 0.5, 0.4, 0.12] * rng.uniform(0.6, 1.1, (count, 1))
    star_px = abs(spine[:, 2, None] - stars).min(axis=1) + rng.normal(0, 7, count)
    tone = (3 + 1.8 * np.sin(star_px / 8) + rng.normal(0, 1.7, count)).round().clip(0, 6).astype(int)
    colours = np.where((star_px < 42)[:, None], starlight[rng.integers(5, size=count)], night[tone])
    image = blank(night[0])
    fill(image, np.hstack([spine + half, (spine - half)[:, ::-1]]), colours * rng.normal(1, 0.06, (count, 1)))
    return canvas.grained(canvas.embossed(image, image[..., 1], 0.22), rng, 4)


def leaves(rng: np.random.Generator) -> np.ndarray:
    """Fronds and berries on a dark ground, as on an Arts and Crafts wallpaper."""
    ground, berry = palette("081f1c e8502e")
    greens = palette("14503f 1f6f54 4f9a5c a9cf7a f4f1cf e9c75a dcecc0")
    image = blank(ground)
    along = np.linspace(0, 1, 6)
    roots = rng.permutation(scattered(rng, 46))
    for root, depth in zip(roots, np.linspace(0, 1, len(roots)), strict=True):
        heading = np.exp(1j * (rng.uniform(0, 2 * np.pi) + rng.normal(0, 0.9) * along))
        stem = root + 15 * (np.cumsum(heading) - 3 * heading[0])
        places = np.concatenate([stem, stem, stem[-1:]])[:, None]
        sides = np.concatenate([heading * 1j**0.6, heading / 1j**0.6, heading[-1:]])[:, None]
        blades = sides * rng.uniform(22, 29, sides.shape)
        colour = greens[int(np.clip(5.5 * depth + rng.normal(0.5, 1), 0, 6))]
        fill(image, places + blades * (1.25 * petal(0.52, lean=0.9) - 0.1), ground)
        fill(image, places + blades * petal(0.4, lean=0.9), colour * rng.normal(1, 0.05, sides.shape))
    berries = scattered(rng, 75)[:, None, None] + 7 * canvas.ring(3)[:, None]
    for radius_px, colour in ((7.5, ground), (5, berry)):
        fill(image, (berries + radius_px * canvas.ring(12)).reshape(-1, 12), colour)
    return canvas.grained(image, rng, 3)


def marble(rng: np.random.Generator) -> np.ndarray:
    """Marbled endpaper: stripes of ink, combed into feathers and stirred."""
    inks = palette("12203f fbf0d9 8c1230 f3b84b 0c5460 fdf6e8 1b1630 f2a58e")
    points = canvas.pixel_points()
    for centre in scattered(rng, 260, 0.3)[:12].astype(np.complex64):
        away = points - centre
        turn = float(rng.choice([-2.4, 2.4])) * np.exp(-((abs(away) / 85) ** 2))
        points = centre + away * (np.cos(turn) + np.complex64(1j) * np.sin(turn))
    height_px = points.imag + 24 * abs(np.sin(points.real / 17)) + 12 * canvas.noise(rng, 90)
    widths = rng.integers(13, 26, 48)
    stripes = np.repeat(inks[np.arange(len(widths)) % len(inks)], widths, axis=0)[:, None]
    image = canvas.warped(stripes, 1j * (height_px + 100))
    return canvas.grained(cv2.GaussianBlur(image, (0, 0), 0.6), rng, 3)
