"""What every dataset gives: examples that are cheap to list, and load as a photo with its true corners."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from harness.types import Corners
from localizers.photo import Photo


@dataclass(frozen=True)
class Sample:
    photo: Photo
    codes: list[Corners]
    has_boxes: bool = False  # the labels are upright boxes round the codes


@dataclass(frozen=True)
class Example(ABC):
    name: str  # the same in every run
    category: str

    usual_quality: ClassVar[int | None] = None  # of the JPEG that it is saved as, unless the grid says

    @abstractmethod
    def load(self) -> Sample: ...

    @abstractmethod
    def facts(self) -> list[Any]:
        """All that its sample depends on, besides our code. A `Path` stands for the file's bytes."""
