"""Any picture file as the upright, opaque sRGB that a person sees when it is opened."""

import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, UnidentifiedImageError

from harness.disk import replacing
from harness.errors import InputError
from harness.images.colour import as_seen
from harness.images.pixels import to_luma
from harness.images.raster import read_raster
from harness.images.vector import Drawing, pdf_drawings, svg_drawing
from harness.types import Luma, Rgb

BUILTIN_PREFIX = "builtin:"
PAGE_SIDE_PX = 1600  # along the longer side of an SVG or a PDF page
IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".avif", ".tif", ".tiff", ".gif", ".bmp", ".pgm", ".ppm"}
    | {".heic", ".heif", ".svg", ".svgz", ".pdf"}
)
_HEAD_BYTES = 256
_SAVE_OPTIONS: dict[str, dict[str, Any]] = {
    ".png": {"compress_level": 3},
    ".webp": {"lossless": True},
    **{suffix: {"quality": 95, "subsampling": 0} for suffix in (".jpg", ".jpeg")},
    **{suffix: {} for suffix in (".tif", ".tiff", ".bmp")},
}


def load_picture(name: str | Path) -> Rgb:
    """A file, or a built-in picture such as "builtin:cat"."""
    if str(name).startswith(BUILTIN_PREFIX):
        from harness.images.builtin import builtin_picture

        return builtin_picture(str(name).removeprefix(BUILTIN_PREFIX))
    return load_image(name)


def load_image(path: str | Path) -> Rgb:
    """The file's first page or frame."""
    return _rgb(_load(Path(path), grey=False))


def load_luma(path: str | Path) -> Luma:
    image = _load(Path(path), grey=True)
    return np.array(image) if image.mode == "L" else to_luma(np.asarray(image))


def vector_pages(path: Path) -> list[Callable[[int], Rgb]]:
    """For each page of an SVG or a PDF, a function that draws it so many pixels long. Else nothing."""

    def draw(drawing: Drawing, long_side_px: int) -> Rgb:
        with _naming(path):
            return _rgb(as_seen(drawing(long_side_px)))

    with _naming(path):
        return [partial(draw, drawing) for drawing in _drawings(path, _head(path))]


def save_image(image: Rgb | Luma, path: Path) -> None:
    options = save_options(path)
    with replacing(path) as scratch:
        Image.fromarray(image).save(scratch, **options)


def save_options(path: Path) -> dict[str, Any]:
    if path.suffix.lower() not in _SAVE_OPTIONS:
        raise InputError(f"{path}: the name must end in one of {', '.join(_SAVE_OPTIONS)}")
    return _SAVE_OPTIONS[path.suffix.lower()]


def _rgb(image: Image.Image) -> Rgb:
    return np.array(image if image.mode == "RGB" else image.convert("RGB"))


def _load(path: Path, grey: bool) -> Image.Image:
    with _naming(path):
        head = _head(path)
        drawings = _drawings(path, head)
        return as_seen(drawings[0](PAGE_SIDE_PX) if drawings else read_raster(path, head, grey))


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        if head := file.read(_HEAD_BYTES):
            return head
    raise InputError("the file is empty")


def _drawings(path: Path, head: bytes) -> list[Drawing]:
    start = head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")  # past any byte-order mark
    if start.startswith(b"%PDF-"):
        return pdf_drawings(path)
    if head.startswith((b"%!PS", b"\xc5\xd0\xd3\xc6")):
        raise InputError("EPS cannot be read: export it as PDF, SVG or PNG")
    if start.lower().startswith((b"<!doctype html", b"<html")):
        raise InputError("it holds a web page, not a picture")
    is_gzipped = head.startswith(b"\x1f\x8b")
    is_xml = start.startswith(b"<") and head[4:8] != b"ftyp"
    return [svg_drawing(path, is_gzipped)] if is_xml or is_gzipped else []


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Whatever goes wrong becomes one message with the file's name and the cause."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except UnidentifiedImageError:
        raise InputError(f"{path}: not a picture, or its start is damaged") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error, zlib.error) as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged or cut short ({error})"
        raise InputError(f"{path}: {cause}") from error
