"""Printed matter and man-made patterns with no code in them: what a localizer most easily mistakes."""

import string
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from harness.types import Luma
from localizers.data.symbols import log_uniform

_FONTS = (
    *("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSansMono", "DejaVuSansMono-Bold"),
    *("DejaVuSerif", "DejaVuSerif-Bold", "STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic", "cmss10"),
)
_ALPHABETS = (
    *["eeeettaaooiinnsshhrrdlcumwfgypbvk"] * 4,
    string.ascii_uppercase,
    string.digits + string.ascii_uppercase,
    string.digits + "%#$/()",
)


@cache
def _font(name: str, size_px: int) -> ImageFont.FreeTypeFont:
    spec = find_spec("matplotlib")  # for its fonts only, so not imported
    assert spec and spec.origin
    path = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{name}.ttf"
    return ImageFont.truetype(path, size_px, layout_engine=ImageFont.Layout.BASIC)


def draw_text(width: int, height: int, size_px: int, rng: np.random.Generator) -> Luma:
    """Lines of nonsense words, black on white."""
    page = Image.new("L", (width, height), 255)
    pen, font = ImageDraw.Draw(page), _font(_FONTS[rng.integers(len(_FONTS))], size_px)
    letters = list(_ALPHABETS[rng.integers(len(_ALPHABETS))])
    letters += [" "] * (len(letters) // 5)
    for top in np.arange(0, height, size_px * rng.uniform(0.95, 1.6)):
        count = 2.6 * width / size_px * (1 if rng.random() < 0.75 else rng.random())
        pen.text((0, top), "".join(rng.choice(letters, int(count) + 1)), fill=0, font=font)
    return np.array(page)


def draw_sheet(side_px: int, rng: np.random.Generator) -> Luma:
    """A page or package: panels of text, bars, tables, tiles and shapes."""
    sheet = np.full((side_px, side_px), 255, np.uint8)
    for place in range(rng.integers(1, 12)):
        width, height = rng.integers(side_px // 10, side_px * 2 // 3, 2) if place else (side_px, side_px)
        left, top = rng.integers(side_px - width + 1), rng.integers(side_px - height + 1)
        painter = _PAINTERS[rng.integers(len(_PAINTERS))]
        panel = painter(int(width), int(height), rng)
        if place and rng.random() < 0.4:
            margin = int(rng.integers(3, 20))
            cv2.rectangle(panel, (0, 0), (int(width), int(height)), 255 * int(rng.random() < 0.6), margin)
        sheet[top : top + height, left : left + width] = 255 - panel if rng.random() < 0.15 else panel
    return sheet


def _text(width: int, height: int, rng: np.random.Generator) -> Luma:
    return draw_text(width, height, round(log_uniform(rng, 8, 70)), rng)


def _ideographs(width: int, height: int, rng: np.random.Generator) -> Luma:
    """Square glyphs of many strokes, as in Chinese print."""
    cell = round(log_uniform(rng, 10, 50))
    glyphs = np.full((24, 40, 36), 255, np.uint8)
    for glyph in glyphs:
        for x, y, across, down in rng.integers(2, 33, (rng.integers(4, 11), 4)).tolist():
            end = ((across, y), (x, down), (across, down))[rng.integers(5) // 2]
            cv2.line(glyph, (x, y), end, 0, 2 + cell % 2)
    rows, columns = height // cell + 1, width // cell + 1
    page = glyphs[rng.integers(24, size=(rows, columns))].transpose(0, 2, 1, 3).reshape(rows * 40, -1)
    return cv2.resize(page, (width, height), interpolation=cv2.INTER_AREA)


def _bars(width: int, height: int, rng: np.random.Generator) -> Luma:
    row = 255 * (rng.random((1, int(width / log_uniform(rng, 1.5, 8)) + 2)) < 0.5).astype(np.uint8)
    return cv2.resize(np.repeat(row, 4, axis=1), (width, height), interpolation=cv2.INTER_AREA)


def _table(width: int, height: int, rng: np.random.Generator) -> Luma:
    panel = _text(width, height, rng) if rng.random() < 0.5 else np.full((height, width), 255, np.uint8)
    pitch, line = round(log_uniform(rng, 8, 70)), int(rng.integers(1, 4))
    panel[np.arange(height) % pitch < line] = 0
    panel[:, np.arange(width) % (pitch * rng.choice([1, 1, 3])) < line] = 0
    return panel


def _tiles(width: int, height: int, rng: np.random.Generator) -> Luma:
    """A repeated motif, some copies lighter than others: windows, keys, tiles, fabric."""
    cell = round(log_uniform(rng, 5, 60))
    motif = cv2.resize(_shapes(48, 48, rng), (cell, cell), interpolation=cv2.INTER_AREA)
    counts = (height // cell + 1, width // cell + 1)
    tones = (1 - rng.random(counts) * rng.choice([0, 0.4, 1])).astype(np.float32)
    if rng.random() < 0.3:
        tones, motif = (np.indices(counts).sum(0) % 2).astype(np.float32), np.full_like(motif, 255)
    return np.ascontiguousarray(np.kron(tones, motif)[:height, :width], np.uint8)


def _shapes(width: int, height: int, rng: np.random.Generator) -> Luma:
    panel = np.full((height, width), 255, np.uint8)
    for _ in range(round(log_uniform(rng, 2, max(4, width * height / 800)))):
        centre = (rng.random(2) * (width, height)).astype(int)
        radius, kind = round(log_uniform(rng, 4, 50)), rng.integers(4)
        tone, line = (0, 0, 255, rng.uniform(0, 255))[rng.integers(4)], (-1, -1, 1, 2, 5)[rng.integers(5)]
        if kind == 0:
            cv2.circle(panel, centre.tolist(), radius, tone, line, cv2.LINE_AA)
        elif kind == 1:
            end = centre + rng.integers(-3 * radius, 3 * radius, 2)
            cv2.line(panel, centre.tolist(), end.tolist(), tone, abs(line), cv2.LINE_AA)
        else:
            cv2.rectangle(
                panel, (centre - radius).tolist(), (centre + radius // kind * 2).tolist(), tone, line
            )
    return panel


def _blotches(width: int, height: int, rng: np.random.Generator) -> Luma:
    """Marble, carpet, foliage or a halftone print."""
    grain = log_uniform(rng, 1.5, 14)
    field: np.ndarray = rng.standard_normal((int(height / grain) + 2, int(width / grain) + 2), np.float32)
    field = cv2.resize(field, (width, height), interpolation=cv2.INTER_CUBIC)
    return np.clip(rng.uniform(90, 220) + field * log_uniform(rng, 30, 600), 0, 255).astype(np.uint8)


_PAINTERS = (*[_text] * 6, _ideographs, _bars, _table, _table, _tiles, _tiles, _shapes, _shapes, _blotches)
