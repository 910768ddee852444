"""The page of a file that holds a code, drawn large enough to judge it."""

from pathlib import Path

from harness.images import load_image
from harness.images.loading import PAGE_SIDE_PX, vector_pages
from harness.inspection.search import find_symbol
from harness.inspection.symbol import FoundSymbol
from harness.types import Rgb

_LEAST_MODULE_PX, _WANTED_MODULE_PX = 8, 12
_CLOSER_SIDE_PX, _LARGEST_SIDE_PX = 6000, 9000
_PAGES_LOOKED_AT_CLOSER = 2


def find_in_file(path: Path, expected: bytes | None = None) -> tuple[Rgb, FoundSymbol | None]:
    """The first page with a code on it, and its symbol; failing that, the first page."""
    pages = vector_pages(path)
    if not pages:
        image = load_image(path)
        return image, find_symbol(image, expected)
    looks = [(draw, PAGE_SIDE_PX) for draw in pages]
    for draw, side_px in looks + [(draw, _CLOSER_SIDE_PX) for draw in pages[:_PAGES_LOOKED_AT_CLOSER]]:
        image = draw(side_px)
        if found := find_symbol(image, expected):
            if found.grid.module_px >= _LEAST_MODULE_PX:
                return image, found
            image = draw(min(_LARGEST_SIDE_PX, round(side_px * _WANTED_MODULE_PX / found.grid.module_px)))
            return image, find_symbol(image, expected)
    return pages[0](PAGE_SIDE_PX), None
