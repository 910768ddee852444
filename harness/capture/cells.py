"""One cell of a scenario's grid, and the random draws that belong to it."""

import json
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np

from harness.capture.profile import Profile
from harness.capture.settings import SPREADS, Capture


@dataclass(frozen=True)
class Cell:
    camera: str
    capture: Capture
    # What differs from the profile's own values. It names the cell, however the scenario spelt it,
    # and keeps the draws paired when a profile is refined.
    conditions: dict[str, Any]

    @classmethod
    def of(cls, profile: Profile, **conditions: Any) -> "Cell":
        capture, usual = profile.capture(**conditions), profile.capture()

        def differs(name: str) -> bool:  # a value that is set loses its spread, even at the usual median
            return any(
                getattr(capture, key) != getattr(usual, key) for key in (name, SPREADS.get(name, name))
            )

        return cls(profile.name, capture, {k: getattr(capture, k) for k in sorted(conditions) if differs(k)})

    def draws(self, seed: int, trial: int) -> np.random.Generator:
        """The same for every method, worker and order of work."""
        return np.random.default_rng([seed, self._entropy, trial])

    @cached_property
    def _entropy(self) -> int:
        return int.from_bytes(sha256(json.dumps([self.camera, self.conditions]).encode()).digest()[:8])
