"""Files, folders and globs, as users name their pictures."""

import glob
from collections.abc import Iterable
from pathlib import Path

from harness.errors import InputError
from harness.images.loading import IMAGE_SUFFIXES


def expand_paths(patterns: Iterable[str | Path]) -> list[Path]:
    """Each picture once, in the order named. A missing plain name is kept for the loader to report."""
    return list(dict.fromkeys(path for pattern in patterns for path in _expand(Path(pattern).expanduser())))


def _expand(pattern: Path) -> list[Path]:
    if pattern.is_dir():
        matches = [path for path in pattern.rglob("*") if not _is_hidden(path.relative_to(pattern))]
    elif pattern.exists() or not glob.has_magic(str(pattern)):
        return [pattern]
    else:
        # Brackets in the name of a folder that exists are not a pattern.
        root = next(parent for parent in pattern.parents if parent.is_dir())
        found = root.glob(str(pattern.relative_to(root)))
        matches = [path for path in found if not path.name.startswith(".")]
    pictures = sorted(path for path in matches if path.suffix.lower() in IMAGE_SUFFIXES and path.is_file())
    if not pictures:
        raise InputError(f"{pattern}: no pictures found")
    return pictures


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)
