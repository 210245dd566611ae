"""Starting a new revision: freeze and seal the published one, then add an entry to the history."""

import datetime
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import tomlkit
from filelock import FileLock
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from perfadvisory import files, limits
from perfadvisory.faults import Fault, Faults, InputError, Place
from perfadvisory.messages import refusal
from perfadvisory.model import Revision
from perfadvisory.review import git
from perfadvisory.review.published import Published, published, sound_hardware, unequal
from perfadvisory.site import sealing
from perfadvisory.site.editions import open_revision
from perfadvisory.store.folders import advisory_paths, check_links
from perfadvisory.store.history import Stored, contents, current_number, with_seal
from perfadvisory.store.locations import ADVISORIES, SEAL_FILE, SETTINGS_FILE, revision_folder
from perfadvisory.store.seals import seal_bytes
from perfadvisory.store.toml import plain_toml
from perfadvisory.text import read_text


@dataclass(frozen=True, slots=True)
class Revised:
    number: int
    frozen: Path
    replaced: str | None = None  # the note of an unpublished entry that gave way to this one
    reinstated: bool = False


def revise(root: Path, name: str, note: str, *, ref: str | None = None, withdraw: bool = False) -> Revised:
    """Start the next revision. Running it again, also after an interruption, ends in the same state.

    The published files are those at `git.base`; outside git, those in the folder.
    """
    folder = chosen(root, name)[name]
    if not folder.is_dir():
        raise InputError(lone(folder))
    today = datetime.datetime.now(datetime.UTC).date()
    with locked(root) as scratch, _published(root, folder, git.base(root, ref)) as old:
        history, stored = old.entries, old.current.stored
        if stored.home == folder and _just_started(old, Revision(today, note, withdraw)):
            return Revised(old.number, revision_folder(folder, old.number - 1), replaced=note)
        was_withdrawn = old.current.status == "withdrawn"
        if withdraw and was_withdrawn:
            remedy = "use revise to publish it again"
            raise refusal(Place(str(folder / SETTINGS_FILE)), f"{name} is already withdrawn", remedy)

        entry = Revision(max([today, *(earlier.date for earlier in history)]), note, withdraw)
        text, replaced = _with_entry(folder / SETTINGS_FILE, history, entry)
        frozen = revision_folder(folder, old.number)
        seal = old.current.seal or sealing.new_seal(stored, old.inputs or stored.read())
        copy = old.files(old.number) | {SEAL_FILE: seal_bytes(seal)}
        # Outside git, a copy from an interrupted run is the only record of what was published.
        if stored.home == folder and (frozen / SETTINGS_FILE).exists():
            copy = {}
        _write(folder / SETTINGS_FILE, text, frozen, copy, scratch / "revise")
        return Revised(old.number + 1, frozen, replaced, was_withdrawn and not withdraw)


def chosen(root: Path, name: str) -> dict[str, Path]:
    """The path of one advisory, by its id."""
    if path := advisory_paths(root).get(name):
        return {name: path}
    found = f'there is no advisory "{name}"'
    raise refusal(Place(str(root / ADVISORIES)), found, "give the name of a folder here")


def lone(path: Path) -> Fault:
    remedy = f"move it into {path.with_suffix('')}/ with an advisory.toml, and publish that first"
    return Fault(Place(str(path)), "a lone CSV has nowhere to keep revisions or a seal", remedy)


@contextmanager
def locked(root: Path) -> Iterator[Path]:
    """The site's work folder. A second change to its revisions waits here for the first."""
    scratch = root / files.WORK
    scratch.mkdir(exist_ok=True)
    with FileLock(scratch / "revise.lock"):
        yield scratch


@contextmanager
def _published(root: Path, folder: Path, base: git.Commit | None) -> Iterator[Published]:
    def public(old: Published | None) -> Published:
        place = Place(str(folder / SETTINGS_FILE))
        if old is None or old.current.status == "draft":
            found = f"{folder.name} is not published" + (f" at {base.name}" if base else "")
            raise refusal(place, found, "a draft or a new advisory can be edited or deleted freely")
        if not old.current.stored.home.is_dir():
            raise refusal(place, "it is published as a lone CSV", "publish the move into a folder first")
        return old

    if base:
        with published(base, [folder.name]) as before:
            yield public(before.get(folder.name))
    else:
        faults = Faults()
        check_links(folder, faults)
        faults.raise_any()
        stored = with_seal(Stored(folder, current_number(folder) or 1, False, sound_hardware(root)))
        yield public(Published({stored.number: stored}, open_revision(stored)))


def _just_started(old: Published, entry: Revision) -> bool:
    """Outside git: whether the same command made the current revision, and nothing has happened since."""
    stored = old.current.stored
    if old.number == 1 or stored.seal or old.entries[-1] != entry or not old.inputs:
        return False
    frozen = stored.archive.with_name(str(old.number - 1))
    settings = [plain_toml(folder / SETTINGS_FILE) | {"revisions": ()} for folder in (frozen, stored.home)]
    edited = unequal(contents(frozen), old.files(old.number))
    return edited == [SETTINGS_FILE] and settings[0] == settings[1]


def _with_entry(settings: Path, history: tuple[Revision, ...], entry: Revision) -> tuple[str, str | None]:
    """The text of advisory.toml with `entry` after `history`, and the note of any entry that stood there."""
    place, original = Place(str(settings)), read_text(settings, limits.TEXT_BYTES)
    try:
        document = tomlkit.parse(original.rstrip("\n") + "\n")
    except TOMLKitError as error:
        raise refusal(place, f"this is not valid TOML: {error}", "mend it first") from None
    entries = document.setdefault("revisions", tomlkit.aot())
    count = max(1, len(history))
    if not isinstance(entries, list) or not len(history) <= len(entries) <= count + 1:
        found = f"[[revisions]] does not follow on from published revision {count}"
        raise refusal(place, found, "restore the published entries, or name another commit with --base")

    def append(revision: Revision) -> None:
        table = tomlkit.table() if isinstance(entries, AoT) else tomlkit.inline_table()
        if isinstance(entries, AoT) and not entries.as_string().endswith("\n\n"):
            table.trivia.indent = "\n"
        table.update(date=revision.date, note=revision.note)
        entries.append(table)

    if not entries:
        append(Revision(entry.date, "First publication."))
    replaced = str(entries[count].get("note", "")) if len(entries) > count else None
    if replaced is None:
        append(entry)
    elif entries[count].get("withdrawn") and not entry.withdrawn:
        remedy = "publish that first, or remove its [[revisions]] entry"
        raise refusal(place, "a withdrawal is waiting to be published", remedy)
    entries[count].update(date=entry.date, note=entry.note)
    if entry.withdrawn:
        entries[count]["withdrawn"] = True
    text = tomlkit.dumps(document)
    return text.replace("\n", "\r\n") if b"\r\n" in settings.read_bytes() else text, replaced


def _write(settings: Path, text: str, frozen: Path, copy: dict[str, bytes], scratch: Path) -> None:
    """Write everything outside data/ and then move it in, so that a full disk changes nothing there."""
    shutil.rmtree(scratch, ignore_errors=True)
    files.replace(scratch / settings.name, text.encode())
    for name, content in copy.items():
        files.replace(scratch / "new" / name, content)
    for name in contents(frozen).keys() - copy.keys() if copy else ():
        (frozen / name).unlink()
    # A frozen advisory.toml shows that the copy is whole, so it goes last.
    for name in sorted(copy, key=lambda name: name == SETTINGS_FILE):
        (frozen / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / "new" / name).replace(frozen / name)
    (scratch / settings.name).replace(settings)
    shutil.rmtree(scratch)
