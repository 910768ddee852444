"""Ordinary symbols, by segno, with the choices pinned that it would otherwise make itself."""

import numpy as np
import segno

from harness.errors import InputError
from harness.qr.blocks import Level, block_sizes
from harness.types import Matrix

USUAL_VERSION = 5  # the ArtCoder paper's
_DIGITS = frozenset(b"0123456789")
_ALPHANUMERIC = _DIGITS | frozenset(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ $%*+-./:")


def _mode(payload: bytes) -> str:
    # Never Kanji mode: segno corrupts some bytes that look like Shift-JIS.
    characters = set(payload)
    return "numeric" if characters <= _DIGITS else "alphanumeric" if characters <= _ALPHANUMERIC else "byte"


def message_bits(payload: bytes, version: int) -> int:
    """Length of the mode indicator, the character count and the data (clause 7.4)."""
    size_class = (version > 9) + (version > 26)
    count_bits, data_bits = {
        "numeric": ((10, 12, 14), -(-10 * len(payload) // 3)),
        "alphanumeric": ((9, 11, 13), -(-11 * len(payload) // 2)),
        "byte": ((8, 16, 16), 8 * len(payload)),
    }[_mode(payload)]
    return 4 + count_bits[size_class] + data_bits


def smallest_version(payload: bytes, level: Level) -> int:
    if not payload:
        raise InputError("the payload is empty")
    for version in range(1, 41):
        if message_bits(payload, version) <= 8 * sum(data for data, _ in block_sizes(version, level)):
            return version
    raise InputError(f"a payload of {len(payload)} bytes is too long for any QR code at level {level}")


def choose_version(payload: bytes, level: Level, version: int | None) -> int:
    """`version` if the payload fits it; for None, 5 or the least above it that fits."""
    smallest = smallest_version(payload, level)
    if version is not None and version < smallest:
        raise InputError(
            f"a payload of {len(payload)} bytes is too long for version {version} at level {level}: "
            f"it needs version {smallest} or higher"
        )
    return version or max(smallest, USUAL_VERSION)


def encode(payload: bytes, version: int, level: Level, mask: int | None = None) -> Matrix:
    """The standard symbol; without `mask`, the one that the standard's penalty rules choose."""
    symbol = segno.make_qr(
        payload,
        version=choose_version(payload, level, version),
        error=level,
        mode=_mode(payload),
        mask=mask,
        boost_error=False,
    )
    return np.array(symbol.matrix, bool)
