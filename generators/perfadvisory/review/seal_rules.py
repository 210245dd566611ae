"""Which seals a branch may add or change: only those that follow from what is published."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from perfadvisory.analysis import analyse
from perfadvisory.faults import Fault, Faults, Place
from perfadvisory.release import VERSION
from perfadvisory.review.git import Commit, advisory_id
from perfadvisory.review.published import published
from perfadvisory.site import sealing
from perfadvisory.site.editions import published_seal
from perfadvisory.site.notes import check_notes
from perfadvisory.store import folders
from perfadvisory.store.history import Stored
from perfadvisory.store.locations import ADVISORIES, DATA, FORMAT_FILE, PIN, SEAL_FILE
from perfadvisory.store.seals import Redaction, Seal
from perfadvisory.wording import names


def new_redactions(was: Stored | None, stored: Stored) -> list[Redaction]:
    known = len(was.seal["redactions"]) if was and was.seal else 0
    return stored.seal["redactions"][known:] if stored.seal else []


def rightful_seal(was: Stored | None, stored: Stored) -> Seal:
    """The only seal that a revision may get, given its published state. Raises InputError if none."""
    redactions = new_redactions(was, stored)
    if was and (was.seal or redactions):
        seal = published_seal(was) if was.seal else sealing.new_seal(was, was.read())
        if redactions:
            return sealing.reworded(seal, stored, stored.read(), redactions)
        seal = published_seal(replace(stored, seal=seal))
        searched = {stored.file(name) for name in seal["inputs"]["files"]}
        searched -= {stored.file(name) for name in replace(stored, seal=was.seal).edited}
    else:
        advisory = stored.read()
        if not stored.frozen:
            check_notes(advisory, analyse(advisory))
        seal, searched = sealing.new_seal(stored, advisory), set()
        seal["redactions"] = redactions
    faults = Faults()
    for name in seal["inputs"]["files"]:
        folders.check_secrets(stored.file(name), faults, searched)
    faults.raise_any()
    return seal


def seal_faults(was: Stored | None, stored: Stored) -> Faults:
    faults, place = Faults(), Place(str(stored.archive / SEAL_FILE))
    known = was.seal if was else None
    if not stored.seal:
        if known:
            faults.add(place, "a published seal was removed", "restore it")
    elif stored.seal != known or list(stored.seal["words"]) != list(known["words"]):
        with faults.gather():
            if not _same(rightful_seal(was, stored), stored.seal):
                found = "this seal does not follow from its inputs"
                if known:
                    found = "a published seal was changed"
                elif stored.seal["tool"] != VERSION:
                    found = f"release {stored.seal['tool']} made this seal, and {VERSION} cannot vouch for it"
                faults.add(place, found, f"delete it, and run perfadvisory seal {stored.id}")
    return faults


def _same(one: Any, other: Any) -> bool:
    """Another processor may round the last digits of a sum otherwise."""
    if type(one) is not type(other):
        return False
    if isinstance(one, dict):
        return list(one) == list(other) and _same(list(one.values()), list(other.values()))
    if isinstance(one, list):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, float):
        return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-12)
    return bool(one == other)


def pin_faults(base: Commit, changed: list[str]) -> Iterator[Fault]:
    """Another release would analyse again whatever has no seal."""
    for path in (path for path in changed if path.lstrip("./") == PIN.lstrip(".")):
        file = base.root / path
        then, now = _pin(base.file(path)), _pin(file.read_bytes() if file.is_file() else b"")
        paths = base.paths()
        could_seal = DATA + FORMAT_FILE in paths or any(name.endswith(f"/{SEAL_FILE}") for name in paths)
        if not then or then == now or not could_seal:
            continue
        with published(base, set(filter(None, map(advisory_id, paths)))) as before:
            lacking = names.listing(name for name, old in before.items() if old and not old.sealed)
        if lacking:
            found = f"this changes the release, and {ADVISORIES} has revisions to seal ({lacking})"
            remedy = "first run perfadvisory seal with the old release, and publish that"
            yield Fault(Place(str(file)), found, remedy)


def _pin(content: bytes) -> list[bytes]:
    return [line for line in map(bytes.strip, content.splitlines()) if line and not line.startswith(b"#")]
