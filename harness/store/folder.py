"""A run's folder: its manifest, its lock, and the files that the program owns in it."""

import json
import os
import platform
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from harness.disk import write_text
from harness.errors import InputError
from harness.terminal import notice

FORMAT = "qr-harness run"
FORMAT_VERSION = 1
# While "preparing", the trials may still be those of the scenario as it was before an edit.
State = Literal["preparing", "running", "complete"]
_OWN_HIDDEN = (".lock", ".DS_Store")


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def trials(self) -> Path:
        return self.path / "trials"

    def manifest(self) -> dict[str, Any]:
        file = self.path / "manifest.json"
        try:
            manifest = json.loads(file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            cause = "it has no manifest.json" if self.path.exists() else "there is no such folder"
            raise InputError(f"{self.path} is not a run: {cause}") from None
        except (OSError, ValueError) as error:
            raise InputError(f"{file} cannot be read: {error}") from error
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            raise InputError(f"{self.path} is not a run: its manifest.json is another program's")
        if manifest.get("format_version") != FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format version {manifest.get('format_version')}: upgrade qr-harness"
            )
        return manifest

    def check_usable(self, kind: str) -> None:
        """Refuse a folder that holds anything but a run of this kind."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file; name a folder with --out")
        if any(not _is_own_hidden(entry.name) for entry in self.path.glob("*")):
            try:
                found = self.manifest()["scenario"]["kind"]
            except InputError as error:
                raise InputError(f"{error}. It is left as it is; name another folder with --out") from error
            if found != kind:
                raise InputError(f"{self.path} holds a {found} run; name another folder with --out")

    @contextmanager
    def locked(self) -> Iterator[None]:
        lock = FileLock(self.path / ".lock")
        try:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                notice(f"Waiting for another run in {self.path}")
                lock.acquire()
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written: {error.strerror}") from error
        try:
            yield
        finally:
            lock.release()

    def write_manifest(
        self, state: State, scenario: dict[str, Any], libraries: dict[str, str], **rest: Any
    ) -> None:
        manifest = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "state": state,
            "scenario": scenario,
            "libraries": {"qr-harness": metadata.version("qr-harness")} | dict(sorted(libraries.items())),
            "machine": {
                "system": platform.platform(),
                "python": platform.python_version(),
                "cores": os.cpu_count(),
            },
            **rest,
        }
        write_text(self.path / "manifest.json", json.dumps(manifest, indent=1) + "\n")

    def is_of(self, scenario: dict[str, Any]) -> bool:
        known = self.manifest() if (self.path / "manifest.json").exists() else {}
        return known.get("scenario") == json.loads(json.dumps(scenario))

    def owned(self, group: str) -> dict[str, Any]:
        """What `own` last recorded: the group's `files` and the `stamp` of what they were made from."""
        try:
            return json.loads((self.path / f".{group}.json").read_bytes())
        except (OSError, ValueError):
            return {"files": [], "stamp": None}

    def own(self, group: str, files: Iterable[str], stamp: str | None = None) -> None:
        """Record a group's files, and delete those it had before. A user's own files are never touched."""
        kept = sorted(files)
        for name in set(self.owned(group)["files"]) - set(kept):
            if (self.path / name).resolve().is_relative_to(self.path.resolve()):
                (self.path / name).unlink(missing_ok=True)
        write_text(self.path / f".{group}.json", json.dumps({"files": kept, "stamp": stamp}))


def _is_own_hidden(name: str) -> bool:
    return name in _OWN_HIDDEN or (name.startswith(".") and name.endswith((".manifest.json", ".report.json")))
