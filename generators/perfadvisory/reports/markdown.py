"""Text, links and tables as Markdown."""

from collections.abc import Iterable

from perfadvisory import escape
from perfadvisory.reports.blocks import Block, Cell, Link, Table


class Safe(str):
    """Markdown that is already escaped."""


def inline(text: object) -> Safe:
    if isinstance(text, Link):
        target = text.address if "://" in text.address else "/" + text.address
        return Safe(f"[{escape.markdown(text.text)}]({escape.destination(target)})")
    if isinstance(text, list):
        return Safe(", ".join(map(inline, text)))
    return text if isinstance(text, Safe) else Safe(escape.markdown(str(text)))


def _cell(cell: Cell) -> str:
    return escape.markdown(cell) if type(cell) is str else inline(cell)


def table(cells: Table) -> Safe:
    rule = ["--:" if right else "---" for right in cells.right]
    rows = [map(_cell, cells.header), rule, *(map(_cell, row) for row in cells.rows)]
    lines = "\n".join("| " + " | ".join(row) + " |" for row in rows).replace("|  |", "| |")
    return Safe(f"{inline(cells.caption)}\n\n{lines}" if cells.caption else lines)


def blocks(items: Iterable[Block]) -> Safe:
    """Paragraphs, tables and bulleted lists."""

    def block(item: Block) -> str:
        if isinstance(item, Table):
            return table(item)
        return inline(item) if isinstance(item, str) else "\n".join(f"- {inline(each)}" for each in item)

    return Safe("\n\n".join(map(block, items)))
