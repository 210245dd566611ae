"""What `generate` has written: for each part of the site, its fingerprint and its files."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

import orjson
from filelock import FileLock

from perfadvisory import files
from perfadvisory.faults import Faults, Place
from perfadvisory.site.fingerprints import digest, program, walk
from perfadvisory.site.output import MARKER, SECTIONS, Output
from perfadvisory.site.settings import Settings


class Record(TypedDict):
    fingerprint: str
    stamps: dict[str, str]  # of each file, by its path from the site's root
    told: Any  # what other parts need to know of this one


def stamp(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns}"


def stamps(folder: Path, prefix: str = "", *, empty_folders: bool = False) -> dict[str, str]:
    found = walk(folder, prefix, empty_folders=empty_folders)
    return {path: stamp(entry.stat(follow_symlinks=False)) for path, entry in found}


def placed(settings: Settings, output: Output) -> dict[str, bytes]:
    """Its pages and files, by their paths from the site's root."""
    content, folder = settings.mounted("content")[0], settings.folder
    static = f"{folder}/drafts" if output.draft else f"{folder}/files"
    further = f"{folder}/pages/content"
    return {f"{static}/{address}": each for address, each in output.files.items()} | {
        f"{content if address.startswith(SECTIONS) else further}/{address}_index.md": each
        for address, each in output.pages.items()
    }


def write(root: Path, contents: Mapping[str, bytes]) -> dict[str, str]:
    """Write those that differ, so that Hugo's server sees no more than changed. Returns their stamps."""
    for folder in sorted({path.rpartition("/")[0] for path in contents}):
        (root / folder).mkdir(parents=True, exist_ok=True)
    return {path: _write(f"{root}/{path}", content) for path, content in contents.items()}


def _write(path: str, content: bytes) -> str:
    # In place and never empty, since Hugo's server takes a renamed page for a new one.
    with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o666), "r+b", 0) as file:  # noqa: PTH123
        if (old := file.read(len(content) + 1)) != content:
            if old:
                file.seek(0)
            files.write_all(file, content)
            if len(old) > len(content):
                file.truncate()
        return stamp(os.fstat(file.fileno()))


class Written:
    """A part whose files were touched since is simply made again."""

    def __init__(self, root: Path) -> None:
        self.root, self._file = root, root / files.WORK / "written.json"
        self._records: dict[str, Record] = {}
        self._used: dict[str, Record] = {}
        self._stored: dict[str, Record] = {}
        self._loose: set[str] = set()  # generated files that may belong to no record
        self._saved: object = None
        self._shared = self._content = ""

    @contextmanager
    def during_pass(self, settings: Settings) -> Iterator[None]:
        """A second pass waits for the first. What one has made is remembered, even if it then fails."""
        with FileLock(self.root / files.WORK / "build.lock"):
            self._begin(settings)
            try:
                yield
            finally:
                self.save()

    def _begin(self, settings: Settings) -> None:
        """The disk is read again unless the last pass was this object's own."""
        self._used, self._content = {}, settings.mounted("content")[0]
        self._shared = digest(
            program(), repr(replace(settings.site, drafts=False)), self._content, settings.folder
        )
        if self._file.exists() and self._saved == (self._shared, stamp(self._file.stat())):
            return
        found = stamps(self.root / settings.folder, f"{settings.folder}/")
        self._records, self._saved, faults = {}, None, Faults()
        for section in SECTIONS:
            for path, entry in walk(self.root / self._content / section, f"{self._content}/{section}"):
                if entry.name == "_index.md":
                    with open(entry, "rb") as file:  # noqa: PTH123
                        ours = MARKER.startswith(file.read(len(MARKER)))
                    if ours:
                        found[path] = stamp(entry.stat())
                    else:  # git ignores it, so it would never be deployed
                        _refuse(entry.path, faults)
        faults.raise_any()
        with suppress(OSError):
            checksum, _, content = self._file.read_bytes().partition(b"\n")
            saved = orjson.loads(content) if checksum.decode("latin-1") == digest(program(), content) else {}
            self._records = {n: each for n, each in saved.items() if each["stamps"].items() <= found.items()}
        self._loose = set(found).difference(*(each["stamps"] for each in self._records.values()))

    def fingerprint(self, *parts: bytes | str) -> str:
        return digest(self._shared, *parts)

    def last(self, name: str) -> str | None:
        """The part's fingerprint in the last pass, unless another process has made one since."""
        return self._records[name]["fingerprint"] if self._saved and name in self._records else None

    def keep(self, name: str, fingerprint: str) -> Record | None:
        """The part's record, if it need not be made again."""
        record = self._records.get(name)
        return self.add(name, record) if record and record["fingerprint"] == fingerprint else None

    def add(self, name: str, record: Record) -> Record:
        if (old := self._records.get(name)) is not record:
            self._loose.update(old["stamps"] if old else ())
            self._loose.difference_update(record["stamps"])
        self._records[name] = self._used[name] = record
        return record

    def make(self, name: str, depends: object, contents: Callable[[], Mapping[str, bytes]]) -> None:
        fingerprint = self.fingerprint(orjson.dumps(depends))
        if not self.keep(name, fingerprint):
            self.add(name, Record(fingerprint=fingerprint, stamps=write(self.root, contents()), told=None))

    def stamps(self, folder: str = "") -> dict[str, str]:
        """Those of this pass's files that are under a folder, by their paths within it."""
        each = (pair for record in self._used.values() for pair in record["stamps"].items())
        return {path[len(folder) :]: found for path, found in each if path.startswith(folder)}

    def sweep(self, *folders: str) -> None:
        """Delete whatever was generated under these folders, and is no part of this pass."""
        unused = {name: each["stamps"] for name, each in self._records.items() if name not in self._used}
        left = self._loose.union(*unused.values())
        swept = {path for path in left if path.startswith(folders)}
        if not swept:
            return
        for name, paths in unused.items():
            if not swept.isdisjoint(paths):
                self._loose.update(self._records.pop(name)["stamps"])
        self._loose -= swept
        for path in sorted(swept.difference(*(each["stamps"] for each in self._used.values()))):
            (self.root / path).unlink(missing_ok=True)
            with suppress(OSError):
                # Hugo's server watches only the folders that it found at its start.
                for parent in Path(path).parents[: -4 if path.startswith(files.WORK) else -2]:
                    (self.root / parent).rmdir()

    def check_room(self, faults: Faults) -> None:
        """Add a fault for each written page that has a generated one's address."""
        ours = self.stamps(f"{self._content}/")
        for path, entry in walk(self.root / self._content):
            address = path.removesuffix(".md").removesuffix("/index")
            if path.endswith(".md") and f"{address}/_index.md" in ours:
                _refuse(entry.path, faults)

    def save(self) -> None:
        if self._records == self._stored and self._saved:
            return
        content, self._stored = orjson.dumps(self._records), dict(self._records)
        files.replace(self._file, digest(program(), content).encode() + b"\n" + content)
        self._saved = self._shared, stamp(self._file.stat())


def _refuse(path: str, faults: Faults) -> None:
    faults.add(Place(path), "this written page stands where a generated page belongs", "move it or rename it")
