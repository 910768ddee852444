"""Stage 2: where a pinhole camera stands, and how the hand that holds it moves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from harness.capture.settings import Camera, Capture

_ROLL_PER_AIM = 3
_SWAY_PER_DEG = 0.03  # of the distance
_DRIFT_TIME_S = 0.5  # after which the hand has forgotten 63% of where it was
_SHAKE_HZ = 0.7  # ratio of the hand's angular speed to its drift, over 2 pi


@dataclass(frozen=True)
class Pose:
    """A point p of the medium lies at `rotation @ p + position_cm` before the camera."""

    rotation: np.ndarray
    position_cm: np.ndarray

    def homography(self, camera: Camera) -> np.ndarray:
        """From the medium's plane, in cm, to frame pixels."""
        return intrinsics(camera) @ np.column_stack([self.rotation[:, :2], self.position_cm])


def intrinsics(camera: Camera) -> np.ndarray:
    focal_px = camera.focal_px
    return np.array(
        [[focal_px, 0, camera.frame_width_px / 2], [0, focal_px, camera.frame_height_px / 2], [0, 0, 1]]
    )


def intended_pose(capture: Capture) -> Pose:
    axis = math.radians(capture.tilt_axis_deg)
    tilt = _rotation(capture.angle_deg * np.array([math.sin(axis), math.cos(axis), 0]))
    return Pose(_rotation(np.array([0, 0, capture.roll_deg])) @ tilt, np.array([0, 0, capture.distance_cm]))


def held_poses(pose: Pose, capture: Capture, rng: np.random.Generator) -> Iterator[tuple[Pose, np.ndarray]]:
    """Frame after frame: the pose as a hand holds it, and the streak (x, y) that its shake leaves."""
    aim_deg = capture.aim_deg * rng.standard_normal(3) * [1, 1, _ROLL_PER_AIM]
    memory = math.exp(-1 / (capture.frames_per_s * _DRIFT_TIME_S))
    streak_px = (
        math.radians(capture.tremor_deg) * 2 * math.pi * _SHAKE_HZ * capture.shutter_s * capture.focal_px
    )
    drift = rng.standard_normal(4)  # pitch, yaw, roll, distance: an Ornstein-Uhlenbeck process
    while True:
        turn = _rotation(aim_deg + capture.tremor_deg * drift[:3])
        sway = math.exp(_SWAY_PER_DEG * capture.tremor_deg * drift[3])
        shake = rng.standard_normal(2)
        streak = shake * (streak_px + capture.motion_blur_px / math.hypot(*shake))
        yield Pose(turn @ pose.rotation, turn @ pose.position_cm * sway), streak
        drift = memory * drift + math.sqrt(1 - memory**2) * rng.standard_normal(4)


def _rotation(vector_deg: np.ndarray) -> np.ndarray:
    return cv2.Rodrigues(np.radians(vector_deg))[0]
