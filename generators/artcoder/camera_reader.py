"""A virtual reader that sees the code as a camera and a real binarizer do."""

import torch
from torch import Tensor

from generators.artcoder.reader import Canvas, Reader

_SHARE_OF_PLAIN = 0.6


class CameraReader(Reader):
    """Samples through a blur that crosses modules, and sets each threshold by the neighbourhood.

    `blur` and `window` are Gaussian widths in modules. With no window the threshold is mid-grey.
    """

    def __init__(self, canvas: Canvas, blur: float, window: float | None, margin: float) -> None:
        super().__init__(canvas, canvas.gaussians(blur), eta=2 * margin)
        self.blur = _overlapping_gaussians(canvas, blur)
        self.window = _overlapping_gaussians(canvas, window) if window else None
        # Deep in an area of one colour, not even a black and white code stands out from its neighbourhood.
        plain = canvas.light.repeat_interleave(canvas.module_px, 0).repeat_interleave(canvas.module_px, 1)
        self.margins = (
            (_SHARE_OF_PLAIN * self._contrast(plain)).clamp(max=margin).masked_fill(canvas.solid, -1)
        )

    def shortfall(self, picture: Tensor) -> Tensor:
        return self.margins - self._contrast(torch.tensordot(self.luma, picture, 1))

    def _contrast(self, grey: Tensor) -> Tensor:
        threshold = 0.5 if self.window is None else _on_white(self.window, grey)
        return self.sign * (_on_white(self.blur, grey) - threshold)


def _overlapping_gaussians(canvas: Canvas, sigma: float) -> Tensor:
    """Modules x pixels. A row sums to less than 1 by the weight that falls beyond the symbol."""
    edges = torch.arange(canvas.side_px + 1) / canvas.module_px
    centres = torch.arange(canvas.modules)[:, None] + 0.5
    weights = torch.special.ndtr((edges - centres) / sigma).diff()
    return weights.to(canvas.light.device)


def _on_white(kernels: Tensor, grey: Tensor) -> Tensor:
    """Weighted means in which the quiet zone counts as white."""
    return 1 - kernels @ (1 - grey) @ kernels.T
