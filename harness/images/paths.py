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
        root, rest = pattern, "**"
    elif pattern.exists():
        return [pattern]
    else:
        # Brackets in the name of a folder that exists are not a pattern.
        root = next(parent for parent in pattern.parents if parent.is_dir())
        rest = str(pattern.relative_to(root))
    if not glob.has_magic(rest):
        return [pattern]
    # Unlike Path.glob, this leaves out hidden files, such as macOS's "._" companions.
    matches = (root / name for name in glob.iglob(rest, root_dir=root, recursive=True))  # noqa: PTH207
    pictures = sorted(path for path in matches if path.suffix.lower() in IMAGE_SUFFIXES and path.is_file())
    if not pictures:
        raise InputError(f"{pattern}: no pictures found")
    return pictures
