"""Findings for a terminal, and as one Markdown document."""

import shutil
import sys
import textwrap
from collections.abc import Iterable

from perfadvisory import escape
from perfadvisory.findings import Findings
from perfadvisory.reports import markdown
from perfadvisory.reports.blocks import Section, Table
from perfadvisory.reports.sections import sections
from perfadvisory.wording import advice, names, results


def report_sections(findings: Findings) -> list[Section]:
    """The answer first, as on the page."""
    grade = (
        f"Severity: {names.severity(findings).lower()}. Evidence: {names.GRADES[findings.evidence].lower()}."
    )
    variants = [variant.label for variant in findings.advisory.variants]
    compared = f" Before: {variants[0]}. After: {names.listing(variants[1:])}." if variants[1:] else ""
    if findings.advisory.study == "hardware":
        compared = f" Machines: {len(variants):,}."
    elif findings.advisory.study == "history":
        compared = f" Releases: {len(variants):,}."
    caveats, withdrawn = results.caveats(findings), findings.advisory.status == "withdrawn"
    return [
        Section(findings.advisory.title, 1, [grade + compared]),
        Section("Finding", 2, [f"{results.headline(findings)} {results.certainty(findings)}"]),
        Section("Recommendation", 2, [advice.recommendation(findings)]),
        *([Section("Caveats", 2, [caveats])] if caveats else []),
        *(part for part in sections(findings) if not (part.advises and withdrawn)),
    ]


def as_markdown(parts: Iterable[Section]) -> str:
    pieces = (
        x for p in parts for x in (f"{'#' * p.level} {markdown.inline(p.title)}", markdown.blocks(p.blocks))
    )
    return "\n\n".join(filter(None, pieces))


def show(parts: Iterable[Section]) -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    pieces = []
    for part in parts:
        title = escape.terminal(part.title)
        pieces.append(f"\x1b[1m{title}\x1b[0m" if sys.stdout.isatty() else title)
        for block in part.blocks:
            if isinstance(block, Table):
                lines = [*filter(None, [block.caption]), *_lines(block)]
            elif isinstance(block, str):
                lines = textwrap.wrap(block, width, break_on_hyphens=False)
            else:
                lines = [textwrap.fill(f"- {item}", width, subsequent_indent="  ") for item in block]
            pieces.append(escape.terminal("\n".join(lines)))
    print("\n\n".join(pieces))


def _lines(table: Table) -> list[str]:
    """Aligned columns. A figure is never cut short or wrapped to fit the terminal."""
    from rich.cells import cell_len

    rows = [[escape.terminal(str(cell)) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["─" * width for width in widths])
    return [
        "  ".join(
            " " * (width - cell_len(cell)) + cell if right else cell + " " * (width - cell_len(cell))
            for cell, width, right in zip(row, widths, table.right, strict=True)
        ).rstrip()
        for row in rows
    ]
