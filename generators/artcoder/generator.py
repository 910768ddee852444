from typing import TYPE_CHECKING, Literal

from pydantic import Field

from generators.artcoder.memory import recycled_memory
from generators.artcoder.settings import PAPER_STEPS, NeuralGenerator
from generators.artcoder.target import code_target, require_readable
from harness.types import Code, Design

if TYPE_CHECKING:
    from generators.artcoder.reader import Canvas, Reader

_PAPER_S_PER_MEGAPIXEL = 3.0
_LEAST_ROBUST_ETA = 0.6
_NO_COMPETITION_ETA = 0.96  # with every module's loss always on, each centre ends up black or white


class ArtCoder(NeuralGenerator):
    """Su et al.'s ArtCoder: style transfer in which every module's centre keeps its colour."""

    solver: Literal["fast", "paper"] = "fast"
    """`fast` takes seconds. `paper` runs the paper's equations as they stand, which takes hours on a CPU."""
    eta: float = Field(0.6, ge=0, le=0.98)
    """Robustness: how far a module's centre must lie from mid-grey, from 0 (not at all) to 1."""
    sigma: float = Field(1.5 / 16, ge=0.01, le=1)
    """Width of the sampling kernel, in modules."""
    kernel_cutoff: float = Field(0, ge=0, le=0.5)
    """Share of its peak below which the kernel is cut off. The authors' release has 0.1."""
    code_loss: bool = True
    """False is the paper's ablation: style transfer alone, which does not scan."""
    competition: bool = True
    """False is the paper's ablation: the code loss acts on correct modules too."""
    code_weight: float = Field(1e12, gt=0, le=1e25)
    """Weight of the code loss (lambda 3), for the paper solver."""
    learning_rate: float = Field(0.01, gt=0, le=1)
    """Adam's rate, for the paper solver."""

    def expected_s(self, design: Design) -> float:
        if self.solver == "fast":
            return super().expected_s(design)
        return (self.steps or PAPER_STEPS) * _PAPER_S_PER_MEGAPIXEL * self.megapixels(design)

    def generate(self, design: Design) -> Code:
        code = self.unchecked(design)
        if self.code_loss:
            # A low eta is asked for to see scanners fail, so the threshold of the paper's eq. 8 is enough.
            advice = "raise eta, sigma or module_px, or give the solver more steps"
            require_readable(code, advice, fixed_threshold=self.eta < _LEAST_ROBUST_ETA)
        return code

    def unchecked(self, design: Design) -> Code:
        """The code as the solver leaves it, whether or not it scans."""
        import torch

        from generators.artcoder import fast, paper
        from generators.artcoder.problem import Problem

        assert design.content is not None and design.style is not None
        matrix = code_target(design.payload, self.version_for(design), self.level, design.content)
        with recycled_memory():
            if self.solver == "paper":
                problem = Problem(self, design.content, design.style, matrix, self._enforced, torch.float32)
                picture, steps = paper.solve(problem, self.learning_rate, self.code_weight, self.competition)
            else:
                problem = Problem(self, design.content, design.style, matrix, self._enforced)
                picture, steps = fast.solve(problem)
            symbol, metrics = problem.finish(picture, self._reader, correct=self.solver == "fast")
        return self.framed(symbol, design, matrix, **metrics, steps=steps)

    def _reader(self, canvas: "Canvas", eta: float | None = None) -> "Reader":
        from generators.artcoder.reader import Reader

        return Reader(canvas, canvas.gaussians(self.sigma, self.kernel_cutoff), eta or self.eta)

    def _enforced(self, canvas: "Canvas") -> "list[Reader]":
        eta = None if self.competition else _NO_COMPETITION_ETA
        return [self._reader(canvas, eta)] if self.code_loss else []
