"""Replacing public/, so that it is always one whole site."""

import ctypes
import os
import shutil
import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from perfadvisory.faults import Faults, Place
from perfadvisory.files import write_all
from perfadvisory.site.fingerprints import walk
from perfadvisory.site.written import stamps

# The list of what we wrote. It travels with the site, so that losing .perfadvisory/ loses nothing.
MANIFEST = ".perfadvisory-files"
_CURRENT_FOLDER, _EXCHANGE = -100, 2


class Stage:
    """The next public/. Its folder starts as the site before last, most of which is usually still right."""

    def __init__(self, public: Path, folder: Path) -> None:
        self.public, self.folder = public.resolve(), folder
        self.stamps: dict[str, str] = {}  # of the next site's files
        self._left = stamps(folder, empty_folders=True)
        self._made: set[str] = set()

    def add(self, source: Path, files: Mapping[str, str]) -> None:
        """Copy some files from a folder, given their stamps."""
        self.stamps.update(files)
        for path, expected in files.items():
            if self._left.get(path) == expected:
                del self._left[path]
            else:
                _copy(f"{source}/{path}", self._room(path))

    def take(self, source: Path) -> None:
        """Move a folder's files in, over any that were added. That completes the site."""
        for path, found in stamps(source).items():
            self.stamps[path] = found
            os.replace(f"{source}/{path}", self._room(path))  # noqa: PTH105
        _remove(self.folder, set(self._left))

    def size(self, prefix: str = "") -> int:
        return sum(
            int(found.partition(" ")[0]) for path, found in self.stamps.items() if path.startswith(prefix)
        )

    def check_overwritten(self, faults: Faults) -> None:
        for path, entry in walk(self.public):
            if path in self.stamps and Path(entry).read_bytes() != (self.folder / path).read_bytes():
                faults.add(Place(entry.path), "the build would overwrite this file", "move it or delete it")

    def publish(self) -> None:
        """Files that somebody else put in public/, such as CNAME, stay."""
        manifest = self.public / MANIFEST
        ours = set(manifest.read_text("utf-8", "replace").split("\n") if manifest.exists() else ())
        (self.folder / MANIFEST).write_text("\n".join(sorted(self.stamps)) + "\n", "utf-8")
        self.public.mkdir(parents=True, exist_ok=True)
        try:
            self._keep_others({MANIFEST, *ours, *self.stamps})
            shutil.copymode(self.public, self.folder)
            _exchange(self.folder, self.public)
        except OSError:  # public/ is a mount point, or the system cannot swap folders
            self._update(ours)

    def _keep_others(self, ours: set[str]) -> None:
        for path, entry in walk(self.public, empty_folders=True):
            if entry.is_dir(follow_symlinks=False):
                (self.folder / path).mkdir(parents=True, exist_ok=True)
            elif path not in ours:
                (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
                os.link(entry, self.folder / path, follow_symlinks=False)

    def _update(self, ours: set[str]) -> None:
        """Copy all that changed beside its place, and only then rename each, with the pages last."""
        found = stamps(self.public, empty_folders=True)
        changed = [path for path, expected in self.stamps.items() if found.get(path) != expected]
        changed = [*sorted(changed, key=lambda path: path.endswith(".html")), MANIFEST]
        try:
            for path in changed:
                (self.public / path).parent.mkdir(parents=True, exist_ok=True)
                _copy(f"{self.folder}/{path}", f"{self.public}/{path}.partial")
            with _uninterrupted():
                for path in changed:
                    Path(f"{self.public}/{path}.partial").replace(self.public / path)
                _remove(self.public, (ours & found.keys()) - self.stamps.keys())
        finally:
            for path in changed:
                Path(f"{self.public}/{path}.partial").unlink(missing_ok=True)

    def _room(self, path: str) -> str:
        """A free place for a file. Writing over an old one would make the file system wait for the disk."""
        if self._left.pop(path, None):
            os.unlink(f"{self.folder}/{path}")  # noqa: PTH108
        elif (parent := path.rpartition("/")[0]) not in self._made:
            (self.folder / parent).mkdir(parents=True, exist_ok=True)
            self._made.add(parent)
        return f"{self.folder}/{path}"


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """For the last moments of a build, in which stopping would leave parts of two sites."""
    before = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _remove(folder: Path, paths: set[str]) -> None:
    """These files and empty folders, and each folder that they leave empty."""
    for path in paths:
        if (folder / path).is_symlink() or not (folder / path).is_dir():
            (folder / path).unlink()
    emptied = {each for path in paths for each in (Path(path), *Path(path).parents[:-1])}
    for each in sorted(emptied, reverse=True):
        with suppress(OSError):
            (folder / each).rmdir()


def _copy(source: str, target: str) -> None:
    """With its time, by which the next build knows it."""
    with open(source, "rb", 0) as original, open(target, "wb", 0) as copy:  # noqa: PTH123
        write_all(copy, original.read())
        time = os.fstat(original.fileno()).st_mtime_ns
    os.utime(target, ns=(time, time))


def _exchange(first: Path, second: Path) -> None:
    swap = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if not swap or swap(_CURRENT_FOLDER, os.fsencode(first), _CURRENT_FOLDER, os.fsencode(second), _EXCHANGE):
        raise OSError("the folders cannot be swapped")
