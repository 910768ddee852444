"""Styles in a few flat inks, cut or printed."""

import cv2
import numpy as np

from harness.images.styles import canvas
from harness.images.styles.canvas import SIDE_PX, blank, fill, palette, petal, ring, scattered


def papercut(rng: np.random.Generator) -> np.ndarray:
    """Window flowers cut from red paper: petals, crescents, pearls and saw teeth."""
    red, paper = palette("a30d18 fff6e6")
    image = blank(red)
    sprigs = scattered(rng, 17, 0.2)
    heading = np.exp(1.5j * canvas.value_at(canvas.noise(rng, 120), sprigs))
    fill(image, sprigs[:, None] + 19 * heading[:, None] * petal(0.4, 0.15), paper)
    cuts = [  # outline pointing outwards, and the room that it needs, in ring widths
        (petal(0.55, lean=1.5), 0.8),
        (petal(0.42, 0.25) * (1 + 0.55j), 0.75),
        (np.array([0.05 - 0.3j, 1, 0.05 + 0.3j]), 0.8),
        (0.5 + 0.33 * ring(12), 0.95),
        (0.2 + 0.7j - 1.4j * petal(0.34, 0.35), 1.55),
    ]
    for centre in rng.permutation(scattered(rng, 150, 0.15)):
        edges_px = 8 + np.cumsum([0, *rng.uniform(17, 27, rng.integers(3, 5))]) * 0.88
        scallops = (centre + (edges_px[-1] + 1) * ring(22))[:, None]
        fill(image, scallops + 15 * ring(12), paper)
        fill(image, scallops + 10 * ring(12), red)
        fill(image, centre + edges_px[-1] * ring(48)[None], red)
        kinds = [0, *rng.permutation(len(cuts))]
        for inner_px, outer_px, kind in zip(edges_px, edges_px[1:], kinds, strict=False):
            (outline, room), width_px = cuts[kind], outer_px - inner_px - 3
            directions = ring(int(np.pi * (inner_px + outer_px) / (room * width_px)))
            fill(image, centre + directions[:, None] * (inner_px + width_px * outline), paper)
        fill(image, centre + 4.5 * ring(12)[None], paper)
    return canvas.grained(canvas.embossed(image, -image[..., 1].astype(float), 0.1), rng, 2.5)


def waves(rng: np.random.Generator) -> np.ndarray:
    """A woodcut sea: curling swells in Prussian blue, each crested with claws of foam."""
    ink, blue, pale, foam = palette("0b1c3d 1d5590 9cc7d6 fbf3dc")
    image = blank(ink)
    along = np.linspace(0, 1, 56)
    for centre in scattered(rng, 92, 0.25):
        radius_px, turn = rng.uniform(66, 84), np.exp(1j * rng.uniform(0, 2 * np.pi))
        crest = ring(26, rng.random())[12:, None]
        claws = centre + crest * (
            radius_px - 8 + rng.uniform(19, 30, crest.shape) * petal(0.5, -0.3) * 1j**0.35
        )
        fill(image, claws + 2.5 * crest * (1 + 1j), ink)
        fill(image, claws - 2.5j * crest, ink)
        fill(image, claws, foam)
        fill(image, centre + radius_px * ring(48)[None], foam)
        fill(image, centre + (radius_px - 6) * ring(48)[None], ink)
        spiral = (3 + (radius_px - 12) * along) * np.exp(-1.9j * np.pi * along) * turn
        swell = 1 + 0.5 * np.sin(rng.uniform(9, 16) * along + rng.uniform(0, 6, (4, 1)))
        gouge = 3.6 * np.sin(np.pi * along).clip(0) ** 0.6 * swell * spiral / abs(spiral)
        arms = ring(4)[:, None] * np.hstack([spiral + gouge, (spiral - gouge)[:, ::-1]])
        fill(image, centre + arms, np.array([foam, blue, foam, pale]))
    spray = scattered(rng, 48)
    fill(image, spray[:, None] + rng.uniform(1.5, 4, (len(spray), 1)) * ring(10), foam)
    sway = 7 * canvas.noise(rng, 110) + 9j * canvas.noise(rng, 110)
    return canvas.grained(canvas.warped(image, canvas.pixel_points() + sway), rng, 4)


def bauhaus(rng: np.random.Generator) -> np.ndarray:
    """A poster of discs, quadrants and triangles."""
    dark, light = palette("15161d 15161d 173f8a c22a1e"), palette("f7efdc f7efdc f6bd2b f4c7b0")
    arc = np.exp(0.5j * np.pi * np.linspace(0, 1, 12))
    square = np.array([0, 1, 1 + 1j, 1j])
    motifs = [
        np.append(arc, 0),
        square[:3],
        0.5 + 0.5j + 0.36 * ring(20),
        0.5 + 0.5 * ring(24)[:13],
        np.concatenate([arc, 0.5 * arc[::-1]]),
        np.concatenate([arc, 1 + 1j - arc]),
    ]
    image, tile_px = blank(light[0]), 24
    for row, column in np.ndindex(SIDE_PX // tile_px, SIDE_PX // tile_px):
        ground, figure = (dark[rng.integers(4)], light[rng.integers(4)])[:: 1 if rng.random() < 0.5 else -1]
        left, top = column * tile_px, row * tile_px
        cv2.rectangle(image, (left, top, tile_px, tile_px), ground.tolist(), cv2.FILLED)
        motif = (motifs[rng.integers(len(motifs))] - 0.5 - 0.5j) * 1j ** rng.integers(4) + 0.5 + 0.5j
        fill(image, left + 1j * top + (tile_px - 1) * motif[None], figure)
    return canvas.grained(image, rng, 3)
