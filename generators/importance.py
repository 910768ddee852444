"""Which modules of a picture matter most to the eye. Every map runs from 0 to 1, one value a module."""

import cv2
import numpy as np

from generators.drawing import module_means, offsets_px
from harness.images import resize, to_luma
from harness.types import Rgb

_MODULE_PX = 6  # edges are found at one scale, whatever size the code is drawn at
_COLOUR_STEPS = 8


def edges(picture: Rgb, modules: int) -> np.ndarray:
    """Density of Canny edges."""
    luma = resize(to_luma(picture), modules * _MODULE_PX, modules * _MODULE_PX)
    lines = cv2.Canny(cv2.GaussianBlur(luma, (0, 0), 1), 30, 90)
    return _normalised(cv2.GaussianBlur(module_means(lines.astype(np.float32), _MODULE_PX), (0, 0), 0.7))


def saliency(picture: Rgb, modules: int) -> np.ndarray:
    """How far a module's colour is from all the picture's others (global colour contrast)."""
    # Not Lab, whose tables take OpenCV longer to set up than a whole code takes to make.
    pixels = cv2.cvtColor(resize(picture, modules, modules), cv2.COLOR_RGB2YCrCb).reshape(-1, 3)
    colours, colour_of, counts = np.unique(
        pixels // _COLOUR_STEPS, axis=0, return_inverse=True, return_counts=True
    )
    contrast = np.linalg.norm(colours.astype(np.float32) - colours[:, None], axis=-1) @ counts
    return _normalised(cv2.GaussianBlur(contrast[colour_of].reshape(modules, modules), (0, 0), 1))


def centrality(modules: int) -> np.ndarray:
    squares = offsets_px(modules) ** 2
    return _normalised(-(squares + squares[:, None]))


def _normalised(values: np.ndarray) -> np.ndarray:
    return (values - values.min()) / max(float(np.ptp(values)), 1e-3)
