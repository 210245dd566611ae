"""Reading an advisory as an import would leave it, and marking it so that the site still builds."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit
from tomlkit.items import Bool

from perfadvisory.faults import Fault, Faults, InputError, Place
from perfadvisory.importers.batch import Batch
from perfadvisory.messages import capped
from perfadvisory.model import Hardware
from perfadvisory.store import read_advisory
from perfadvisory.store.assembling import read_folder
from perfadvisory.store.folders import result_files
from perfadvisory.store.locations import SETTINGS_FILE

# The comment tells a key that an import set, and so may remove, from the author's own.
_MARKS = {
    "partial": "Set by import, which removes it when no result is missing.",
    "draft": "Set by import. Remove it when perfadvisory check passes; a further import does so too.",
}
# More runs or intervals than this take long to read back, and show no further gap.
_READ_BACK_ROWS = 20_000


def complete(
    document: tomlkit.TOMLDocument, batch: Batch, file: Path, hardware: Mapping[str, Hardware]
) -> tuple[list[Fault], list[Fault]]:
    """Set or remove `partial` and `draft` in the document, for when the batch is saved as `file`.

    Returns the gaps for which the advisory is partial, and the faults that keep it a draft.
    Raises InputError rather than take a finished advisory off the site.
    """
    for name, comment in _MARKS.items():
        own = document.item(name) if name in document else None
        if isinstance(own, Bool) and comment in own.trivia.comment:
            del document[name]
    with TemporaryDirectory() as temporary:
        trial = Path(temporary)
        for path in result_files(file.parent):
            shutil.copyfile(path, trial / path.name)
        if batch.blocks:
            (trial / file.name).write_bytes(batch.outline(_READ_BACK_ROWS).stored())
        faults = _read(document, trial, file.parent, hardware)
        gaps = []
        if faults and "partial" not in document:
            _mark(document, "partial")
            left = _read(document, trial, file.parent, hardware)
            remaining = {fault.found for fault in left}
            if gaps := [fault for fault in faults if fault.found not in remaining]:
                faults = left
            else:
                del document["partial"]
    if faults and not document.get("draft"):
        if _finished(file.parent):
            raise InputError(*faults)
        _mark(document, "draft")
    return gaps, faults


def _finished(folder: Path) -> bool:
    try:
        advisory = read_advisory(folder)
    except InputError:
        return False
    return not advisory.draft and (len(advisory.variants) > 1 or advisory.revision > 1)


def _mark(document: tomlkit.TOMLDocument, name: str) -> None:
    document[name] = tomlkit.item(True).comment(_MARKS[name])


def _read(
    document: tomlkit.TOMLDocument, trial: Path, folder: Path, hardware: Mapping[str, Hardware]
) -> list[Fault]:
    """Faults name the files as they will be in the advisory's own folder."""
    (trial / SETTINGS_FILE).write_text(document.as_string(), encoding="utf-8", newline="")
    faults = Faults()
    with faults.gather():
        read_folder(trial, folder.name, hardware, faults)
    return [
        replace(
            fault,
            place=Place(str(folder / Path(fault.place.path).name), fault.place.line),
            found=fault.found.replace(str(trial), str(folder)),
        )
        for fault in capped(faults)
    ]
