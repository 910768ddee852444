import numpy as np
import pytest
from pytest import approx

WHITE = np.full((4, 4), 255)
MID_GREY = {"gamma": 2.2, "exposure": 0.5**2.2}


@pytest.mark.parametrize("edge_gamma", [None, 1.2])
def test_exposure_flare_and_gamma_place_black_and_white(shoot, edge_gamma):
    luma = shoot(np.zeros((4, 4)), gamma=2.2, edge_gamma=edge_gamma, exposure=0.6, flare=0.05).luma
    assert (luma[160, 160], luma[0, 0]) == approx(255 * np.array([0.03, 0.6]) ** (1 / 2.2), abs=0.6)
    assert shoot(WHITE, exposure=3).luma.min() == 255


@pytest.mark.parametrize("edge_gamma", [None, 1.2])
def test_a_flat_grey_keeps_its_place(shoot, edge_gamma):
    assert shoot(np.full((4, 4), 128), gamma=2.2, edge_gamma=edge_gamma).luma[160, 160] == approx(127, abs=1)


@pytest.mark.parametrize(
    ("noise", "sharpen", "grain_px"), [(1, 0, 0), (4, 0, 0.7), (4, 2, 0.5), (12, 0.5, 1.5)]
)
def test_noise_at_mid_grey_is_as_set(shoot, noise, sharpen, grain_px):
    luma = shoot(WHITE, noise=noise, sharpen=sharpen, noise_grain_px=grain_px, **MID_GREY).luma
    assert luma.var() == approx(noise**2 + 1 / 12, rel=0.08)


@pytest.mark.parametrize(("read_share", "ratio"), [(0, 3), (1, 1), (0.5, 5 / 3)])
def test_shot_noise_grows_with_light_and_read_noise_does_not(shoot, read_share, ratio):
    dim, bright = (
        shoot(WHITE, noise=5, read_noise_share=read_share, exposure=e).luma.var() for e in (0.25, 0.75)
    )
    assert bright / dim == approx(ratio, rel=0.03)


def test_grain_correlates_neighbours_and_frames_are_independent(shoot):
    first, second = (shoot(WHITE, seed, noise=6, noise_grain_px=1, **MID_GREY).luma for seed in (0, 1))
    assert np.corrcoef(first[1:].ravel(), first[:-1].ravel())[0, 1] == approx(np.exp(-1 / 4), abs=0.02)
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.04


def test_sharpening_raises_a_frequency_by_the_unsharp_mask(shoot):
    wave = np.tile(128 + 40 * np.sin(2 * np.pi * np.arange(600) / 20), (600, 1))
    soft, sharp = (shoot(wave, gamma=2.2, sharpen=amount, sharpen_px=1.5) for amount in (0, 1))
    cycles_per_px = 30 / np.ptp(soft.corners[:, 0])
    gain = 2 - np.exp(-2 * (np.pi * 1.5 * cycles_per_px) ** 2)
    assert sharp.luma[160, 80:240].std() / soft.luma[160, 80:240].std() == approx(gain, rel=0.02)


def test_a_spread_is_the_deviation_of_the_logarithm_between_attempts(shoot):
    small = {"size_cm": 0.2, "scan_window_px": 16}
    whites = [
        shoot(WHITE, seed, exposure=0.3, exposure_spread=0.3, **small).luma[0, 0] for seed in range(300)
    ]
    logarithms = np.log(np.array(whites) / 255 / 0.3)
    assert (logarithms.mean(), logarithms.std()) == approx((0, 0.3), abs=0.04)
