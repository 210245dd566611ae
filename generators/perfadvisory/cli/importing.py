"""The import command."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from perfadvisory.cli.console import say, warn
from perfadvisory.cli.inputs import option, takes_inputs, wrong_call
from perfadvisory.cli.options import SiteOption

if TYPE_CHECKING:
    from perfadvisory.importers.batch import Batch
    from perfadvisory.importers.request import Request
    from perfadvisory.importers.saving import Saved


@takes_inputs
def import_results(
    request: "Request",
    into: Annotated[str, option("--into", "ID", "Add to this advisory, or create it.")] = "",
    title: Annotated[str, option("--title", "TEXT", "The advisory's title.")] = "",
    database: Annotated[str, option("--database", "NAME", "The database that was tested.")] = "",
    hardware: Annotated[str, option("--hardware", "ID", "A file in data/hardware.")] = "",
    topic: Annotated[list[str] | None, option("--topic", "NAME", "A topic of the advisory.")] = None,
    site: SiteOption = Path(),
) -> None:
    """Add logs or tables to an advisory, or print them as long CSV."""
    from perfadvisory.importers import paths, saving
    from perfadvisory.importers.collecting import collect
    from perfadvisory.store.folders import id_problem

    if into and (remedy := id_problem(into)):
        raise typer.BadParameter(remedy, param_hint="--into")
    facts: dict[str, str | None] = {"title": title, "database": database, "hardware": hardware}
    if not into:
        if topic or any(facts.values()):
            raise typer.BadParameter(
                "--title, --database, --hardware and --topic describe an advisory; add --into"
            )
        batch = collect(replace(request, all_metrics=request.all_metrics is not False, printed=True))
        saving.refuse_secrets(batch.words, request)
        sys.stdout.writelines(batch.printed())
        _report(batch)
        return
    facts |= {"baseline": request.baseline, "sweep": request.sweep}
    with wrong_call():
        keys: dict[str, Any] = {
            name: paths.clean_label(name, value) for name, value in facts.items() if value
        }
        if topic:
            keys["topics"] = [paths.clean_label("topic", name) for name in topic]
    saved = saving.import_into(site, into, request, keys)
    _report(saved.batch)
    if saved.file:
        say(f"Added {_count(saved.batch.size, 'figure')} to {saved.file}:")
        _list_scenarios(saved.batch)
    else:
        say("Added nothing.")
    _tell_state(saved)


def _tell_state(saved: "Saved", most: int = 5) -> None:
    if saved.gaps:
        say("Some results are missing, so advisory.toml has partial = true, and the page will say so:")
        for gap in saved.gaps[:most]:
            say(f"  {gap.found}")
        if saved.gaps[most:]:
            say("  and more")
    if saved.missing:
        say("The advisory is a draft (draft = true), and is left out of the site until this is mended:")
        warn(saved.missing)
    warn(saved.advice)


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def _report(batch: "Batch") -> None:
    warn(batch.warnings)
    if batch.known:
        first, *others = batch.known
        files = f"{first} and {_count(len(others), 'other file')}" if others else first
        say(f"Left out {_count(batch.known.total(), 'result')} of {files}: imported already.")


def _list_scenarios(batch: "Batch", most: int = 10) -> None:
    variants: dict[str, dict[str, None]] = {}
    for scenario, variant, _ in batch.points:
        variants.setdefault(scenario, {})[variant] = None
    for scenario, names in list(variants.items())[:most]:
        say(f"  scenario {scenario}: {', '.join(names)}")
    if len(variants) > most:
        say(f"  and {_count(len(variants) - most, 'more scenario')}")
