"""An advisory's revisions as they are stored."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from perfadvisory.faults import Faults, InputError, Place
from perfadvisory.leniency import Rules, under
from perfadvisory.messages import refusal
from perfadvisory.model import Advisory, Hardware, Revision
from perfadvisory.store import folders, substance
from perfadvisory.store.advisory import faultless, read_lone
from perfadvisory.store.assembling import read_folder
from perfadvisory.store.hardware import read_hardware_folder
from perfadvisory.store.locations import (
    MACHINES,
    NOTES_FILE,
    SEAL_FILE,
    SETTINGS_FILE,
    is_inherited,
    machine_file,
    revision_folder,
)
from perfadvisory.store.schema import AdvisoryFile
from perfadvisory.store.seals import Inputs, Seal, read_seal
from perfadvisory.store.toml import plain_toml, read_toml

# The remedy for an edit to a frozen revision.
UNDO = "undo this; a correction goes into a new revision, and perfadvisory redact removes a leak"


@dataclass(frozen=True)
class Stored:
    """One revision's files."""

    home: Path  # the advisory's folder, or its lone CSV
    number: int
    frozen: bool
    hardware: Mapping[str, Hardware]  # the site's
    seal: Seal | None = None

    @property
    def id(self) -> str:
        return self.home.name if self.home.is_dir() else self.home.stem

    @property
    def archive(self) -> Path:
        """Where its seal is, and its files once they are frozen."""
        return revision_folder(self.home, self.number)

    @property
    def path(self) -> Path:
        return self.archive if self.frozen else self.home

    def file(self, name: str) -> Path:
        """The place of a file, given its path within a frozen copy."""
        if not self.frozen and name.startswith(MACHINES):
            return self.home.parent.parent / name
        return self.path / name if self.home.is_dir() else self.home

    def read(self) -> Advisory:
        """The revision as today's reader sees it. Raises InputError with every fault."""
        return faultless(self._read, inherited=self.inherited)

    @property
    def inherited(self) -> bool:
        """Whether an earlier release may have accepted these files."""
        return bool(self.seal) or is_inherited(self.path)

    def _read(self, faults: Faults) -> Advisory:
        if not self.home.is_dir():
            return read_lone(self.home, faults)
        known = read_hardware_folder(self.path / MACHINES, faults) if self.frozen else self.hardware
        advisory = read_folder(self.path, self.id, known, faults)
        if not faults and advisory.revision != self.number:
            found = f"revision {self.number} has {len(advisory.revisions)} [[revisions]] entries"
            faults.add(advisory.place, found, "restore the file as it was published")
        return advisory

    def files(self, advisory: Advisory | None = None) -> dict[str, bytes]:
        """What a frozen copy holds. The hardware is that which the advisory names, or else the seal."""
        names: Iterable[str] = self.seal["inputs"]["files"] if self.seal else ()
        if advisory:
            named = (each.hardware for part in (advisory.scenarios, advisory.variants) for each in part)
            names = {machine_file(hardware.id) for hardware in named if hardware}
        if not self.home.is_dir():
            return {self.home.name: self.home.read_bytes()}
        machines = [name for name in sorted(names) if name.startswith(MACHINES) and name.count("/") == 1]
        return contents(self.path) | {
            n: self.file(n).read_bytes() for n in machines if self.file(n).is_file()
        }

    @cached_property
    def edited(self) -> list[str]:
        """The files that are not those that were sealed."""
        assert self.seal
        then, now = self.seal["inputs"]["files"], _digests(self.files())
        return sorted(name for name in then | now if then.get(name) != now.get(name))

    def inputs(self, advisory: Advisory) -> Inputs:
        """What a seal records of the files."""
        files, settings = _digests(self.files(advisory)), plain_toml(self.path / SETTINGS_FILE)
        unworded: dict[str, object] = {SETTINGS_FILE: substance.without_wording(settings)}
        for name in files.keys() - {SETTINGS_FILE, *of_notes(files)}:
            unworded[name] = plain_toml(self.file(name)) | {"name": ""} if "/" in name else files[name]
        return Inputs(
            files=files,
            unworded=substance.digest(unworded),
            keys=sorted(substance.written(settings)),
            substance=substance.fingerprint(advisory),
        )


