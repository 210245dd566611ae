"""Which files belong where under data/. Importing this loads nothing heavy."""

import os
import re
from collections.abc import Container, Iterator
from pathlib import Path

from perfadvisory import limits
from perfadvisory.faults import Faults, Place
from perfadvisory.store.locations import (
    ADVISORIES,
    DATA,
    IMAGE_SUFFIXES,
    MACHINES,
    NOTES_FILE,
    RESULT_SUFFIXES,
    REVISIONS,
    SEAL_FILE,
    SETTINGS_FILE,
)

# A dot is allowed only before a digit, so that no id looks like a file such as index.html.
_ID = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+|\.[0-9][a-z0-9]*)*")
_ABOUT_THE_DATA = re.compile(r"(readme|licen[cs]e)(\.md|\.txt)?", re.I)
_HUGO_DATA = (".toml", ".yaml", ".yml", ".json", ".xml")
_UNUSED = "nothing would read this"


def id_problem(id: str) -> str | None:
    """The remedy for a name that cannot be the id of an advisory or of hardware, or None if it can."""
    if id == "page":
        return 'choose another id, because the pages of a list are at "page"'
    if len(id) > limits.ID_LENGTH or not _ID.fullmatch(id):
        return f"use up to {limits.ID_LENGTH} lower-case letters, digits and hyphens, as in mysql-8.0-tls"
    return None


def _is_litter(name: str) -> bool:
    """Whether a system or an editor left this file."""
    return name.startswith((".", "~$")) or name.endswith(("~", "#")) or name in ("Thumbs.db", "desktop.ini")


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    if not folder.is_dir() or folder.is_symlink():
        return []
    with os.scandir(folder) as entries:
        return sorted(entries, key=lambda entry: entry.name)


def _is_result(entry: os.DirEntry[str]) -> bool:
    name = entry.name.lower()
    table = name.endswith(RESULT_SUFFIXES) and name != NOTES_FILE
    return table and not _is_litter(entry.name) and entry.is_file()


def result_files(folder: Path) -> list[Path]:
    return [folder / entry.name for entry in _entries(folder) if _is_result(entry)]


def is_image(name: str) -> bool:
    return name.lower().endswith(IMAGE_SUFFIXES) and not _is_litter(name)


def image_files(folder: Path) -> list[Path]:
    return [folder / entry.name for entry in _entries(folder) if is_image(entry.name) and entry.is_file()]


def _advisory_id(entry: os.DirEntry[str]) -> str | None:
    if _is_litter(entry.name) or entry.is_symlink():
        return None
    return entry.name if entry.is_dir() else entry.name[:-4] if entry.name.endswith(".csv") else None


def advisory_paths(root: Path) -> dict[str, Path]:
    """Each advisory's folder or lone CSV, by id. `check_tree` refuses whatever is left out."""
    folder = root / ADVISORIES
    found = ((_advisory_id(entry), entry.name) for entry in _entries(folder))
    return dict(sorted((id, folder / name) for id, name in found if id and not id_problem(id)))


def check_tree(root: Path) -> None:
    """Raise InputError for the faults of data/ as a whole. It does not look inside an advisory."""
    data = root / DATA
    faults = Faults()
    if data.is_symlink():
        check_links(data, faults)
    elif not data.is_dir():
        faults.add(Place(str(data)), "there is no such folder", "run this in a site, or start one with init")
    for entry in _entries(data):
        path = data / entry.name
        if entry.is_dir(follow_symlinks=False) and path == root / ADVISORIES:
            _check_advisories(path, faults)
        elif _is_litter(entry.name):
            check_contents(path, faults)
        elif entry.name in ("advisories", "hardware"):
            _check_hardware(path, faults)
            check_contents(path, faults)
        else:  # the site's own data, as far as Hugo can read it
            for file in _walk(path):
                hugos = file.suffix in _HUGO_DATA and file.name != SETTINGS_FILE
                if not (hugos or _is_litter(file.name) or _ABOUT_THE_DATA.fullmatch(file.name)):
                    remedy = "move it to data/advisories or data/hardware, or remove it"
                    faults.add(Place(str(file)), _UNUSED, remedy)
    faults.raise_any()


