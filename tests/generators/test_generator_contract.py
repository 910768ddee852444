"""What every registered generator must do, judged by a real decoder."""

import numpy as np
import pytest
import zxingcpp

import harness
from harness.images import to_luma
from harness.registry import method_class, registered

PAYLOAD = "é 007".encode()


@pytest.fixture(params=list(registered("generator")))
def make(request, design, small, tmp_path):
    name = request.param
    parameters = {"version": 2, "level": "M", "module_px": 8}
    if name == "files":
        harness.generate("plain", PAYLOAD, out=tmp_path / "code.png", **parameters)
        parameters = {"paths": tmp_path / "code.png"}
    elif method_class("generator", name).uses_all_cores:
        parameters = small | parameters
    return lambda: harness.generate(name, PAYLOAD, content=design.content, style=design.style, **parameters)


def test_the_code_reads_lies_where_it_says_and_repeats(make, design):
    pictures = design.content.copy(), design.style.copy()
    code = make()
    barcode = zxingcpp.read_barcode(to_luma(code.image))
    assert (barcode.bytes, barcode.extra["Version"], barcode.extra["ECLevel"]) == (PAYLOAD, "2", "M")
    assert code.payload == PAYLOAD

    found = barcode.position
    corners = [
        (point.x, point.y)
        for point in (found.top_left, found.top_right, found.bottom_right, found.bottom_left)
    ]
    assert np.abs(code.corners - corners).max() < 4
    assert code.corners.min() >= 4 * 8 - 1  # the quiet zone

    clean = np.pad(~code.matrix, 4, constant_values=True).repeat(3, 0).repeat(3, 1).astype(np.uint8) * 255
    assert zxingcpp.read_barcode(clean).extra["UEC"] == 1
    assert np.array_equal(make().image, code.image)
    assert np.array_equal(pictures, (design.content, design.style))
