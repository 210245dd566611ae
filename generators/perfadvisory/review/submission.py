"""What a branch does to the published advisories, and whether the rules of revision allow it."""

import datetime
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from perfadvisory.analysis import analyse
from perfadvisory.faults import Fault, Faults, InputError, Place
from perfadvisory.findings import Findings
from perfadvisory.model import Advisory, Revision
from perfadvisory.review.git import Commit, advisory_id
from perfadvisory.review.published import Published, published, sound_hardware, unequal
from perfadvisory.review.redacting import is_redaction, only_redacted
from perfadvisory.review.seal_rules import new_redactions, pin_faults, seal_faults
from perfadvisory.site.editions import Opened
from perfadvisory.store.folders import advisory_paths
from perfadvisory.store.history import UNDO, Stored, stored_revisions
from perfadvisory.store.locations import (
    ADVISORIES,
    DATA,
    HARDWARE,
    REVISIONS,
    SEAL_FILE,
    SETTINGS_FILE,
    machine_file,
)
from perfadvisory.store.substance import Difference, differences
from perfadvisory.store.toml import SourceText

SHOWN = 5  # differences for each advisory; one revision mends them all
_History = tuple[list[Stored], Advisory | None]  # with the current revision, if it can be read


@dataclass(slots=True)
class Submission:
    paths: list[str]  # every changed file
    # Each advisory that it touches, with its published state if it has one.
    advisories: dict[str, Opened | None] = field(default_factory=dict)
    redactions: dict[str, list[str]] = field(default_factory=dict)  # the notes of new ones, by advisory
    faults: Faults = field(default_factory=Faults)
    warnings: Faults = field(default_factory=Faults)


def examine(base: Commit) -> Submission:
    """Hold the work tree against `base`. Faults in reading it are left for validation to report."""
    root, paths = base.root, base.changed()
    submission = Submission(paths, faults=Faults(pin_faults(base, paths)))
    faults, warnings = submission.faults, submission.warnings
    touched = {name for path in paths if (name := advisory_id(path))}
    histories = dict(_histories(root, paths, touched))
    with published(base, touched | histories.keys()) as before:
        for name in sorted(touched | histories.keys()):
            old, place = before.get(name), Place(str(root / ADVISORIES / name / SETTINGS_FILE))
            frozen = f"{ADVISORIES}{name}/{REVISIONS}"
            if unreadable := name in before and old is None:
                found = f"{name} cannot be read at {base.name} or before, so its figures were not compared"
                warnings.add(place, found, "make sure from the diff that no published figure changes")
                # With no published state to read, the names of the changed files have to do.
                edited = (each for each in base.paths().keys() & paths if each.startswith(frozen))
                faults += (_frozen_edit(root / each) for each in edited)
            if name not in histories:
                if old:
                    remedy = f"restore it, and run {_command('withdraw', name, base)}"
                    faults.add(place, f"published advisory {name} was deleted or renamed", remedy)
                continue
            revisions, new = histories[name]
            submission.advisories[name] = old.current if old else None
            for stored in revisions:
                was = old.revisions.get(stored.number) if old else None
                if not unreadable or f"{frozen}{stored.number}/{SEAL_FILE}" in paths:
                    edits = list(_file_faults(base, old, stored)) if old and was else []
                    faults += edits or seal_faults(was, stored)
                for each in new_redactions(was, stored) if was else ():
                    told = f"Revision {stored.number}: {each['note']}"
                    submission.redactions.setdefault(name, []).append(told)
            if not new:
                continue
            if old:
                faults += _broken_rules(base, old, new, revisions[-1], name in submission.redactions)
            faults += _future_dates(new, len(old.entries) if old else 0)
            last = old.number if old else 0
            if name in touched and new.revision > last and new.status != "withdrawn":
                faults += new.questions
            if new.revision > last + 1 and not unreadable:
                found = f"revision {last + 1} is frozen without having been published, and is not reviewed"
                warnings.add(new.place, found, "read its files, or submit one revision at a time")
    return submission


def _histories(root: Path, paths: list[str], touched: set[str]) -> Iterator[tuple[str, _History]]:
    """Of the advisories whose files or machines changed."""
    machines = {Path(path).stem for path in paths if path.startswith(HARDWARE)}
    present, hardware = advisory_paths(root), sound_hardware(root)
    for name in (name for name in present if name in touched or machines):
        revisions, new = stored_revisions(present[name], hardware, Faults()), None
        with suppress(InputError):
            new = revisions[-1].read() if revisions and not revisions[-1].frozen else None
        if name in touched or (new and machines.intersection(used.id for used in new.hardware)):
            yield name, (revisions, new)


