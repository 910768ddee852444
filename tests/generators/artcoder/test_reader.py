import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from generators.artcoder.camera_reader import CameraReader
from generators.artcoder.reader import Canvas, Reader, corrected
from generators.drawing import gaussian
from harness.qr import encode

MATRIX = encode(b"hello", 2, "L")


def noise(canvas, seed=0):
    generator = torch.Generator().manual_seed(seed)
    return canvas.clamp(torch.rand(3, canvas.side_px, canvas.side_px, generator=generator))


def reader_for(module_px, sigma=0.094, eta=0.6):
    canvas = Canvas(MATRIX, module_px, torch.device("cpu"))
    return Reader(canvas, canvas.gaussians(sigma), eta)


def test_sampling_is_a_strided_convolution_with_a_gaussian():
    reader = reader_for(16, sigma=1.5 / 16)
    picture = noise(reader.canvas)
    bell = torch.tensor(gaussian(16, 1.5))
    kernel = torch.tensor([0.299, 0.587, 0.114]).view(1, 3, 1, 1) * bell / bell.sum()
    assert torch.allclose(reader.sample(picture), torch.conv2d(picture, kernel, stride=16)[0], atol=1e-4)


@pytest.mark.parametrize("competition", [True, False])
def test_the_code_loss_has_the_gradient_that_autograd_finds(competition):
    reader = reader_for(4)
    picture = noise(reader.canvas).requires_grad_()
    sampled = reader.sample(picture)
    active = torch.where(torch.tensor(MATRIX), sampled > 0.2, sampled < 0.8) | (not competition)
    (active * (torch.tensor(~MATRIX).float() - sampled) ** 2).sum().backward()
    assert torch.allclose(reader.gradient(picture.detach(), competition), picture.grad, atol=1e-6)


@given(st.integers(2, 17), st.floats(0.01, 0.4), st.floats(0, 0.95), st.integers(0, 99))
def test_correction_leaves_no_error_module(module_px, sigma, eta, seed):
    reader = reader_for(module_px, sigma, eta)
    picture = corrected(noise(reader.canvas, seed), [reader], rounds=12)
    assert reader.measure((255 * picture).round() / 255) == {"code_loss": 0, "error_modules": 0}
    assert torch.equal(picture, reader.canvas.clamp(picture))


def test_correction_leaves_correct_modules_alone():
    reader = reader_for(4, eta=0.1)
    picture = noise(reader.canvas)
    changed = (reader.correct(picture) != picture).any(0).view(25, 4, 25, 4).any(3).any(1)
    assert changed.any() and not changed[reader.shortfall(picture) < -0.01].any()


def test_the_camera_reader_makes_modules_survive_a_blur():
    narrow = reader_for(9)
    canvas = narrow.canvas
    misread = []
    for reader in (narrow, CameraReader(canvas, blur=0.45, window=None, margin=0.1)):
        grey = corrected(canvas.clamp(torch.full((3, 225, 225), 0.7)), [reader], rounds=12)[0].numpy()
        misread.append(np.sum((cv2.GaussianBlur(grey, (0, 0), 0.45 * 9)[4::9, 4::9] < 0.5) != MATRIX))
    assert misread[0] > 50 and misread[1] == 0
