"""Options that name something in the data."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Literal

import typer

if TYPE_CHECKING:
    from perfadvisory.model import Advisory, Variant


Form = Literal["text", "csv", "json"]


def unknown(kind: str, name: str, known: Collection[str]) -> typer.BadParameter:
    from difflib import get_close_matches

    near = get_close_matches(name, known, 5, 0)
    remedy = f"try {', '.join(near)}" if near else "run this in a site's folder, or name one with --site"
    return typer.BadParameter(f'there is no {kind} "{name}"; {remedy}')


def chosen_pair(advisory: "Advisory", start: str | None, end: str | None) -> "tuple[Variant, Variant] | None":
    from perfadvisory.versions import covers

    def find(name: str) -> "Variant":
        found = [v for v in advisory.variants if name.lower() in (v.id.lower(), v.label.lower())]
        found = found or [v for v in advisory.variants if v.version and covers(name, v.version)]
        if len(found) != 1:
            raise unknown("single variant", name, [v.id for v in found or advisory.variants])
        return found[0]

    if not start and not end:
        return None
    before, after = find(start) if start else advisory.baseline, find(end) if end else advisory.releases[-1]
    if before == after:
        raise typer.BadParameter(f'"{after.id}" would be compared with itself; name another variant')
    return before, after
