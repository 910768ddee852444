from pathlib import Path

from pydantic import Field

from harness.images import load_image
from harness.inspection import as_code, find_symbol
from harness.methods import Generator
from harness.types import Code, Design


class Files(Generator):
    """Finished pictures. One that nothing can read stays in the results, as a failure."""

    libraries = ("pillow", "zxing-cpp")

    paths: Path
    """A picture file. A scenario may also give a folder, a glob or a list."""
    payload: str | None = Field(None, min_length=1)
    """What the code should say. Unset: what is read from the clean file."""
    name: str = "files"
    """The label of these pictures in the results."""

    def generate(self, design: Design) -> Code:
        image = load_image(self.paths)
        expected = None if self.payload is None else self.payload.encode()
        return as_code(image, find_symbol(image, expected), expected)
