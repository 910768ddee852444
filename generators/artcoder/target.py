"""The symbol that a stylised code must show, and the check that it does."""

from harness.decoders.zxing import ZXing
from harness.images import square, to_luma
from harness.payloads import is_payload
from harness.qr import Level, reshuffle, side_modules
from harness.types import Code, Design, Matrix


def code_target(design: Design, version: int, level: Level) -> Matrix:
    """The valid symbol most like the picture, its blackest and whitest modules first, as in Xu et al."""
    assert design.content is not None
    grey = square(to_luma(design.content), side_modules(version)).astype(float)
    return reshuffle(design.payload, version, level, grey < 127.5, abs(grey - 127.5))


def is_readable(code: Code) -> bool:
    read = ZXing().decode(to_luma(code.image))
    return read is not None and code.payload is not None and is_payload(read, code.payload)
