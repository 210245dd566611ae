"""The columns that label results: those with a role, a run's clock, and facts about variants."""

from itertools import compress, islice, repeat

from perfadvisory.leniency import knows_better
from perfadvisory.metrics.recognition import sounds_measured, split_name
from perfadvisory.metrics.units import parse_unit
from perfadvisory.tables import clocks
from perfadvisory.tables.columns import Column, Layout
from perfadvisory.tables.declared import Declared, spelled
from perfadvisory.tables.roles import (
    LATER_SYNONYMS,
    PAIR,
    PLAIN_NAMES,
    ROLES,
    SCENARIO_LABEL,
    SECOND,
    STEP,
    VARIANT_FACTS,
    VARYING_SYNONYMS,
)
from perfadvisory.text import key


def find_roles(columns: list[Column], sides: list[Column], declared: Declared) -> dict[str, Column]:
    columns = [column for column in columns if column.name not in declared.better or column.name in ROLES]
    if not knows_better():
        columns = [column for column in columns if column.name not in LATER_SYNONYMS]
    roles: dict[str, Column] = {}
    for role in ("metric", "value", "variant", "scenario", "run", "unit", "sd", "n"):
        own, *synonyms = ROLES[role]
        varying = VARYING_SYNONYMS.get(role, ())
        found = [column for column in columns if column.name == own]
        if role == "variant" and (len(sides) > 1 or ("metric" in roles and "value" not in roles)):
            synonyms, varying = [], ()
        if (role == "value" and "metric" not in roles) or (role == "n" and "sd" not in roles):
            continue
        found = found or [
            column
            for column in columns
            if (column.name in synonyms and any(column.cells))
            or (column.name in varying and (column.renamed or (column.varies and not column.unit)))
        ]
        if len(found) > 1:
            found = [column for column in found if column.varies]
            found = [column for column in found if column.renamed] or found
        if len(found) == 1:
            roles[role] = found[0]
    for column in columns:
        if (column.name == PAIR and declared.paired) or (column.name == STEP and "value" in roles):
            roles[column.name] = column
    unnamed = [c for c in columns if c.unnamed and not c.numeric and not clocks.is_stamp(c.cells[0])]
    if len(unnamed) == 1:
        # A spreadsheet leaves its corner blank, above the names of whatever no other column gives.
        (corner,) = unnamed
        cells, by_metric = corner.cells[:100], any(sounds_measured(column.name) for column in columns)
        if not by_metric and all(parse_unit(split_name(cell)[1]) or parse_unit(cell) for cell in cells):
            roles.setdefault("metric", corner)
        elif corner.varies:
            compared = any(spelled(cell, PLAIN_NAMES) for cell in cells) or (by_metric and not sides)
            roles.setdefault("variant" if compared and "variant" not in roles else "scenario", corner)
    return roles


def find_clock(
    columns: list[Column], sides: list[Column], layout: Layout, declared: Declared
) -> Column | None:
    """The column of time within a run: one that is named so, or that ticks through a run."""
    roles = layout.roles
    columns = [column for column in columns if column.name not in declared.better and column not in sides]
    long = "variant" in roles or "value" in roles
    for column in columns:
        if column.name == SECOND and (column.renamed or (long and column.varies and not column.unit)):
            return column
    candidates = [
        column
        for column in columns
        if not column.renamed and (clocks.is_clock_name(column.name) or clocks.is_stamp(column.cells[0]))
    ]
    labels = [column.cells for column in layout.labels]
    for column in candidates:
        # A lone column of times is the result itself.
        if sides or "value" in roles or any(other.numeric for other in columns if other is not column):
            # A few intervals or offsets are as likely the values of a setting.
            # No result takes no time, so a few times from zero are enough.
            least = 10 if column.name in ("interval", "offset") else 3 if column.cells[0] == "0" else 5
            if any(clocks.ticks(_of_one_run(column.cells, labels, row), least=least) for row in (0, -1)):
                return column
    return None


def _of_one_run(cells: list[str], labels: list[list[str]], row: int) -> list[str]:
    """The first cells of the rows that have this row's labels."""
    alike = zip(*(map(own[row].__eq__, own) for own in labels), repeat(True), strict=False)
    return list(islice(compress(cells, map(all, alike)), 10_000))


def find_facts(columns: list[Column], roles: dict[str, Column], declared: Declared) -> dict[str, Column]:
    """The columns that describe each variant or scenario. An undeclared one has to keep step with them."""
    named = {column.name: column for column in columns if column.name not in declared.better}
    facts = {}
    label, scenario = named.get(SCENARIO_LABEL), roles.get("scenario")
    # One label for several scenarios is a constant like any other.
    if label and scenario and (label.varies or not scenario.varies):
        facts[SCENARIO_LABEL] = label
    variant = roles.get("variant")
    if not variant:
        return facts
    if {variant.name, key(variant.heading)} & {"version", "release"}:
        facts["version"] = variant
    if "hardware" in (variant.name, key(variant.heading)):
        facts["hardware"] = variant
    for name in VARIANT_FACTS:
        column = named.get(name) or (named.get("release") if name == "version" else None)
        if not column or name in facts or (name == "currency" and "price" not in facts):
            continue
        if name in declared.columns.values() or (
            "hardware" in facts
            if name == "price"
            else len(set(zip(variant.cells, column.cells, strict=True))) == len(set(variant.cells))
        ):
            facts[name] = column
    if "price" in facts:
        facts.setdefault("hardware", variant)
    return facts
