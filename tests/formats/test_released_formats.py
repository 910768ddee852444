"""Files as each released format version wrote them must open whole. Add samples; never change one."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.capture import load_profile

SAMPLES = sorted(Path(__file__).parent.glob("version_*"))
pytestmark = pytest.mark.parametrize("samples", SAMPLES, ids=lambda folder: folder.name)


def test_a_scan_run_is_reported_and_matches_its_baseline(samples, tmp_path):
    run = harness.report(shutil.copytree(samples / "scan", tmp_path / "scan"))
    rates = run.tables["success_rate"].set_index("distance_cm")
    assert rates[["successes", "attempts"]].to_dict("split")["data"] == [[3, 3], [0, 3]]
    assert harness.compare(samples / "baseline.json", run).passed


def test_a_localize_run_is_reported(samples, tmp_path):
    run = harness.report(shutil.copytree(samples / "localize", tmp_path / "localize"))
    assert run.tables["precision_recall"][["images", "code_f1"]].to_numpy().tolist() == [[1, 1]]


def test_a_camera_profile_loads(samples):
    camera = load_profile(samples / "camera.yaml").camera
    assert (camera.frame_width_px, camera.blur_px, camera.blur_spread) == (1280, 0.299, 0.44)


def test_weights_load_and_run(samples):
    [image] = harness.locate(np.zeros((64, 64), np.uint8), "drn", weights=samples / "drn.safetensors")
    assert image.error is None
