"""What pages and reports are made of: sections of paragraphs, lists and tables, all as plain text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from perfadvisory.wording import names

# Beyond this many, one table says more than a paragraph for each.
MOST_TOLD = 4
NOTHING = "–"


class Link(NamedTuple):
    text: str
    address: str  # within the site, or a full one

    def __str__(self) -> str:
        return self.text


Cell = str | Link | list[Link]


class Table(NamedTuple):
    header: tuple[str, ...]
    right: tuple[bool, ...]  # which columns hold figures
    rows: list[tuple[Cell, ...]]
    caption: str = ""  # what holds for every row


Block = str | Table | list[str]  # a paragraph, a table or a bulleted list


def build(rows: Sequence[Mapping[str, Cell]], figures: Sequence[str] = (), once: Sequence[str] = ()) -> Table:
    """A table from records with the same keys.

    A column that is empty throughout is left out. One of `once` that is the same in every row becomes a
    line above the table, as long as a column of names is left.
    """
    header = [name for name in rows[0] if any(row[name] for row in rows)] if rows else []
    said = []
    for name in (name for name in once if name in header):
        last_name = name == header[0] and header[1:2] != [] and header[1] in figures
        if not last_name and all(row[name] == rows[0][name] for row in rows):
            header.remove(name)
            said.append(str(rows[0][name]))
    cells = [tuple([row[name] or NOTHING for name in header]) for row in rows]
    caption = names.placed("", "; ".join(said)) if said else ""
    return Table(tuple(header), tuple(name in figures for name in header), cells, caption)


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
