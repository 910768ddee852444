"""Files, folders and globs, as users name their pictures."""

import glob
from collections.abc import Iterable
from pathlib import Path

from harness.disk import user_path
from harness.errors import InputError
from harness.images.loading import IMAGE_SUFFIXES

_OUR_OUTPUTS = (".marked.png", ".located.jpg", ".crops.png")  # of an earlier check, locate or calibrate


def expand_paths(patterns: Iterable[str | Path]) -> list[Path]:
    """Each picture once, in the order named. A missing plain name is kept for the loader to report."""
    return list(dict.fromkeys(path for pattern in patterns for path in _expand(pattern)))


def fixed_folder(pattern: Path) -> Path:
    """The deepest folder on the way that exists. Brackets in its name are not a pattern."""
    return next(folder for folder in (pattern, *pattern.parents) if folder.is_dir())


def _expand(name: str | Path) -> list[Path]:
    if name == "":
        raise InputError("a picture's name is empty")
    pattern = user_path(name)
    root = fixed_folder(pattern)
    rest = "**" if root == pattern else str(pattern.relative_to(root))
    if pattern.is_file() or not glob.has_magic(rest):
        return [pattern]
    # Unlike Path.glob, this leaves out hidden files, such as macOS's "._" companions.
    matches = (root / name for name in glob.iglob(rest, root_dir=root, recursive=True))  # noqa: PTH207
    pictures = sorted(path for path in matches if _is_input(path))
    if not pictures:
        raise InputError(f"{pattern}: no pictures found")
    return pictures


def _is_input(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES and not path.name.endswith(_OUR_OUTPUTS) and path.is_file()
