import math
from itertools import islice

import cv2
import numpy as np
import pytest
from pytest import approx

from harness.capture import Scene
from harness.capture.pose import held_poses, intended_pose

FOCAL_PX = 640 / math.tan(math.radians(67.3 / 2))
BLACK = np.zeros((8, 8))


def darkness(frame):
    return 1 - frame.luma / 255


@pytest.mark.parametrize(
    ("size_cm", "distance_cm", "module_px"), [(3, 20, 3.90), (5, 20, 6.49), (5, 100, 1.30)]
)
def test_pixels_a_module_follow_the_pinhole(shoot, size_cm, distance_cm, module_px):
    frame = shoot(BLACK, size_cm=size_cm, distance_cm=distance_cm)
    assert np.ptp(frame.corners[:, 0]) / 37 == approx(module_px, abs=0.01)
    assert math.sqrt(darkness(frame).sum()) / 37 == approx(module_px, abs=0.01)


@pytest.mark.parametrize("angle_deg", [0, 35, -60, 80])
def test_a_tilted_square_is_drawn_at_its_projected_corners(shoot, angle_deg):
    frame = shoot(BLACK, angle_deg=angle_deg)
    x, y = 2.5 * np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]])
    angle = math.radians(angle_deg)
    expected = FOCAL_PX * np.column_stack([x * math.cos(angle), y]) / (20 - x * math.sin(angle))[:, None]
    assert frame.corners + frame.origin_px == approx(expected + np.array([640, 360]), abs=1e-6)
    drawn, outline = cv2.moments(darkness(frame)), cv2.moments(frame.corners.astype(np.float32))
    assert drawn["m00"] == approx(outline["m00"], rel=0.005)
    for moment in ("m10", "m01"):
        assert drawn[moment] / drawn["m00"] + 0.5 == approx(outline[moment] / outline["m00"], abs=0.1)


def test_roll_is_clockwise_and_the_tilt_axis_turns(shoot):
    upright, rolled = shoot(BLACK), shoot(BLACK, roll_deg=90)
    assert rolled.corners == approx(np.roll(upright.corners, -1, axis=0))
    from_side, from_above = (
        np.ptp(shoot(BLACK, angle_deg=60, tilt_axis_deg=axis).corners, axis=0) for axis in (0, 90)
    )
    assert from_above == approx(from_side[::-1])


@pytest.mark.parametrize(("bend_deg", "axis_deg"), [(90, 0), (-90, 0), (90, 90)])
def test_a_bent_print_spans_its_chord(shoot, bend_deg, axis_deg):
    radius_cm, half_arc = 5 / math.radians(bend_deg), math.radians(bend_deg) / 2
    depth_cm = 20 + radius_cm * (1 - math.cos(half_arc))
    chord_px = FOCAL_PX * 2 * radius_cm * math.sin(half_arc) / depth_cm
    frame = shoot(BLACK, bend_deg=bend_deg, bend_axis_deg=axis_deg)
    dark = darkness(frame).T if axis_deg else darkness(frame)
    assert dark[len(dark) // 2].sum() == approx(chord_px, abs=0.3)
    assert np.ptp(frame.corners[:, axis_deg // 90]) == approx(chord_px)


def test_tremor_has_its_deviation_and_forgets_in_half_a_second(ideal):
    capture = ideal(tremor_deg=0.5, frames_per_s=10)
    held = list(islice(held_poses(intended_pose(capture), capture, np.random.default_rng(0)), 6000))
    yaw_deg = np.degrees([math.atan2(pose.position_cm[0], pose.position_cm[2]) for pose, _ in held])
    assert yaw_deg.std() == approx(0.5, rel=0.08)
    assert np.corrcoef(yaw_deg[:-1], yaw_deg[1:])[0, 1] == approx(math.exp(-0.2), abs=0.02)
    assert np.corrcoef(yaw_deg[:-5], yaw_deg[5:])[0, 1] == approx(math.exp(-1), abs=0.06)
    speed_px_per_s = FOCAL_PX * math.radians(0.5) * 2 * math.pi * 0.7
    assert np.std([streak for _, streak in held]) == approx(speed_px_per_s / 60, rel=0.03)


def test_aim_holds_within_an_attempt_and_varies_between_them(ideal):
    capture, yaws_deg = ideal(aim_deg=2), []
    for seed in range(400):
        (first, _), (second, _) = islice(
            held_poses(intended_pose(capture), capture, np.random.default_rng(seed)), 2
        )
        assert (first.position_cm == second.position_cm).all()
        yaws_deg.append(math.degrees(math.atan2(first.position_cm[0], first.position_cm[2])))
    assert np.std(yaws_deg) == approx(2, rel=0.1)


def test_the_window_is_a_cut_from_the_whole_frame(ideal, plain_code):
    window, whole = (
        next(
            Scene(plain_code(), ideal(aim_deg=2, noise=3, distance_cm=40, scan_window_px=side)).frames(
                np.random.default_rng(1)
            )
        )
        for side in (320, 1280)
    )
    (left, top), (height, width) = window.origin_px, window.luma.shape
    assert whole.luma.shape == (720, 1280) and 320 <= width < 400 and left % 8 == top % 8 == 0
    assert np.abs(whole.luma[top : top + height, left : left + width] - window.luma.astype(int)).max() <= 4


def test_the_window_grows_to_hold_the_picture(shoot):
    frame = shoot(BLACK, size_cm=12)
    assert frame.corners.min() >= 16 and (frame.corners.max(axis=0) <= frame.luma.shape[::-1]).all()


@pytest.mark.parametrize(
    "changes",
    [
        {"size_cm": 200, "distance_cm": 20, "angle_deg": 80},  # partly behind the camera
        {"size_cm": 0.01, "distance_cm": 100_000},
        {"distance_cm": 1, "size_cm": 0.5},
        {"angle_deg": 89.9, "medium": "screen"},
        {"bend_deg": 180, "angle_deg": 70, "surround": "clutter"},
        {"aim_deg": 30, "tremor_deg": 10, "glare": 20, "uneven_light": 1, "frame_width_px": 64},
    ],
)
def test_extreme_conditions_give_a_frame_and_no_warning(shoot, changes, recwarn):
    frame = shoot(np.eye(8) * 255, **{"frame_width_px": 320, "frame_height_px": 240} | changes)
    assert frame.luma.dtype == np.uint8 and min(frame.luma.shape) >= 16
    assert not recwarn.list
