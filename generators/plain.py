from generators.drawing import draw_modules
from generators.symbol import SymbolGenerator
from harness.qr import encode
from harness.types import Code, Design


class Plain(SymbolGenerator):
    """The standard black-and-white code."""

    def generate(self, design: Design) -> Code:
        matrix = encode(design.payload, self.version_for(design), self.level)
        return self.framed(draw_modules(matrix, self.module_px), design, matrix)
