"""Adding an import to an advisory, whole or not at all."""

import itertools
import shutil
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from perfadvisory import limits, secrets
from perfadvisory.faults import Fault, Faults, Place
from perfadvisory.files import WORK
from perfadvisory.importers import completing
from perfadvisory.importers.batch import Batch
from perfadvisory.importers.collecting import collect
from perfadvisory.importers.describing import UNKNOWN_DATABASE, describe
from perfadvisory.importers.ledger import read_ledger
from perfadvisory.importers.request import Request
from perfadvisory.messages import refusal
from perfadvisory.store.hardware import read_hardware_folder
from perfadvisory.store.locations import ADVISORIES, HARDWARE, SEAL_FILE, SETTINGS_FILE, revision_folder
from perfadvisory.store.schema import AdvisoryFile
from perfadvisory.store.toml import read_toml
from perfadvisory.text import read_text


@dataclass(frozen=True, slots=True)
class Saved:
    batch: Batch
    file: Path | None  # None if every result was there already
    gaps: list[Fault]  # the results that a variant lacks, for which the advisory is partial
    missing: list[Fault]  # what keeps it a draft
    advice: list[Fault]


def import_into(site: Path, id: str, request: Request, keys: Mapping[str, Any]) -> Saved:
    """Each import becomes a CSV of its own, so no result file is ever rewritten."""
    folder = site / ADVISORIES / id
    settings = folder / SETTINGS_FILE
    _check_target(folder)
    (site / WORK).mkdir(exist_ok=True)
    with FileLock(site / WORK / "import.lock"):
        old = _settings(settings)
        stored = tomllib.loads(old or "")
        ledger = read_ledger(folder, stored.get("columns", {}))
        batch = collect(request, ledger)
        seal = revision_folder(folder, len(stored.get("revisions", ())) or 1) / SEAL_FILE
        if batch.blocks and seal.exists():
            remedy = (
                f"run perfadvisory revise {id} -m MESSAGE first, or delete a seal that was never published"
            )
            raise refusal(Place(str(seal), 0), "this revision is sealed, so it takes no more figures", remedy)
        document = describe(old, id, Place(str(settings)), batch, ledger, keys)
        refuse_secrets(f"{document.as_string()}\n{batch.words}", request)
        names = (f"import-{number}.csv" for number in itertools.count(1))
        file = next(folder / name for name in names if not (folder / name).exists())
        hardware = read_hardware_folder(site / HARDWARE, Faults())
        gaps, missing = completing.complete(document, batch, file, hardware)
        files: dict[str, bytes | bytearray] = {}
        if (new := document.as_string()) != old:
            files[SETTINGS_FILE] = new.encode()
        if batch.blocks:
            files[file.name] = batch.stored()
        _commit(files, folder, site / WORK / "import")
    unknown = Fault(Place(str(settings)), "the database is not known", "name it here, or with --database")
    advice = [unknown] if document["database"] == UNKNOWN_DATABASE else []
    return Saved(batch, file if batch.blocks else None, gaps, missing, advice)


def refuse_secrets(text: str, request: Request) -> None:
    for _, kind in secrets.find(text):
        found = f"a label or setting to be written looks like {kind}"
        raise refusal(request.place, found, "remove it, or ignore its column with --column")


def _check_target(folder: Path) -> None:
    for path in (*folder.parents[:2], folder, folder / SETTINGS_FILE):
        if path.is_symlink():
            raise refusal(Place(str(path)), "this is a symbolic link", "put the file or folder itself here")
    if (lone := folder.with_name(f"{folder.name}.csv")).exists():
        remedy = "move it into a folder of that name, or import into another id"
        raise refusal(Place(str(lone)), "this advisory is a lone file", remedy)


def _settings(path: Path) -> str | None:
    """The text of advisory.toml, if it is sound. A title and a database may still be missing."""
    if not path.exists():
        return None
    faults = Faults()
    read_toml(path, AdvisoryFile, faults)
    fillable = ('"title" is empty', '"database" is empty', '"title" is missing', '"database" is missing')
    Faults(fault for fault in faults if not fault.found.endswith(fillable)).raise_any()
    return read_text(path, limits.TEXT_BYTES)


def _commit(files: dict[str, bytes | bytearray], folder: Path, stage: Path) -> None:
    """Everything is written aside first, so that only renames touch the advisory."""
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir()
    try:
        for name, content in files.items():
            if len(content) > limits.RESULT_BYTES or content.count(b"\n") > limits.LINES:
                most = f"{limits.RESULT_BYTES // limits.MEGABYTE} MB or {limits.LINES:,} lines"
                found = f"the imported rows pass the limit of {most}"
                raise refusal(Place(str(folder / name)), found, "keep only what the advisory needs")
            (stage / name).write_bytes(content)
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            stage.rename(folder)
            return
        # The rows come last: until they are there, the same command finishes the job.
        for name in files:
            (stage / name).replace(folder / name)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
