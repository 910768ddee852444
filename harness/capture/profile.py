"""Camera profiles: the built-in phones, and files such as `harness calibrate` writes."""

from pathlib import Path
from typing import Any, Literal

from harness.capture.settings import Camera, Capture
from harness.errors import InputError, suggestion
from harness.methods import Settings
from harness.yaml_source import Source

DEFAULT_CAMERA = "phone-720p"
_FOLDER = Path(__file__).with_name("profiles")


class Profile(Settings):
    format_version: Literal[1] = 1
    name: str
    description: str = ""
    validity: str = "not checked against real photos"
    """How far this profile is known to match real captures. Every report prints it."""
    camera: Camera

    def capture(self, **conditions: Any) -> Capture:
        return Capture(**(dict(self.camera) | conditions))


def built_in_cameras() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def load_profile(name: str | Path, folder: Path = Path()) -> Profile:
    """A built-in profile by name, or a profile file."""
    path = _FOLDER / f"{name}.yaml" if name in built_in_cameras() else folder / Path(name).expanduser()
    if not path.is_file():
        hint = f": no such file as {path}" if path.suffix else suggestion(str(name), built_in_cameras())
        raise InputError(f"unknown camera {str(name)!r}{hint}")
    source = Source.read(path)
    values = {"name": path.stem} | source.data if isinstance(source.data, dict) else source.data
    return source.validate(Profile, values)
