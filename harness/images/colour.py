"""Any pixel format as the opaque 8-bit sRGB that a person sees."""

import io

import numpy as np
from PIL import Image, ImageOps

from harness.errors import InputError
from harness.types import Rgb

_BARELY_VISIBLE = 225  # on white, artwork with no grey darker than this is meant for a dark ground


def as_rgb(picture: np.ndarray | Image.Image) -> Rgb:
    """A PIL image, or a grey, RGB or RGBA array: 8 or 16 bits, floats up to 1 or 255, or True for white."""
    image = ImageOps.exif_transpose(picture) if isinstance(picture, Image.Image) else _from_array(picture)
    return to_array(as_seen(image))


def to_array(image: Image.Image) -> Rgb:
    return np.array(image if image.mode == "RGB" else image.convert("RGB"))


def _from_array(values: np.ndarray) -> Image.Image:
    if values.shape[2:] == (1,):
        values = values[..., 0]
    is_picture = values.ndim >= 2 and values.shape[2:] in ((), (3,), (4,)) and values.dtype.kind in "buif"
    if not (is_picture and values.size and np.isfinite(values).all()):
        raise InputError(
            f"an array of {values.dtype} with shape {values.shape} is not a picture: "
            "give finite numbers, as height x width or height x width x 3 or 4"
        )
    if values.dtype != np.uint8:
        brightest = values.max()
        white = 1 if brightest < 2 else 255 if brightest < 300 else 65535  # filters overshoot a little
        values = (values.astype(np.float32) * (255 / white)).round().clip(0, 255).astype(np.uint8)
    return Image.fromarray(values)


def as_seen(image: Image.Image) -> Image.Image:
    """In mode L or RGB."""
    if image.mode.startswith("I;16"):  # convert() would clip it to white
        values = np.asarray(image)
        see_through = values == image.info.get("transparency", -1)
        return Image.fromarray(np.where(see_through, 255, values >> 8).astype(np.uint8))
    if image.mode in ("I", "F"):
        return _from_array(np.asarray(image))
    if image.has_transparency_data:
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        on_white = _over(layer, "white")
        return on_white if any(on_white.convert("L").histogram()[:_BARELY_VISIBLE]) else _over(layer, "black")
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        return _from_inks(image, profile)
    if image.mode in ("L", "RGB"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def _over(layer: Image.Image, ground: str) -> Image.Image:
    page = Image.new("RGB", layer.size, ground)
    page.paste(layer, mask=layer)
    return page


def _from_inks(image: Image.Image, profile: bytes) -> Image.Image:
    """Inks are far from the naive formula's colours: cyan prints much darker than (0, 255, 255)."""
    from PIL import ImageCms

    try:
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    except ImageCms.PyCMSError as error:
        raise ValueError(f"colour profile: {error}") from error
