"""The commands that look for faults: check, lint and review."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from perfadvisory.cli.console import complain, say, warn
from perfadvisory.cli.options import SiteOption
from perfadvisory.faults import Fault, Faults


def check(
    base: Annotated[
        str | None,
        typer.Option(
            metavar="REF",
            help="The published branch, for the rules of revision. Warn only of what differs from it.",
            show_default="the remote's default",
        ),
    ] = None,
    site: SiteOption = Path(),
) -> None:
    """Report every fault in data/, and warn of doubtful results."""
    from perfadvisory.review import checking

    outcome = checking.check(site, base)
    _conclude(outcome.faults, outcome.warnings)
    say(f"No faults. Advisories: {len(outcome.current):,}. Warnings: {len(outcome.warnings):,}.")
    if outcome.unsealed:
        say(f"Revisions without a seal: {outcome.unsealed:,}. Run perfadvisory seal to keep their figures.")


def lint(site: SiteOption = Path()) -> None:
    """Run Vale and markdownlint on written and generated Markdown."""
    from perfadvisory.review.linting import lint_site

    faults = Faults()
    with faults.gather():
        linted = lint_site(site, say)
        _conclude(linted.faults, linted.warnings)
        say(f"No faults. Pages: {linted.pages:,}. Warnings: {len(linted.warnings):,}.")
    _conclude(faults)


def review(
    base: Annotated[str, typer.Option(metavar="REF", help="The published branch.")],
    site: SiteOption = Path(),
) -> None:
    """Write the Markdown that a pull request's reviewer reads."""
    from perfadvisory.review import checking
    from perfadvisory.review.summary import summary

    outcome = checking.check(site, base)
    print(summary(outcome), end="")
    if outcome.faults:
        say("The review lists faults; mend them before merging.")
        raise typer.Exit(1)


def _conclude(faults: Sequence[Fault], warnings: Sequence[Fault] = ()) -> None:
    """Show faults and warnings, as annotations in GitHub Actions, and fail if there is a fault."""
    if os.environ.get("GITHUB_ACTIONS") == "true":
        from perfadvisory.review.annotations import SHOWN, annotation

        for fault in faults:
            print(annotation("error", fault))
        for warning in warnings:
            print(annotation("warning", warning))
        if max(len(faults), len(warnings)) > SHOWN:
            counts = f"Faults: {len(faults):,}. Warnings: {len(warnings):,}."
            print(f"::notice::{counts} GitHub annotates {SHOWN} of each, and the log has them all.")
    else:
        warn(warnings)
        complain(faults)
    if faults:
        raise typer.Exit(1)
