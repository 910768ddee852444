from itertools import islice

import numpy as np
import pytest
from pytest import approx

from harness.capture import Capture, Cell, Scene, load_profile, scan_attempt
from harness.decoders.zxing import ZXing


def scripted(*reads):
    """A decoder that returns or raises each in turn, then reads nothing."""
    waiting = iter(reads)

    def decode(frame):
        frame[:] = 0
        if isinstance(read := next(waiting, None), Exception):
            raise read
        return read

    return decode


def test_each_decoder_has_its_own_end_and_simulated_time(plain_code):
    code = plain_code()
    decoders = [
        scripted(None, None, code.payload),
        scripted(b"other"),
        scripted(),
        scripted(ValueError("bad\nframe"), code.payload.decode()),
        ZXing().decode,  # after decoders that drew on their frames
    ]
    attempts = scan_attempt(Scene(code, Capture(frames_per_s=10)), decoders, np.random.default_rng(0), 0.7)
    assert [(one.outcome, one.frames, one.scan_time_s) for one in attempts] == [
        ("decoded", 3, 0.3),
        ("misread", 1, 0.1),
        ("missed", 7, 0.7),
        ("decoded", 2, 0.2),
        ("decoded", 1, 0.1),
    ]
    assert (attempts[3].throws, attempts[3].error) == (1, "ValueError: bad frame")


def test_every_code_meets_the_same_hand(plain_code):
    cell = Cell.of(load_profile("phone-720p"), distance_cm=50)

    def places(code, trial):
        frames = islice(Scene(code, cell.capture).frames(cell.draws(0, trial)), 3)
        return np.array([frame.corners + frame.origin_px for frame in frames])

    assert places(plain_code(), 0) == approx(places(plain_code(3, b"another"), 0))
    assert np.abs(places(plain_code(), 0) - places(plain_code(), 1)).max() > 1


@pytest.mark.parametrize("medium", ["screen", "print"])
def test_a_plain_code_twice_the_size_reads_twice_as_far(plain_code, medium):
    def reach_cm(size_cm):
        distances_cm, reads = np.geomspace(30, 300, 25), 0
        for distance_cm in distances_cm:
            cell = Cell.of(
                load_profile("phone-720p"), size_cm=size_cm, distance_cm=distance_cm, medium=medium
            )
            scene = Scene(plain_code(), cell.capture)
            tries = (
                scan_attempt(scene, [ZXing().decode], cell.draws(0, trial), 0.2)[0] for trial in range(20)
            )
            reads += sum(attempt.outcome == "decoded" for attempt in tries) / 20
        return 30 * (distances_cm[1] / 30) ** (reads - 0.5)

    assert reach_cm(8) / reach_cm(4) == approx(2, rel=0.08)
