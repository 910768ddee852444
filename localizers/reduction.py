"""Methods that expect codes of a certain size work on a reduced copy of a large photo."""

from harness.images import resize
from harness.types import Luma


def reduced(luma: Luma, long_side_px: int) -> tuple[Luma, float]:
    """The image with no side longer than `long_side_px`, and its scale."""
    height, width = luma.shape
    scale = long_side_px / max(height, width)
    if scale >= 1:
        return luma, 1.0
    return resize(luma, max(1, round(width * scale)), max(1, round(height * scale))), scale
