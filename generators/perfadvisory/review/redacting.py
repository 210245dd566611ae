"""Removing a leaked credential or a personal detail from every revision, with no figure changed."""

import datetime
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import orjson

from perfadvisory import files, limits
from perfadvisory.faults import Faults, InputError, Place
from perfadvisory.messages import refusal
from perfadvisory.review import workbook_parts
from perfadvisory.review.published import sound_hardware
from perfadvisory.review.revising import chosen, locked
from perfadvisory.site import sealing
from perfadvisory.site.editions import published_seal
from perfadvisory.store.folders import advisory_paths, frozen_folders, image_files, is_image
from perfadvisory.store.history import Stored, stored_revisions
from perfadvisory.store.images import REMOVED, is_removed
from perfadvisory.store.locations import ADVISORIES, HARDWARE, SEAL_FILE
from perfadvisory.store.seals import Redaction, Seal, seal_bytes
from perfadvisory.text import read_text

MARK = "[redacted]"


def redact(root: Path, text: str, note: str, name: str | None = None) -> list[Path]:
    """Replace `text` wherever it stands, and return the files that changed. It is all or nothing."""
    return _redact(root, name, partial(_edits, text=text), _dated(note), text)


def redact_image(root: Path, image: str, note: str, name: str) -> list[Path]:
    """Remove each of an advisory's images whose path ends in `image`, and every copy of those."""
    return _redact(root, name, partial(_image_edits, image=image), {**_dated(note), "image": True})


def _dated(note: str) -> Redaction:
    return Redaction(date=datetime.datetime.now(datetime.UTC).date().isoformat(), note=note)


def _redact(
    root: Path,
    name: str | None,
    edits_under: Callable[[Path], Iterator[tuple[Path, bytes]]],
    redaction: Redaction,
    text: str | None = None,
) -> list[Path]:
    paths = chosen(root, name) if name else advisory_paths(root)
    with locked(root), tempfile.TemporaryDirectory() as folder:
        copy, hardware = Path(folder), sound_hardware(root)
        edits = dict(edits_under(root / HARDWARE))
        if name and edits:
            remedy = "leave out the id, so that every advisory on it is redacted"
            raise refusal(Place(str(next(iter(edits)))), "the text is also in this machine's file", remedy)
        shared, faults, histories = bool(edits), Faults(), []
        for path in paths.values():
            revisions = stored_revisions(path, hardware, faults)
            own = dict(edits_under(path)) if revisions else {}
            edits |= own
            if own or (shared and path.is_dir()):
                histories.append(revisions)
        faults.raise_any()

        for source in (root / HARDWARE, *(history[0].home for history in histories)):
            if source.is_dir():
                shutil.copytree(source, copy / source.relative_to(root), symlinks=True)
        for path, content in edits.items():
            files.replace(copy / path.relative_to(root), content)
        seals, hardware = {}, sound_hardware(copy)
        for stored in (each for history in histories for each in history):
            after = Stored(
                copy / ADVISORIES / stored.home.name, stored.number, stored.frozen, hardware, stored.seal
            )
            if seal := _redacted(stored, after, text, redaction):
                seals[stored.archive / SEAL_FILE] = seal_bytes(seal)
        # Seals go first: after an interruption the text is then still there to be found.
        for path, content in (seals | edits).items():
            files.replace(path, content)
    return [*seals, *edits]


def is_redaction(old: str, new: str) -> bool:
    """Whether `new` is `old` with nothing changed but passages that gave way to the mark."""
    first, *pieces = new.split(MARK)
    if not pieces or not old.startswith(first):
        return old == new
    end = len(first)
    for piece in pieces[:-1]:
        if (start := old.find(piece, end + 1)) < 0:
            return False
        end = start + len(piece)
    return old[end + 1 :].endswith(pieces[-1])


def only_redacted(old: Path, new: Path) -> bool:
    """The same for two files."""
    if not (old.is_file() and new.is_file()):
        return False
    if is_image(new.name):
        return is_removed(new.read_bytes())
    if new.suffix.lower() != ".xlsx":
        return is_redaction(read_text(old, limits.RESULT_BYTES), read_text(new, limits.RESULT_BYTES))
    with suppress(InputError):
        then, now = workbook_parts.parts(old), workbook_parts.parts(new)
        return then.keys() == now.keys() and all(is_redaction(then[name], now[name]) for name in then)
    return False


def _edits(path: Path, text: str) -> Iterator[tuple[Path, bytes]]:
    for file in sorted(path.rglob("[!.]*")) if path.is_dir() else [path]:
        if not file.is_file() or file.is_symlink() or file.name == SEAL_FILE:
            continue
        if is_image(file.name):
            if text in file.name:
                raise refusal(Place(str(file), 0), "the text is in this image's name", "give a longer text")
        elif file.suffix.lower() == ".xlsx":
            if workbook := workbook_parts.replaced(file, text, MARK):
                yield file, workbook
        elif text in (content := read_text(file, limits.RESULT_BYTES)):
            yield file, content.replace(text, MARK).encode()


def _image_edits(path: Path, image: str) -> Iterator[tuple[Path, bytes]]:
    """A mark takes the file's place, so that no notes need change."""
    stored = {file: file.read_bytes() for each in (path, *frozen_folders(path)) for file in image_files(each)}
    ending = Path(image).parts
    leaked = {content for file, content in stored.items() if file.absolute().parts[-len(ending) :] == ending}
    return (
        (file, REMOVED) for file, content in stored.items() if content in leaked and not is_removed(content)
    )


def _redacted(before: Stored, after: Stored, text: str | None, redaction: Redaction) -> Seal | None:
    """None if the revision needs no new seal."""
    needed = refusal(
        Place(str(before.path)),
        "the text is part of a figure, or of a name or a setting that figures depend on",
        "give a longer text, which only the leak matches",
    )
    if not before.home.is_dir():
        raise needed
    if before.seal and not after.edited:
        return None
    advisory = None if before.seal else before.read()
    if before.files(advisory) == after.files(advisory) or (advisory and advisory.status == "draft"):
        return None
    seal = sealing.new_seal(before, advisory) if advisory else published_seal(before)
    try:
        seal = sealing.reworded(seal, after, after.read(), [redaction])
    except InputError:
        if text is None:
            raise
        raise needed from None
    # What is left would show that figures, or the sentences on them, hold the text.
    if text and orjson.dumps(text)[1:-1] in orjson.dumps(sealing.sealed_edition(seal)):
        raise needed
    return seal
