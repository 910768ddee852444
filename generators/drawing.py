"""Between a symbol's modules and a picture's pixels."""

import cv2
import numpy as np

from harness.types import Matrix, Rgb

_LUMA_WEIGHTS = np.array([0.299, 0.587, 0.114], np.float32)


def per_pixel(module_values: np.ndarray, module_px: int) -> np.ndarray:
    return module_values.repeat(module_px, axis=0).repeat(module_px, axis=1)


def draw_modules(matrix: Matrix, module_px: int) -> Rgb:
    grey = np.where(matrix, np.uint8(0), np.uint8(255))
    return cv2.cvtColor(per_pixel(grey, module_px), cv2.COLOR_GRAY2RGB)


def otsu_dark(grey: np.ndarray) -> Matrix:
    return cv2.threshold(grey.round().astype(np.uint8), 0, 1, cv2.THRESH_OTSU)[1] == 0
