import json

import numpy as np
import pypdfium2
import pytest
import segno
from PIL import Image

from generators.files import Files
from harness.errors import InputError
from harness.types import Design, rectangle

PAYLOAD = "https://example.com/abc"


def code_of(path, **parameters):
    return Files(paths=path, **parameters).generate(Design(b"ignored"))


def test_a_huge_export_is_cropped_and_reduced(tmp_path):
    segno.make_qr(PAYLOAD, version=2).save(tmp_path / "a.png", scale=50, border=20)
    code = code_of(tmp_path / "a.png")
    assert (code.payload, code.image.shape) == (PAYLOAD.encode(), (16 * 39, 16 * 39, 3))
    assert (code.corners == rectangle(112, 112, 400, 400)).all()
    assert ((code.image[120:512:16, 120:512:16, 0] == 0) == code.matrix).all()


def test_an_unreadable_picture_is_kept_and_trimmed(tmp_path):
    noise = np.random.default_rng(0).integers(0, 200, (90, 90), np.uint8)
    Image.fromarray(np.pad(noise, 10, constant_values=255)).save(tmp_path / "a.png")
    code = code_of(tmp_path / "a.png")
    assert code.payload is None and (code.corners == rectangle(10, 10, 90, 90)).all()
    assert code_of(tmp_path / "a.png", payload="meant").payload == b"meant"


@pytest.mark.parametrize("size", [(1, 1), (900, 1), (2, 3000), (60, 60)])
def test_a_blank_picture_of_any_shape_is_kept(tmp_path, size):
    Image.new("L", size).save(tmp_path / "a.png")
    assert code_of(tmp_path / "a.png").payload is None


def test_a_typed_payload_matches_a_code_in_latin_1(tmp_path):
    segno.make_qr("café").save(tmp_path / "a.png", scale=4)
    assert code_of(tmp_path / "a.png", payload="café").payload == b"caf\xe9"
    assert code_of(tmp_path / "a.png", payload="tea").payload == b"tea"


def test_a_small_code_on_a_large_svg_page_is_redrawn(tmp_path):
    symbol = segno.make_qr(PAYLOAD, version=3).svg_inline().replace("<svg", '<svg x="700" y="1000"')
    (tmp_path / "a.svg").write_text(
        f'<svg width="841mm" height="1189mm" viewBox="0 0 841 1189">{symbol}</svg>'
    )
    code = code_of(tmp_path / "a.svg")
    assert code.payload == PAYLOAD.encode() and np.ptp(code.corners[:, 0]) > 7 * 29


def test_a_small_code_on_a_large_pdf_page_is_redrawn(tmp_path):
    segno.make_qr(PAYLOAD, version=3).save(tmp_path / "a.pdf", scale=3)
    document = pypdfium2.PdfDocument((tmp_path / "a.pdf").read_bytes())
    document[0].set_mediabox(-900, -300, 300, 1400)
    document.save(tmp_path / "a.pdf")
    code = code_of(tmp_path / "a.pdf")
    assert code.payload == PAYLOAD.encode() and np.ptp(code.corners[:, 0]) > 11 * 29


def test_a_code_on_a_later_pdf_page_is_found(tmp_path):
    segno.make_qr(PAYLOAD).save(tmp_path / "a.png", scale=4)
    blank = Image.new("L", (200, 280), 255)
    blank.save(tmp_path / "a.pdf", save_all=True, append_images=[Image.open(tmp_path / "a.png")])
    assert code_of(tmp_path / "a.pdf").payload == PAYLOAD.encode()


def test_a_missing_file_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        code_of(tmp_path / "a.png")


def test_published_artistic_codes_are_all_read(shared_data):
    payloads = json.loads((shared_data / "stylised" / "payloads.json").read_text())
    for name, payload in payloads.items():
        assert payload is None or code_of(shared_data / "stylised" / name).payload == payload.encode()
