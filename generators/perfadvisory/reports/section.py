"""One titled part of a page or a report."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from perfadvisory.reports.tables import Block

# Beyond this many, one table says more than a paragraph for each.
MOST_TOLD = 4


@dataclass(slots=True)
class Section:
    title: str
    level: int
    blocks: list[Block] = field(default_factory=list)
    anchor: str | None = None  # names a fixed section
    scenario: str | None = None  # the scenario whose charts belong here
    # Interactive parts that follow the blocks on a page: what gives their plain data, by the name of the
    # shortcode in layouts/_shortcodes/advisories/ that shows it. The terminal never asks for it.
    widgets: dict[str, Callable[[], Any]] = field(default_factory=dict)
    advises: bool = False  # a withdrawal hides it
