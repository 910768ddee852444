"""Three changes that shorten the way to the visual loss's minimum."""

import torch
from torch import Tensor

_STIFFNESS_KEPT = (0.08, 0.05, 0.03, 0.05)  # by layer, as a share of the Gram matrix's largest eigenvalue
_LAYER_GAINS = (1.5, 1.0, 1.0, 1.0)  # the first layer's loss is the slowest to fall
_CATCH_UP = 0.65
_KNEE_CYCLES_PER_PX = 0.022
_GREY_SLOPE, _COLOUR_SLOPE = 1.03, 0.65
_COLOUR_GAIN = 0.35


def recoloured(content: Tensor, style: Tensor) -> Tensor:
    """The content with the mean and covariance of the style's colours."""
    pixels, wanted = content.flatten(1), style.flatten(1)
    mixing = _covariance_power(wanted, 0.5) @ _covariance_power(pixels, -0.5)
    return (mixing @ (pixels - pixels.mean(1, keepdim=True)) + wanted.mean(1, keepdim=True)).view_as(content)


def _covariance_power(pixels: Tensor, power: float) -> Tensor:
    variances, axes = _eigen(torch.cov(pixels))
    return axes * (variances + 1e-4) ** power @ axes.T


def _eigen(matrix: Tensor) -> tuple[Tensor, Tensor]:
    values, vectors = torch.linalg.eigh(matrix.cpu().double())  # MPS has no eigh
    return values.clamp(min=0).float().to(matrix.device), vectors.float().to(matrix.device)


class GramDamping:
    """Lets the stiffest directions of the style loss act gradually, so that steps can be long.

    In the eigenvectors of a Gram matrix, the loss curves at entry (i, j) as eigenvalue i plus
    eigenvalue j, and a few eigenvalues are a hundred times the rest. Such an entry's error is passed
    on in part, and the remainder builds up in a multiplier, as in an augmented Lagrangian.
    """

    def __init__(self, style_grams: list[Tensor]) -> None:
        self.bases, self.shares = [], []
        for style_gram, kept in zip(style_grams, _STIFFNESS_KEPT, strict=False):
            values, basis = _eigen(style_gram)
            self.bases.append(basis)
            self.shares.append(1 / (1 + (values[:, None] + values) / (kept * values.max() + 1e-30)))
        self.multipliers = [torch.zeros_like(style_gram) for style_gram in style_grams]

    def __call__(self, errors: list[Tensor]) -> list[Tensor]:
        damped = []
        for layer, error in enumerate(errors):
            basis, multiplier = self.bases[layer], self.multipliers[layer]
            passed = multiplier.lerp(basis.T @ error @ basis, self.shares[layer])
            multiplier.lerp_(passed, _CATCH_UP)
            damped.append(_LAYER_GAINS[layer] * basis @ passed @ basis.T)
        return damped


class Smoothing:
    """Strengthens a gradient's low frequencies, which VGG's gradients lack and pictures are full of."""

    def __init__(self, side_px: int, device: torch.device) -> None:
        squared = torch.fft.fftfreq(side_px)[:, None] ** 2 + torch.fft.rfftfreq(side_px) ** 2
        fall = (1 + squared / _KNEE_CYCLES_PER_PX**2).rsqrt().to(device)
        self.grey_gain, self.colour_gain = fall**_GREY_SLOPE, _COLOUR_GAIN * fall**_COLOUR_SLOPE

    def __call__(self, gradient: Tensor) -> Tensor:
        spectrum = torch.fft.rfft2(gradient)
        grey = spectrum.mean(0) * (self.grey_gain - self.colour_gain)
        return torch.fft.irfft2(spectrum.mul_(self.colour_gain).add_(grey), gradient.shape[1:])