def contents(folder: Path) -> dict[str, bytes]:
    """The files in a folder that a revision is read from."""
    paths = [
        folder / SETTINGS_FILE,
        folder / NOTES_FILE,
        *folders.result_files(folder),
        *folders.image_files(folder),
        *sorted(folder.glob(machine_file("[!.]*"))),
    ]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}


def of_notes(digests: Mapping[str, str]) -> dict[str, str]:
    """Those of the notes and their images."""
    return {name: each for name, each in digests.items() if name == NOTES_FILE or folders.is_image(name)}


def unix(content: bytes) -> bytes:
    """Git may convert line ends, so they make no difference."""
    return content.replace(b"\r\n", b"\n")


def _digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: substance.digest(unix(content)) for name, content in files.items()}


def entries(home: Path) -> tuple[Revision, ...]:
    """An advisory's [[revisions]], without a reading of its results. Faults are left for that to report."""
    with under(Rules.ANSWERED):
        listed = read_toml(home / SETTINGS_FILE, AdvisoryFile, Faults())[0].revisions if home.is_dir() else ()
    return tuple(Revision(each.date, each.note, each.withdrawn) for each in listed)


def current_number(home: Path) -> int | None:
    """None if advisory.toml does not say."""
    with suppress(InputError):
        entries = plain_toml(home / SETTINGS_FILE).get("revisions", [])
        return max(1, len(entries)) if isinstance(entries, list) else None
    return None


def stored_revisions(path: Path, hardware: Mapping[str, Hardware], faults: Faults) -> list[Stored]:
    """An advisory's revisions, oldest first, with their seals. It reads no results, and follows no link."""
    if not folders.check_links(path, faults):
        return []
    if not path.is_dir():
        return [Stored(path, 1, False, hardware)]
    folders.check_folder(path, faults)
    current, found = current_number(path), {}
    for folder in folders.frozen_folders(path):
        number = int(folder.name) if folder.name.isdecimal() and folder.is_dir() else 0
        frozen = number < current if current else bool(contents(folder))
        only_seal = current in (number, None) and not frozen and not contents(folder)
        if str(number) != folder.name or not number or not (frozen or only_seal):
            remedy = "remove it, or add the [[revisions]] entry of the revision that followed it"
            faults.add(Place(str(folder)), "this is not the folder of an earlier revision", remedy)
            continue
        folders.check_folder(folder, faults, frozen=True)
        found[number] = Stored(path, number, frozen, hardware)
    for number in (number for number in range(1, current or 1) if number not in found):
        missing = f"there are {current} [[revisions]] entries, and no folder revisions/{number}"
        remedy = "restore the folder, or remove the entry and use revise"
        faults.add(Place(str(path / SETTINGS_FILE)), missing, remedy)
    last = current or 1 + max((each.number for each in found.values() if each.frozen), default=0)
    found[last] = Stored(path, last, False, hardware)
    revisions = []
    for number in sorted(number for number in found if number <= last):
        with faults.gather():
            revisions.append(with_seal(found[number]))
    return revisions


def with_seal(stored: Stored) -> Stored:
    path = stored.archive / SEAL_FILE
    seal = read_seal(path)
    document = seal["edition"]["document"] if seal else None
    if document and (document["id"], document["revision"]) != (stored.id, stored.number):
        remedy = "delete it if you copied the folder; otherwise restore the folder's name"
        raise refusal(Place(str(path)), "this is the seal of another advisory or revision", remedy)
    return replace(stored, seal=seal)


def check_secrets(path: Path, revisions: Iterable[Stored], faults: Faults) -> None:
    """What is sealed was searched then, and a later release's search must not fail it."""
    searched = set()
    for each in revisions:
        if each.seal:
            searched.add(each.archive / SEAL_FILE)
            searched.update(
                each.file(name) for name in each.seal["inputs"]["files"] if name not in each.edited
            )
    folders.check_secrets(path, faults, searched)
