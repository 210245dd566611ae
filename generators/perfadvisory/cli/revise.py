"""The commands that change an advisory's revisions: revise, withdraw, seal and redact."""

from pathlib import Path
from typing import Annotated

import typer

from perfadvisory.cli.console import say, warn
from perfadvisory.cli.options import SiteOption

Id = Annotated[str, typer.Argument(metavar="ID", help="The name of the advisory's folder.")]
AnyId = Annotated[str | None, typer.Argument(metavar="[ID]", help="One advisory.", show_default="all")]
Note = Annotated[str, typer.Option("--message", "-m", metavar="NOTE", help="The reason, for readers.")]
Base = Annotated[
    str | None,
    typer.Option(metavar="REF", help="The published branch.", show_default="the remote's default, or HEAD"),
]


def revise(advisory: Id, note: Note, base: Base = None, site: SiteOption = Path()) -> None:
    """Freeze what is published, and start the next revision."""
    number = _start(site, advisory, note, base, withdraw=False)
    say(f"The files in {site / 'data/advisories' / advisory} are now revision {number}: edit those.")


def withdraw(advisory: Id, note: Note, base: Base = None, site: SiteOption = Path()) -> None:
    """Take back an advisory's advice. Its pages keep their addresses."""
    say(f"Revision {_start(site, advisory, note, base, withdraw=True)} withdraws {advisory}.")


def seal(advisory: AnyId = None, base: Base = None, site: SiteOption = Path()) -> None:
    """Keep each revision's figures the same in later releases."""
    from perfadvisory.review.sealer import seal_site

    sealed = seal_site(site, advisory, base)
    warn(sealed.warnings)
    for path in sealed.written:
        say(f"Wrote {path}.")
    if not sealed.written:
        say("There is nothing more to seal.")


def redact(
    note: Note,
    advisory: AnyId = None,
    text: Annotated[
        str | None,
        typer.Option(
            "--text",
            metavar="TEXT",
            help="The leak, as the files write it. Leave this out to be asked, unseen.",
        ),
    ] = None,
    image: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="An image of the advisory to remove, in place of a text."),
    ] = None,
    site: SiteOption = Path(),
) -> None:
    """Remove a leak from every revision, and say so on their pages."""
    from perfadvisory.review import redacting

    if image is not None:
        if text is not None or not advisory:
            raise typer.BadParameter("give the advisory's ID, and no --text", param_hint="--image")
        changed = redacting.redact_image(site, image, _checked(note), advisory)
        if not changed:
            raise typer.BadParameter(f"no revision of {advisory} has this image", param_hint="--image")
    else:
        text = typer.prompt("The text to remove", hide_input=True) if text is None else text
        if not text.strip() or text in redacting.MARK:
            raise typer.BadParameter("give the whole text to remove", param_hint="--text")
        if text in note:
            raise typer.BadParameter("the note would publish the text again", param_hint="--message")
        changed = redacting.redact(site, text, _checked(note), advisory)
        if not changed:
            raise typer.BadParameter("no file in data/ has this text", param_hint="--text")
    for path in changed:
        say(f"Wrote {path}.")
    say("Git's history and readers' copies still have it. If it is a credential, change it.")


def _checked(note: str) -> str:
    from perfadvisory import secrets
    from perfadvisory.limits import PROSE_LENGTH
    from perfadvisory.text import label

    try:
        note = label(" ".join(note.split()), PROSE_LENGTH)
    except ValueError as error:
        raise typer.BadParameter(f"the note {error.args[0]}", param_hint="--message") from None
    # A note is permanent once it is published.
    if not note or any(secrets.find(note)):
        raise typer.BadParameter(
            "say what changed and why, with no password or token", param_hint="--message"
        )
    return note


def _start(site: Path, advisory: str, note: str, base: str | None, *, withdraw: bool) -> int:
    from perfadvisory.review import revising

    revised = revising.revise(site, advisory, _checked(note), ref=base, withdraw=withdraw)
    say(f"Revision {revised.number - 1} is frozen and sealed in {revised.frozen}.")
    if revised.replaced is not None:
        say(f'Revision {revised.number} was already started ("{revised.replaced}"), so no other was added.')
    if revised.reinstated:
        say("The advisory was withdrawn, and this revision publishes it again.")
    return revised.number
