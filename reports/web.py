"""What every page is made with: escaping templates, and pictures held within the page."""

import base64
import io
from typing import Any

from PIL import Image

from harness.terminal import printable


def render(template: str, **values: Any) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    pages = Environment(
        loader=PackageLoader("reports"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    pages.filters["printable"] = lambda text: printable(str(text))
    return pages.get_template(template).render(**values)


def thumbnail_url(image: Image.Image, most_px: tuple[int, int]) -> str:
    image.thumbnail(most_px)
    image.save(webp := io.BytesIO(), "WEBP", quality=85, method=0)
    return data_url(webp.getvalue(), "webp")


def data_url(data: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
