"""The DCT paper's network trained afresh for a scenario, so that its training settings can be swept."""

import ast
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import cv2

from harness.disk import cache_dir
from localizers.data.backgrounds import background_paths
from localizers.drn import DrnBase
from localizers.training.settings import DrnTraining
from localizers.weights import Trained, load_weights, save_weights

_RECIPE = (
    *("training/drn.py", "data/paper.py", "data/backgrounds.py", "data/symbols.py"),
    *("blocks.py", "coefficients.py", "quads.py"),
)


class RetrainedDrn(DrnBase, DrnTraining):
    """drn trained with the given settings on first use, and kept in the cache."""

    libraries = ("jpeglib", "torch")

    def preparation_s(self) -> float:
        if _weights_path(self._training()).exists():
            return 0
        return self.images * (
            0.01 + self.blocks_per_image * self.iterations * (1 + self.hidden_units**2 / 2e5) * 1e-5
        )

    def trained(self) -> Trained:
        settings = self._training()
        path = _weights_path(settings)
        if not path.exists():
            from localizers.training import train

            save_weights(path, "drn", train(settings, "auto"))
        return load_weights(path, "drn")

    def _training(self) -> DrnTraining:
        return DrnTraining(**{name: getattr(self, name) for name in DrnTraining.model_fields})


def _weights_path(settings: DrnTraining) -> Path:
    return cache_dir() / "localizers" / f"drn-{_key(settings)}.safetensors"


@cache
def _key(settings: DrnTraining) -> str:
    key = sha256(settings.model_dump_json(exclude={"backgrounds"}).encode())
    for path in background_paths("train", settings.backgrounds):
        key.update(path.read_bytes())
    key.update(repr([cv2.__version__, *map(version, ("torch", "numpy", "zxing-cpp"))]).encode())
    for name in _RECIPE:
        key.update(ast.dump(ast.parse((Path(__file__).parent / name).read_bytes())).encode())
    return key.hexdigest()[:16]
