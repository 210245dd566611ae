"""Everything that a part of the site depends on, as one digest."""

import hashlib
import os
import re
import sys
from collections.abc import Mapping
from functools import cache
from operator import attrgetter
from pathlib import Path

import orjson

from perfadvisory.bundled import PACKAGE
from perfadvisory.store.locations import SETTINGS_FILE

_READ_WHOLE = 1 << 20
_TOO_LARGE = 1 << 28


def digest(*parts: bytes | str) -> str:
    summed = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else os.fsencode(part)
        summed.update(b"%d:" % len(content))
        summed.update(content)
    return summed.hexdigest()


def walk(
    folder: Path | str, prefix: str = "", *, empty_folders: bool = False
) -> list[tuple[str, os.DirEntry[str]]]:
    """Everything but folders under `folder`, by relative path, in a fixed order. No link is followed."""
    try:
        entries = sorted(os.scandir(folder), key=attrgetter("name"))
    except (FileNotFoundError, NotADirectoryError):
        return []
    found = []
    for entry in entries:
        path = prefix + entry.name
        if not entry.is_dir(follow_symlinks=False):
            found.append((path, entry))
        elif inside := walk(entry.path, f"{path}/", empty_folders=empty_folders):
            found += inside
        elif empty_folders:
            found.append((path, entry))
    return found


def contents(folder: Path) -> dict[str, bytes]:
    return {path: Path(entry).read_bytes() for path, entry in walk(folder)}


@cache
def program() -> str:
    """This package's code, and the versions of the libraries beside it."""
    code = [Path(entry).read_bytes() for path, entry in walk(PACKAGE) if path.endswith((".py", ".jinja"))]
    libraries = sorted(path.name for path in Path(orjson.__path__[0]).parent.glob("*.dist-info"))
    return digest(sys.version, *libraries, *code)


def advisory(path: Path, named: Mapping[str, str]) -> str:
    """An advisory's files, and each entry of `named` whose key its settings may mention."""
    parts: list[bytes | str] = [path.name]
    words: set[str] = set()
    files = walk(path) if path.is_dir() else [("", e) for e in os.scandir(path.parent) if e.name == path.name]
    for name, entry in files:
        size = entry.stat(follow_symlinks=False).st_size
        # The reader refuses these, so they need only differ from any file that it accepts.
        if not entry.is_file(follow_symlinks=False) or size > _TOO_LARGE:
            parts += [name, "refused"]
            continue
        with open(entry, "rb") as file:  # noqa: PTH123
            content = file.read() if size < _READ_WHOLE else hashlib.file_digest(file, "sha256").digest()
        parts += [name, content]
        if name == SETTINGS_FILE:
            plain = b"\\" not in content and b"\0" not in content
            words = set(re.findall(r"[\w.-]+", content.decode("latin-1").lower())) if plain else set(named)
    return digest(*parts, *(named[name] for name in sorted(words & named.keys())))
