"""The init and new commands."""

import re
from pathlib import Path
from typing import Annotated

import typer

from perfadvisory.cli.console import say
from perfadvisory.cli.options import SiteOption
from perfadvisory.store.locations import PIN

# What the workflows' install step accepts, without a password that a commit would give away.
_LOCATION = re.compile(r"\./\S*|(git\+)?https://[^\s/@]+/\S+|git\+ssh://[^\s/:]+(:\d+)?/\S+")


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False, help="Where the site goes.")],
    install_from: Annotated[
        str | None,
        typer.Option(metavar="LOCATION", help="The URL from which the site's workflows install this tool."),
    ] = None,
) -> None:
    """Start an empty site, with workflows and lint settings."""
    from perfadvisory.review import scaffold

    if install_from is not None and not _LOCATION.fullmatch(install_from):
        wanted = "give ./path, or a URL without a password, as in git+https://HOST/OWNER/perfadvisory@COMMIT"
        raise typer.BadParameter(wanted, param_hint="--install-from")
    for path in (kept := scaffold.init(folder, install_from)):
        say(f"Kept {path}, which was there already.")
    say(f"Made a site in {folder}/. Add an advisory there with perfadvisory new or perfadvisory import.")
    if install_from is None and folder / PIN not in kept:
        say(f"Its workflows need this tool's URL in {folder / PIN}.")


def new(
    advisory: Annotated[str, typer.Argument(metavar="ID", help="The advisory's permanent id.")],
    site: SiteOption = Path(),
) -> None:
    """Start an advisory, as a commented file to fill in."""
    from perfadvisory.review import scaffold
    from perfadvisory.store.folders import id_problem

    if remedy := id_problem(advisory):
        raise typer.BadParameter(remedy, param_hint="ID")
    path = scaffold.new(site, advisory)
    say(f"Fill in title and database in {path}, and add results as its comments describe.")
    say("Until then, check and build name what is missing. Remove draft = true to publish.")
