"""Any picture file as the upright, opaque sRGB that a person sees when it is opened."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from harness.disk import replacing
from harness.errors import InputError, UnavailableError
from harness.images.pixels import to_luma
from harness.images.vector import render_pdf, render_svg
from harness.types import Luma, Rgb

MAX_MEGAPIXELS = 120
BUILTIN_PREFIX = "builtin:"
_RASTER_FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "TIFF", "GIF", "BMP", "PPM")
_HEIC_SUFFIXES = (".heic", ".heif")
IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".avif", ".tif", ".tiff", ".gif", ".bmp", ".pgm", ".ppm"}
    | {".svg", ".pdf", *_HEIC_SUFFIXES}
)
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
    return np.array(_load(Path(path)).convert("RGB"))


def load_luma(path: str | Path) -> Luma:
    image = _load(Path(path))
    return np.array(image) if image.mode == "L" else to_luma(np.asarray(image))


def save_image(image: Rgb | Luma, path: Path) -> None:
    options = save_options(path)
    with replacing(path) as scratch:
        Image.fromarray(image).save(scratch, **options)


def save_options(path: Path) -> dict[str, Any]:
    if path.suffix.lower() not in _SAVE_OPTIONS:
        raise InputError(f"{path}: the name must end in one of {', '.join(_SAVE_OPTIONS)}")
    return _SAVE_OPTIONS[path.suffix.lower()]


def _load(path: Path) -> Image.Image:
    """The picture in mode L or RGB."""
    try:
        return _as_seen(_open(path))
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except UnidentifiedImageError:
        cause = "the file is empty" if not path.stat().st_size else "not a picture, or its start is damaged"
        raise InputError(f"{path}: {cause}") from None
    except Image.DecompressionBombError:
        raise InputError(f"{path}: larger than the limit of {MAX_MEGAPIXELS} megapixels") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged or cut short ({error})"
        raise InputError(f"{path}: {cause}") from error


def _open(path: Path) -> Image.Image:
    suffix = path.suffix.lower()
    if suffix == ".svg":
        return render_svg(path.read_bytes())
    if suffix == ".pdf":
        return render_pdf(path.read_bytes())
    formats = (*_RASTER_FORMATS, _heic_format(path)) if suffix in _HEIC_SUFFIXES else _RASTER_FORMATS
    with warnings.catch_warnings(action="ignore"), Image.open(path, formats=formats) as image:
        if image.width * image.height > MAX_MEGAPIXELS * 1e6:
            raise Image.DecompressionBombError
        ImageOps.exif_transpose(image, in_place=True)
        image.load()
        return image


def _heic_format(path: Path) -> str:
    try:
        import pillow_heif
    except ImportError:
        raise UnavailableError(f"{path}: HEIC needs an extra package: pip install pillow-heif") from None
    pillow_heif.register_heif_opener()
    return "HEIF"


def _as_seen(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # convert() would clip 16-bit grey to white
        values = np.asarray(image)
        see_through = values == image.info.get("transparency", -1)
        return Image.fromarray(np.where(see_through, 255, values >> 8).astype(np.uint8))
    if image.mode == "F":
        return Image.fromarray((255 * np.asarray(image).clip(0, 1)).round().astype(np.uint8))
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert(
            "RGB"
        )
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        from PIL import ImageCms

        # Inks are far from the naive formula's colours: cyan prints much darker than (0, 255, 255).
        srgb = ImageCms.createProfile("sRGB")
        try:
            return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
        except ImageCms.PyCMSError as error:
            raise ValueError(f"colour profile: {error}") from error
    return image if image.mode in ("L", "RGB") else image.convert("RGB")
