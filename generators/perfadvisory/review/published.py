"""Advisories as they were published at a commit."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from perfadvisory.faults import Faults, InputError
from perfadvisory.model import Advisory, Hardware, Revision
from perfadvisory.review.git import Commit, advisory_id
from perfadvisory.site.editions import Opened, open_revision
from perfadvisory.store.hardware import read_hardware_folder
from perfadvisory.store.history import Stored, entries, stored_revisions, unix
from perfadvisory.store.locations import ADVISORIES, DATA, FORMAT_FILE, HARDWARE


@dataclass(frozen=True, slots=True)
class Published:
    revisions: dict[int, Stored]  # by number
    current: Opened

    @property
    def number(self) -> int:
        return self.current.stored.number

    @property
    def entries(self) -> tuple[Revision, ...]:
        return entries(self.current.stored.home)

    @property
    def sealed(self) -> bool:
        return all(each.seal and not each.edited for each in self.revisions.values())

    @property
    def inputs(self) -> Advisory | None:
        """The current revision, unless today's reader refuses it."""
        return self.current.findings.inputs if self.current.findings else None

    def files(self, number: int) -> dict[str, bytes]:
        """What the frozen copy of a revision holds."""
        return self.revisions[number].files(self.inputs if number == self.number else None)


def sound_hardware(root: Path) -> dict[str, Hardware]:
    """The hardware that can be read, so that one faulty file does not hide every advisory."""
    faults = Faults()
    hardware = read_hardware_folder(root / HARDWARE, faults)
    faulty = {Path(fault.place.path).stem for fault in faults}
    return {name: each for name, each in hardware.items() if name not in faulty}


def unequal(these: dict[str, bytes], those: dict[str, bytes]) -> list[str]:
    """The files that differ by more than line ends."""
    both = these.keys() & those.keys()
    return sorted(
        name for name in these | those if name not in both or unix(these[name]) != unix(those[name])
    )


@contextmanager
def published(base: Commit, ids: Collection[str]) -> Iterator[dict[str, Published | None]]:
    """Those of `ids` that are public at `base`, whose files last as long as the block. Drafts are not.

    A commit that cannot be read was never built, so readers still see the last one that could.
    None stands for an advisory of which no commit can be read.
    """
    with tempfile.TemporaryDirectory() as folder:
        found = _read(base, ids, Path(folder))
        for name in [name for name, state in found.items() if state is None]:
            paths = {ADVISORIES + name, HARDWARE, *(p for p in base.paths() if advisory_id(p) == name)}
            for commit in base.earlier(paths):
                earlier = _read(commit, [name], Path(folder))
                found[name] = earlier.get(name)
                if found[name] or name not in earlier:
                    break
        yield {
            name: state for name, state in found.items() if not (state and state.current.status == "draft")
        }


def _read(commit: Commit, ids: Collection[str], scratch: Path) -> dict[str, Published | None]:
    root, paths = Path(tempfile.mkdtemp(dir=scratch)), {}
    shared = (HARDWARE, DATA + FORMAT_FILE)
    files = commit.files(lambda path: path.startswith(shared) or advisory_id(path) in ids)
    for name in (name for name in files if ".." not in name.split("/")):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(files[name])
        if owner := advisory_id(name):
            paths[owner] = root.joinpath(*name.split("/")[:3])
    found: dict[str, Published | None] = dict.fromkeys(paths)
    hardware = sound_hardware(root)
    for name, path in paths.items():
        faults = Faults()
        revisions = stored_revisions(path, hardware, faults)
        if not faults and not any(each.frozen and each.seal and each.edited for each in revisions):
            with suppress(InputError):
                found[name] = Published(
                    {each.number: each for each in revisions}, open_revision(revisions[-1])
                )
    return found