def _check_advisories(folder: Path, faults: Faults) -> None:
    seen = set()
    for entry in _entries(folder):
        id = _advisory_id(entry)
        if id is None:
            if not (_is_litter(entry.name) or entry.is_symlink() or _ABOUT_THE_DATA.fullmatch(entry.name)):
                faults.add(Place(entry.path), _UNUSED, "move it into an advisory's folder, or remove it")
            check_contents(Path(entry.path), faults)
        elif remedy := id_problem(id):
            faults.add(Place(entry.path), "this name cannot be an advisory's address", remedy)
        elif id in seen:
            faults.add(Place(entry.path), "a folder has the same id", "move the file into it, or rename one")
        seen.add(id)


def _check_hardware(folder: Path, faults: Faults) -> None:
    for entry in _entries(folder):
        if _is_litter(entry.name) or entry.is_symlink():
            continue
        if not entry.name.endswith(".toml") or not entry.is_file():
            faults.add(Place(entry.path), _UNUSED, "describe hardware in a .toml file")
        elif remedy := id_problem(entry.name.removesuffix(".toml")):
            faults.add(Place(entry.path), "this name cannot be the hardware's address", remedy)


def check_folder(folder: Path, faults: Faults, *, frozen: bool = False) -> None:
    """Add a fault for each file in an advisory's folder, or a frozen revision's, that nothing reads."""
    own: tuple[str, ...] = (SETTINGS_FILE, NOTES_FILE, SEAL_FILE) if frozen else (SETTINGS_FILE, NOTES_FILE)
    own += tuple(path.name for path in image_files(folder))
    for entry in _entries(folder):
        if entry.is_dir() and f"{entry.name}/" == (MACHINES if frozen else REVISIONS):
            if frozen:
                _check_hardware(folder / entry.name, faults)
        elif not (entry.name in own or _is_litter(entry.name) or _is_result(entry)):
            faults.add(
                Place(entry.path),
                _UNUSED,
                f"keep only {SETTINGS_FILE}, {NOTES_FILE}, tables ({', '.join(RESULT_SUFFIXES)}) "
                f"and images ({', '.join(IMAGE_SUFFIXES)}) here, "
                "and turn a tool's log into a table with import",
            )


def frozen_folders(folder: Path) -> list[Path]:
    """Everything in an advisory's revisions folder."""
    return [Path(entry.path) for entry in _entries(folder / REVISIONS) if not _is_litter(entry.name)]


def _walk(path: Path) -> Iterator[Path]:
    waiting = [path]
    while waiting:
        path = waiting.pop()
        if path.is_dir() and not path.is_symlink():
            waiting += path.iterdir()
        else:
            yield path


def check_contents(path: Path, faults: Faults) -> None:
    check_links(path, faults)
    check_secrets(path, faults)


def check_links(path: Path, faults: Faults) -> bool:
    """Add a fault for each link at or under a path. Returns whether there is none."""
    links = [file for file in _walk(path) if file.is_symlink()]
    for link in links:
        faults.add(Place(str(link)), "this is a symbolic link", "put the file or folder itself here")
    return not links


def check_secrets(path: Path, faults: Faults, passed: Container[Path] = ()) -> None:
    """Add a fault for each likely secret at or under a path."""
    for file in (file for file in _walk(path) if file not in passed and not file.is_symlink()):
        with faults.gather():
            for line, kind in _secrets(file):
                remedy = "remove it, and change the secret if the file was ever shared"
                faults.add(Place(str(file), line), f"this looks like {kind}", remedy)


def _secrets(path: Path) -> Iterator[tuple[int, str]]:
    from perfadvisory import secrets, text
    from perfadvisory.tables import workbooks

    if is_image(path.name):  # only its pixels are published
        return iter(())
    if path.suffix.lower() == ".xlsx" and not _is_litter(path.name):
        return secrets.find(workbooks.all_text(path))
    small = path.suffix == ".toml" or path.name == NOTES_FILE
    return secrets.find(text.read_text(path, limits.TEXT_BYTES if small else limits.RESULT_BYTES))
