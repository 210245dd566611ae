"""The review command."""

from pathlib import Path
from typing import Annotated

import typer

from perfadvisory.cli.console import say
from perfadvisory.cli.options import SiteOption


def review(
    base: Annotated[str, typer.Option(metavar="REF", help="The published branch.")],
    site: SiteOption = Path(),
) -> None:
    """Write the Markdown that a pull request's reviewer reads."""
    from perfadvisory.review.checking import check
    from perfadvisory.review.summary import summary

    outcome = check(site, base)
    print(summary(outcome), end="")
    if outcome.faults:
        say("The review lists faults; mend them before merging.")
        raise typer.Exit(1)
