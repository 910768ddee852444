import math

import numpy as np
import pytest
from pytest import approx

from harness.capture import Capture, Scene

FOCAL_PX = 640 / math.tan(math.radians(67.3 / 2))
WHITE, BLACK = np.full((4, 4), 255), np.zeros((4, 4))


def centre(frame):
    return frame.luma[tuple(np.array(frame.luma.shape) // 2)]


@pytest.mark.parametrize("cycles_per_px", [0.25, 0.875, 1.125])
def test_moire_is_the_beat_of_screen_and_sensor(shoot, cycles_per_px):
    pitch_mm = 200 / FOCAL_PX / cycles_per_px
    frame = shoot(
        WHITE, medium="screen", screen_pitch_mm=pitch_mm, screen_fill=0.7, blur_px=0.2, exposure=0.4
    )
    profile = frame.luma[:, :320].mean(axis=0)
    spectrum = np.abs(np.fft.rfft(profile / profile.mean() - 1)) / 160
    assert spectrum.argmax() / 320 == approx(abs(cycles_per_px - round(cycles_per_px)))
    lens, pixel = math.exp(-2 * (math.pi * 0.2 * cycles_per_px) ** 2), abs(np.sinc(cycles_per_px))
    assert spectrum.max() == approx(2 * np.sinc(0.7) * lens * pixel, rel=0.05)


def test_a_far_screen_and_a_print_show_no_grid(shoot):
    assert np.ptp(shoot(WHITE, medium="screen", distance_cm=60, exposure=0.5).luma) <= 1
    assert np.ptp(shoot(WHITE, screen_pitch_mm=1, exposure=0.5).luma) <= 1


def test_a_coarse_screen_cannot_show_finer_detail(shoot):
    stripes = np.tile([0, 255], (50, 25))  # 1 mm each
    fine, coarse = (
        shoot(stripes, medium="screen", screen_pitch_mm=pitch, screen_fill=1) for pitch in (0.1, 2)
    )
    assert np.ptp(fine.luma[160, 100:220]) > 240 and np.ptp(coarse.luma[160, 100:220]) <= 1


def test_a_screen_loses_contrast_with_angle_and_paper_does_not(shoot):
    screen = {"medium": "screen", "screen_black": 0.1, "screen_falloff": 2, "screen_fill": 1}
    assert centre(shoot(BLACK, **screen)) == approx(25.5, abs=1)
    assert centre(shoot(BLACK, angle_deg=60, **screen)) == approx(255 * 0.1 / (0.1 + 0.9 / 4), abs=1)
    assert centre(shoot(BLACK, angle_deg=60, paper_contrast=0.8)) == approx(51, abs=1)


@pytest.mark.parametrize("spread_mm", [0.1, 0.5, -0.3])
def test_ink_runs_past_each_edge(shoot, spread_mm):
    frame = shoot(np.pad(np.zeros((1, 1)), 2, constant_values=255), ink_spread_mm=spread_mm)
    side_mm = math.sqrt((1 - frame.luma / 255).sum()) * 200 / FOCAL_PX
    assert side_mm == approx(10 + 2 * spread_mm, abs=0.03)


def test_the_surround_lies_beyond_the_picture(shoot):
    corners = [shoot(WHITE, surround=name, distance_cm=40).luma[0, 0] for name in ("white", "grey", "black")]
    assert corners == approx([255, 255 * 0.216, 0], abs=1)
    cluttered = shoot(WHITE, surround="clutter", distance_cm=40)
    assert cluttered.luma[30:100].std() > 30 and centre(cluttered) == 255


@pytest.mark.parametrize("medium", ["screen", "print"])
def test_export_scale_does_not_matter(plain_code, medium):
    capture = Capture(medium=medium, distance_cm=35)
    frames = [next(Scene(plain_code(px), capture).frames(np.random.default_rng(0))).luma for px in (1, 7, 40)]
    assert max(np.abs(frame - frames[0].astype(int)).max() for frame in frames) <= 2
