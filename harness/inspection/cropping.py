"""A user's picture as a `Code` of modest size."""

import cv2
import numpy as np

from harness.images import to_luma
from harness.inspection.grid import mean_side_px
from harness.inspection.search import read_anyhow
from harness.inspection.symbol import FoundSymbol
from harness.types import Code, Corners, Rgb, rectangle

_MARGIN_SIDES = 0.25  # how much of the picture is kept on each side of the symbol
_LARGEST_MODULE_PX, _REDUCED_MODULE_PX = 24, 16
_LARGEST_SYMBOL_PX = 1500
_UNKNOWN_MODULES = 37  # a symbol whose grid was not found is cropped and reduced as if of version 5
_PLAIN_TOLERANCE = 12  # grey levels by which a plain margin may vary, as in a JPEG


def as_code(image: Rgb, found: FoundSymbol | None, payload: bytes | None = None) -> Code:
    """The part of the picture round its symbol. Without `payload`, the one read from it, if any."""
    if found is None:
        image, corners = _cropped(image, _inside_plain_margins(image), _UNKNOWN_MODULES)
        return Code(image, payload or read_anyhow(image), corners)
    corners, matrix = found.corners, found.matrix
    if found.mirrored:
        corners, matrix = found.grid.transposed().corners, None if matrix is None else matrix.T
    turns = int(corners.sum(axis=1).argmin())  # a Code starts at the picture's top left, not the symbol's
    image, corners = _cropped(image, np.roll(corners, -turns, axis=0), found.grid.modules)
    return Code(image, payload or found.payload, corners, None if matrix is None else np.rot90(matrix, turns))


def _cropped(image: Rgb, corners: Corners, modules: int) -> tuple[Rgb, Corners]:
    module_px = mean_side_px(corners) / modules
    margin_px = np.ceil(_MARGIN_SIDES * modules) * module_px
    size_px = np.array(image.shape[1::-1])
    low = np.round(corners.min(axis=0) - margin_px).clip(0, size_px - 1).astype(int)
    high = np.round(corners.max(axis=0) + margin_px).clip(low + 1, size_px).astype(int)
    part = image[low[1] : high[1], low[0] : high[0]]
    if module_px <= min(_LARGEST_MODULE_PX, _LARGEST_SYMBOL_PX / modules):
        return part.copy(), corners - low
    scale = min(_REDUCED_MODULE_PX, _LARGEST_SYMBOL_PX // modules) / module_px
    reduced_px = np.maximum(1, np.round((high - low) * scale)).astype(int)
    reduced = cv2.resize(part, reduced_px.tolist(), interpolation=cv2.INTER_AREA)
    return reduced, (corners - low) * reduced_px / (high - low)


def _inside_plain_margins(image: Rgb) -> Corners:
    luma = to_luma(image)
    ground = int(luma[0, 0])
    marked = ~cv2.inRange(luma, np.array(ground - _PLAIN_TOLERANCE), np.array(ground + _PLAIN_TOLERANCE))
    left, top, width, height = cv2.boundingRect(marked)
    return rectangle(left, top, width, height) if width else rectangle(0, 0, *luma.shape[::-1])
