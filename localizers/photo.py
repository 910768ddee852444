"""A picture as localizers take it: upright luma, and the JPEG that it came from when there is one."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import ExifTags, JpegImagePlugin

from harness.errors import InputError
from harness.images import load_luma
from harness.images.raster import MAX_MEGAPIXELS
from harness.types import Luma

_JPEG_SUFFIXES = (".jpg", ".jpeg", ".jfif")


@dataclass(frozen=True)
class Photo:
    luma: Luma
    jpeg: bytes | None = None  # only where the file's first component is this luma, block for block


def load_photo(path: Path) -> Photo:
    with suppress(OSError):  # the general loader names the cause
        if path.suffix.lower() in _JPEG_SUFFIXES and (photo := _decode_luma(path.read_bytes())):
            return photo
    return Photo(load_luma(path))


def decode_photo(data: bytes) -> Photo:
    """The contents of a picture file."""
    if photo := _decode_luma(data):
        return photo
    with as_file(data) as path:
        try:
            return Photo(load_luma(path))
        except InputError as error:
            raise InputError(str(error).replace(str(path), "the bytes given")) from error


@contextmanager
def as_file(data: bytes) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "picture"
        path.write_bytes(data)
        yield path


def _decode_luma(data: bytes) -> Photo | None:
    """Several times faster than the general loader, as chroma is skipped. None if not a sound, usual JPEG."""
    try:
        with warnings.catch_warnings(action="ignore"):
            header = JpegImagePlugin.JpegImageFile(io.BytesIO(data))
            is_upright = header.getexif().get(ExifTags.Base.Orientation, 1) == 1
    except (SyntaxError, OSError, ValueError):
        return None
    is_ycc = header.mode == "RGB" and header.info.get("adobe_transform") != 0
    if not (is_ycc or header.mode == "L") or header.width * header.height > MAX_MEGAPIXELS * 1e6:
        return None
    if data.rfind(b"\xff\xd9") < data.rfind(b"\xff\xda"):  # the last scan has no end: cut short
        return None
    luma = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE)
    return None if luma is None else Photo(luma, data if is_upright else None)
