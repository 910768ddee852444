"""The parameters that every built-in generator shares, so that comparisons are fair."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from harness.methods import Generator
from harness.qr import Level, choose_version
from harness.types import Code, Design, Matrix, Rgb, rectangle


class SymbolGenerator(Generator):
    libraries: ClassVar[tuple[str, ...]] = ("segno",)

    version: int | None = Field(None, ge=1, le=40)
    """QR version. Unset: 5, or higher when the payload needs it."""
    level: Level = "L"
    """Error-correction level."""
    module_px: int = Field(16, ge=1, le=48)
    """Side of a module in pixels."""
    quiet_zone: int = Field(4, ge=0, le=16)
    """White margin in modules."""

    def version_for(self, design: Design) -> int:
        return choose_version(design.payload, self.level, self.version)

    def check(self, design: Design) -> None:
        self.version_for(design)

    def framed(self, symbol: Rgb, design: Design, matrix: Matrix, **metrics: float) -> Code:
        """The finished code: the picture of the symbol inside its quiet zone."""
        margin_px = self.quiet_zone * self.module_px
        image = np.pad(symbol, [(margin_px, margin_px)] * 2 + [(0, 0)], constant_values=255)
        corners = rectangle(margin_px, margin_px, len(symbol), len(symbol))
        return Code(image, design.payload, corners, matrix, metrics)
