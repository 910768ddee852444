"""The stages joined: a code under given conditions becomes the frames that an app sees."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harness.capture import medium, optics, output, sensor
from harness.capture.filters import gaussian_blur, shift, warp
from harness.capture.pose import Pose, held_poses, intended_pose
from harness.capture.settings import Capture
from harness.capture.view import OWN_VARIANCE, draw_view, seen_at
from harness.types import Code, Corners, Luma, rectangle

_MAX_DEVIATIONS = 2.5  # a person would not go on with a shot further out than this
_SPREADS = {
    "blur_px": "blur_spread",
    "flare": "flare_spread",
    "exposure": "exposure_spread",
    "noise": "noise_spread",
    "gamma": "gamma_spread",
    "sharpen": "sharpen_spread",
}


@dataclass(frozen=True)
class Frame:
    luma: Luma  # the scan window
    corners: Corners  # of the symbol, in `luma`
    origin_px: np.ndarray  # of `luma`, in the camera's whole frame


class Scene:
    """One code under one set of conditions. Making it costs a few frames, so attempts share it."""

    def __init__(self, code: Code, capture: Capture, pose: Pose | None = None) -> None:
        self.code, self.capture = code, capture
        self._surface = medium.show(code, capture)
        self._pose = pose or intended_pose(capture)
        blur_range = math.exp(_MAX_DEVIATIONS * capture.blur_spread)
        defocus_px = optics.defocus_px(capture)
        view = draw_view(
            self._surface,
            self._pose,
            capture,
            least_variance_px2=(capture.blur_px / blur_range) ** 2
            + sensor.PIXEL_VARIANCE
            + defocus_px**2 / 16,
            margin_px=3 * capture.blur_px * blur_range + defocus_px / 2 + 2,
        )
        self._light = optics.defocus(view.light, defocus_px * view.fineness)
        self._fineness = view.fineness
        self._view_from_cm = view.from_frame @ self._pose.homography(capture)
        picture_cm = rectangle(*self._surface.origin_cm, *self._surface.extent_cm)
        self._landmarks_cm = np.vstack([self._surface.symbol_cm, picture_cm])

    def frames(self, rng: np.random.Generator) -> Iterator[Frame]:
        """One attempt's endless frames. What is drawn from `rng` never depends on the code."""
        shot = _vary(self.capture, rng)
        glare_place = rng.random(3)
        variance_px2 = shot.blur_px**2 + sensor.PIXEL_VARIANCE
        focused = gaussian_blur(self._light, variance_px2 * self._fineness**2 - OWN_VARIANCE)
        total_blur_px = math.hypot(shot.blur_px, optics.defocus_px(shot) / 4)
        frame_px = np.array([shot.frame_width_px, shot.frame_height_px])
        for pose, streak_px in held_poses(self._pose, shot, rng):
            landmarks_px = seen_at(self._landmarks_cm, pose, shot)
            low, high = output.scan_window(landmarks_px, frame_px, shot.scan_window_px)
            corners = landmarks_px[:4] - low
            cm_from_window = np.linalg.inv(pose.homography(shot)) @ shift(*low)
            width, height = (high - low).tolist()
            light = warp(
                focused, self._view_from_cm @ cm_from_window, (width, height), self._surface.surround
            )
            if (grid := medium.pixel_grid(light.shape, cm_from_window, total_blur_px, shot)) is not None:
                light *= grid
            light = optics.light_unevenly(optics.motion_blur(light, streak_px), corners, glare_place, shot)
            yield Frame(_develop(light, low, shot, rng), corners, low)


def _vary(capture: Capture, rng: np.random.Generator) -> Capture:
    """The camera as it behaves in one attempt."""
    deviations = rng.standard_normal(len(_SPREADS)).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
    values = {
        name: getattr(capture, name) * math.exp(getattr(capture, spread) * deviation)
        for (name, spread), deviation in zip(_SPREADS.items(), deviations, strict=True)
    }
    values["flare"] = min(values["flare"], 1)
    # Automatic exposure makes up for a dimmed screen with gain, and so with noise.
    values["noise"] /= math.sqrt(max(medium.brightness(capture), 1e-3))
    return capture.model_copy(update=values)


def _develop(light: np.ndarray, origin_px: np.ndarray, shot: Capture, rng: np.random.Generator) -> Luma:
    noise_offset_px, augment_seed = rng.integers(sensor.NOISE_OFFSETS_PX, size=2), int(rng.integers(2**31))
    signal = sensor.expose(light, shot)
    if shot.noise:
        signal = sensor.add_noise(
            signal, sensor.unit_noise(shot, origin_px + noise_offset_px, light.shape), shot
        )
    luma = sensor.quantise(sensor.sharpen(sensor.tone(signal, shot), shot.sharpen, shot.sharpen_px))
    if shot.jpeg_quality:
        luma = output.compress(luma, shot.jpeg_quality)
    return output.augment(luma, shot.albumentations, augment_seed) if shot.albumentations else luma
