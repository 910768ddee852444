"""Pixel formats, known by their bytes and not by their names."""

import warnings
from pathlib import Path
from typing import IO

from PIL import Image, ImageOps

from harness.errors import InputError, UnavailableError

MAX_MEGAPIXELS = 120
# Pillow opens more, but some of the rest run other programs.
_FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "PPM")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis")


def open_raster(file: IO[bytes], head: bytes) -> Image.Image:
    """The picture with only its header read. `head` is the file's first bytes."""
    is_heic = head[4:8] == b"ftyp" and any(brand in head[8:40] for brand in _HEIC_BRANDS)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(file, formats=(_heic_format(),) if is_heic else _FORMATS)
        if image.width * image.height <= MAX_MEGAPIXELS * 1e6:
            return image
    except Image.DecompressionBombError:
        pass
    raise InputError(f"larger than the limit of {MAX_MEGAPIXELS} megapixels")


def read_raster(path: Path, head: bytes, grey: bool) -> Image.Image:
    """The first frame, upright."""
    # Given a path, Pillow maps an uncompressed TIFF into memory, and then gets its rotation wrong.
    with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
        image = open_raster(file, head)
        if grey:
            image.draft("L", None)  # a JPEG's colour is then never decoded
        ImageOps.exif_transpose(image, in_place=True)
        image.load()
        return image


def _heic_format() -> str:
    try:
        import pillow_heif
    except ImportError:
        raise UnavailableError("HEIC needs an extra package: pip install pillow-heif") from None
    pillow_heif.register_heif_opener()
    return "HEIF"
