"""Small operations on pixel arrays."""

import cv2
import numpy as np

from harness.types import Luma, Rgb


def to_luma(image: Rgb) -> Luma:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def resize(image: np.ndarray, width_px: int, height_px: int) -> np.ndarray:
    shrinking = width_px < image.shape[1]
    return cv2.resize(
        image, (width_px, height_px), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
    )


def square(image: np.ndarray, side_px: int) -> np.ndarray:
    """The largest centred square of the image, at the given size."""
    height, width = image.shape[:2]
    side = min(height, width)
    top, left = (height - side) // 2, (width - side) // 2
    return resize(image[top : top + side, left : left + side], side_px, side_px)
