"""The symbol that a stylised code must show, and the check that it does."""

import numpy as np

from harness.decoders.zxing import ZXing
from harness.errors import GenerationError
from harness.images import square, to_luma
from harness.payloads import is_payload
from harness.qr import Level, reshuffle, side_modules
from harness.types import Code, Matrix, Rgb


def code_target(payload: bytes, version: int, level: Level, content: Rgb) -> Matrix:
    """The valid symbol most like the picture, its blackest and whitest modules first, as in Xu et al."""
    grey = square(to_luma(content), side_modules(version)).astype(float)
    return reshuffle(payload, version, level, grey < 127.5, abs(grey - 127.5))


def require_readable(code: Code, advice: str, fixed_threshold: bool = False) -> None:
    decoder = ZXing(binarizer="FixedThreshold" if fixed_threshold else "LocalAverage")
    read = decoder.decode(np.pad(to_luma(code.image), 32, constant_values=255))  # it may have no quiet zone
    if read is None or code.payload is None or not is_payload(read, code.payload):
        raise GenerationError(f"ZXing cannot read the stylised code: {advice}")