def _future_dates(advisory: Advisory, published_entries: int) -> Iterator[Fault]:
    """A date cannot be mended once it is published. The day of grace allows for time zones."""
    tomorrow = datetime.datetime.now(datetime.UTC).date() + datetime.timedelta(days=1)
    for entry in advisory.revisions[published_entries:]:
        if entry.date > tomorrow and not advisory.draft:
            before = Path(advisory.place.path).read_bytes().partition(str(entry.date).encode())[0]
            place = Place(advisory.place.path, before.count(b"\n") + 1)
            yield Fault(place, f"{entry.date} is in the future", "give the day of publication")


def _frozen_edit(path: Path) -> Fault:
    return Fault(Place(str(path)), "a frozen revision was changed", UNDO)


def _file_faults(base: Commit, old: Published, stored: Stored) -> Iterator[Fault]:
    """A frozen revision's files are those that were published, apart from a redaction with its note."""
    was = old.revisions[stored.number]
    redacted = new_redactions(was, stored)
    for name in unequal(stored.files(), old.files(stored.number)) if stored.frozen or redacted else ():
        place = Place(str(stored.file(name)))
        if redacted:
            if not only_redacted(was.file(name), stored.file(name)):
                yield Fault(place, "more changed than was redacted", "publish the redaction alone")
        elif was.frozen:
            yield _frozen_edit(stored.file(name))
        else:
            found = f"this frozen copy differs from revision {was.number} as it was published"
            yield Fault(place, found, f"run {_command('revise', stored.id, base)} to freeze it again")


def _broken_rules(
    base: Commit, old: Published, new: Advisory, stored: Stored, redacted: bool
) -> Iterator[Fault]:
    revise, kept = _command("revise", new.id, base), old.entries

    def fault(difference: Difference, remedy: str) -> Fault:
        return Fault(_changed_line(base.root, old, difference), difference.what, remedy)

    def same(then: Revision, now: Revision) -> bool:
        note = is_redaction(then.note, now.note) if redacted else then.note == now.note
        return note and (then.date, then.withdrawn) == (now.date, now.withdrawn)

    if new.draft and new.status == "draft":
        remedy = f"remove draft; to take the advisory back, run {_command('withdraw', new.id, base)}"
        yield fault(Difference("a published advisory was made a draft", new.place, ("draft",)), remedy)
    if (
        len(new.revisions) < len(kept)
        or not all(map(same, kept, new.revisions))
        or (new.revision == old.number and new.status == "withdrawn" != old.current.status)
    ):
        what = "a published [[revisions]] entry was changed or removed"
        difference = Difference(what, new.place, ("note", "date", "withdrawn"))
        yield fault(difference, f"undo this, and add an entry with {revise}")
    if (
        new.revision == old.number
        and old.current.findings
        and not (redacted and new_redactions(old.current.stored, stored))
    ):
        was = old.current.findings
        for difference in list(islice(differences(was.inputs, new), SHOWN)) or _other_verdicts(was, new):
            yield fault(difference, f"revision {old.number} is published, so run {revise}")


def _other_verdicts(was: Findings, new: Advisory) -> list[Difference]:
    """The same values can be judged otherwise: in another order of runs, or written with other digits."""
    if was.inputs.samples == new.samples:
        return []
    verdicts = {each.key: (each.verdict, each.direction) for each in was.comparisons}
    return [
        Difference(f"the verdict on {each.metric.name} of {each.variant.id} changed", each.candidate.place)
        for each in analyse(new).comparisons
        if verdicts.get(each.key, (each.verdict, each.direction)) != (each.verdict, each.direction)
    ][:SHOWN]


def _command(name: str, advisory: str, base: Commit) -> str:
    return f'perfadvisory {name} {advisory} -m "why" --base {base.name}'


def _changed_line(root: Path, old: Published, difference: Difference) -> Place:
    """The line that the submitter wrote: of the file's new lines, the first that best fits the hints."""
    place, name = difference.place, Path(difference.place.path).name
    if difference.hardware:
        name = machine_file(difference.hardware)
        place = Place(str(root / DATA / name))
    known = set(old.files(old.number).get(name, b"").splitlines())
    edited = (b"" if line in known else line for line in Path(place.path).read_bytes().splitlines())
    return SourceText(place.path, b"\n".join(edited).decode(errors="replace")).holding(
        difference.hints, place.line
    )
