"""The style and content losses (eq. 2), scaled as in the authors' release: each a mean of squares."""

from collections.abc import Callable

import torch
from torch import Tensor

from generators.artcoder.network import LAYER_NAMES, Trace, Vgg, as_rows, as_tensor
from generators.artcoder.settings import CONTENT_WEIGHT, STYLE_WEIGHT
from harness.images import square
from harness.types import Rgb

CONTENT_LAYER = LAYER_NAMES.index("relu3_3")
_GRAM_ROWS = 8192  # summed in float32 between such runs, which bfloat16 alone would round too coarsely


def gram(features: Tensor) -> Tensor:
    products = [rows.T @ rows for rows in features.split(_GRAM_ROWS)]
    return torch.stack(products).sum(0, dtype=torch.float32) / features.numel()


class VisualLoss:
    """How far a picture is from the content and the style, all three of the same size."""

    def __init__(self, vgg: Vgg, content: Rgb, style: Rgb, side_px: int) -> None:
        self.vgg = vgg
        self.content, self.style = (as_tensor(square(rgb, side_px), vgg.device) for rgb in (content, style))
        self.content_features = vgg.tapped(vgg.forward(self.content, CONTENT_LAYER + 1))[CONTENT_LAYER]
        trace = vgg.forward(self.style)
        self.style_grams = [gram(features) for features in vgg.tapped(trace)]
        self.style_peaks = peaks(trace)

    def measure(self, picture: Tensor) -> dict[str, float]:
        """Always at the released weights, so that codes made with other weights can be compared."""
        tapped = self.vgg.tapped(self.vgg.forward(picture))
        style = STYLE_WEIGHT * sum(error.square().mean().item() for error in self._gram_errors(tapped))
        content_error = tapped[CONTENT_LAYER].float() - self.content_features
        content = CONTENT_WEIGHT * content_error.square().mean().item()
        return {"visual_loss": style + content, "style_loss": style, "content_loss": content}

    def gradient(
        self,
        vgg: Vgg,
        trace: Trace,
        style_weight: float,
        content_weight: float,
        reshape_errors: Callable[[list[Tensor]], list[Tensor]] = list,
    ) -> Tensor:
        """Of the weighted losses at the layers that `trace` reached, for the picture that made it."""
        errors = reshape_errors(self._gram_errors(vgg.tapped(trace)))

        def add_gradient(layer: int, features: Tensor, gradient: Tensor) -> None:
            factor = 4 * style_weight / errors[layer].numel() / features.numel()
            gradient.addmm_(features, (factor * errors[layer]).to(features.dtype))
            if layer == CONTENT_LAYER:
                gradient.add_(features - self.content_features, alpha=2 * content_weight / features.numel())

        return vgg.backward(trace, add_gradient)

    def _gram_errors(self, tapped: list[Tensor]) -> list[Tensor]:
        return [gram(features) - target for features, target in zip(tapped, self.style_grams, strict=False)]


def peaks(trace: Trace) -> list[Tensor]:
    return [as_rows(output).amax(0) for output in trace.outputs]
