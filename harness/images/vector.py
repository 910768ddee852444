"""SVG and PDF drawn as pixels, at a size that does not depend on the units they were saved in."""

import io
from xml.etree import ElementTree

from PIL import Image

_LONG_SIDE_PX = 2400
_MAX_SVG_BYTES = 50_000_000


def render_svg(data: bytes) -> Image.Image:
    import resvg_py

    if len(data) > _MAX_SVG_BYTES:
        raise OSError(0, f"larger than the limit of {_MAX_SVG_BYTES // 10**6} MB for an SVG")
    root = ElementTree.fromstring(data)
    for element in root.iter():
        for name, target in element.items():
            # The renderer would read any file that a link names. Hyperlinks draw nothing.
            is_link = name.rpartition("}")[2] == "href" and element.tag.rpartition("}")[2] != "a"
            if is_link and not _is_embedded(target.strip()):
                raise OSError(0, f"it links to {target[:80]!r}; embed the picture as PNG or JPEG instead")
    png = resvg_py.svg_to_bytes(
        svg_string=ElementTree.tostring(root, encoding="unicode"),
        width=_LONG_SIDE_PX,
        height=_LONG_SIDE_PX,
        dpi=96,
        background="#fff",
    )
    return Image.open(io.BytesIO(png)).convert("RGB")


def _is_embedded(target: str) -> bool:
    return target.startswith(("#", "data:")) and ".." not in target


def render_pdf(data: bytes) -> Image.Image:
    """The first page."""
    import pypdfium2

    with pypdfium2.PdfDocument(data) as document:
        page = document[0]
        return page.render(scale=_LONG_SIDE_PX / max(page.get_size())).to_pil().convert("RGB")
