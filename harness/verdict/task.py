"""What a design is asked to do: be read by these decoders, with this camera, at this size and distance."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.capture import Capture, load_profile
from harness.errors import InputError
from harness.methods import Decoder
from harness.registry import method_class
from harness.yaml_source import Source

_CM_PER_UNIT = {"": 1, "cm": 1, "mm": 0.1, "m": 100, "ft": 30.48} | dict.fromkeys(
    ("in", "inch", "inches", '"'), 2.54
)
# A comma is a decimal mark, but "1,000" could be either and is refused.
_LENGTH = re.compile(r"(\d+,\d\d?|\d+\.?\d*|\.\d+) *(\D*)")


@dataclass(frozen=True)
class Task:
    camera: str
    capture: Capture
    decoders: tuple[str, ...]
    timeout_s: float
    seed: int

    @classmethod
    def of(
        cls,
        size: str | float,
        distance: str | float,
        decoders: str | Iterable[str],
        camera: str | Path,
        timeout_s: float,
        seed: int,
        conditions: dict[str, Any],
    ) -> "Task":
        names = tuple(dict.fromkeys([decoders] if isinstance(decoders, str) else decoders))
        if not names:
            raise InputError("name at least one decoder")
        for name in names:
            decoder_named(name).prepare()
        if not 0 < timeout_s <= 3600:
            raise InputError(f"the time-out is {timeout_s} s, but should be above 0 and at most 3600")
        if seed < 0:
            raise InputError(f"the seed is {seed}, but should not be negative")
        profile = load_profile(camera)
        lengths = {"size_cm": centimetres(size), "distance_cm": centimetres(distance)}
        capture = Source("check").validate(Capture, dict(profile.camera) | lengths | conditions)
        return cls(profile.name, capture, names, timeout_s, seed)


def decoder_named(name: str) -> Decoder:
    return Source(name).validate(method_class("decoder", name), {})


def centimetres(length: str | float) -> float:
    """A number of centimetres, or a length as typed: "30mm", "1.5 in", "2,5 cm"."""
    if not isinstance(length, str):
        return length
    match = _LENGTH.fullmatch(length.strip().lower())
    if not match or match[2] not in _CM_PER_UNIT:
        raise InputError(f"{length!r} is not a length: give a number with cm, mm, m, in or ft, such as 3cm")
    return round(float(match[1].replace(",", ".")) * _CM_PER_UNIT[match[2]], 9)
