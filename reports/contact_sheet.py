"""A gallery as one picture, for a paper or a slide."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from harness.images import load_image
from harness.types import Rgb
from reports.document import Gallery
from reports.plotting import plot_text

_TILE_PX, _CAPTION_PX = 360, 26


def contact_sheet(gallery: Gallery, folder: Path) -> Rgb:
    rows = -(-len(gallery.pictures) // gallery.columns)
    sheet = Image.new("RGB", (gallery.columns * _TILE_PX, rows * (_TILE_PX + _CAPTION_PX)), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(19)
    for index, (file, caption) in enumerate(gallery.pictures):
        row, column = divmod(index, gallery.columns)
        left, top = column * _TILE_PX, row * (_TILE_PX + _CAPTION_PX)
        picture = Image.fromarray(load_image(folder / file))
        sheet.paste(
            ImageOps.pad(picture, (_TILE_PX, _TILE_PX), Image.Resampling.LANCZOS, "white"), (left, top)
        )
        pen.text((left + _TILE_PX / 2, top + _TILE_PX), plot_text(caption), "black", font, anchor="mt")
    return np.asarray(sheet)
