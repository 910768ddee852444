"""Style pictures drawn from a seed. Their dark and light shapes are about the size of a module."""

from collections.abc import Callable

import numpy as np

from harness.images.styles import inlaid, painted, printed
from harness.types import Rgb

STYLES: dict[str, Callable[[np.random.Generator], np.ndarray]] = {
    "mosaic": inlaid.mosaic,
    "beads": inlaid.beads,
    "glass": inlaid.glass,
    "papercut": printed.papercut,
    "waves": printed.waves,
    "bauhaus": printed.bauhaus,
    "brush": painted.brush,
    "leaves": painted.leaves,
    "marble": painted.marble,
}


def draw_style(name: str) -> Rgb:
    return STYLES[name](np.random.default_rng(0)).clip(0, 255).astype(np.uint8)
