"""What the size command prints for one cluster or server, as records and as sections."""

import csv
import io
from collections.abc import Sequence

from perfadvisory import escape
from perfadvisory.analysis.nodes import Plan, plan
from perfadvisory.analysis.scaling import nodes_for
from perfadvisory.findings.record import Change, Counted, Option, SizingRecord
from perfadvisory.ordering import grouped
from perfadvisory.reports import sizing_tables
from perfadvisory.reports.blocks import MOST_TOLD, Block, Section
from perfadvisory.wording import names, numbers, sizing

Fields = dict[str, object]
MOST_ROWS = 10
_COUNTS = Plan._fields
_IN_VCPUS = {name.replace("nodes", "vcpus"): name for name in _COUNTS if name != "nodes_one_failed"}


def plan_record(option: Option | None, sized: Plan, unit: Counted) -> Fields:
    """A count of vCPUs has its own keys, so that no program can take it for nodes."""
    record: Fields = {"scenario": option and option.scenario, "variant": option and option.variant}
    if unit == "node":
        return record | sized._asdict()
    return record | dict.fromkeys(_COUNTS) | {key: getattr(sized, name) for key, name in _IN_VCPUS.items()}


def as_csv(records: Sequence[Fields]) -> str:
    text = io.StringIO()
    header = dict.fromkeys(key for row in records or [plan_record(None, Plan(), "node")] for key in row)
    writer = csv.DictWriter(text, list(header), lineterminator="\n")
    writer.writeheader()
    writer.writerows(
        {k: escape.spreadsheet(v) if isinstance(v, str) else v for k, v in row.items()} for row in records
    )
    return text.getvalue()


def unsized(options: Sequence[Option]) -> list[str]:
    """Why some options have no cost ratio, with each reason told once."""
    reasons = grouped((each.advice, each.place) for each in options if not each.has_cost)
    return [_placed(names.listing(places), reason) for reason, places in reasons.items()]


def _placed(place: str, sentences: str) -> str:
    return f"{place}: {names.continued(sentences)}" if place else sentences


def for_cluster(
    title: str, change: Change, options: Sequence[Option], size: int, unit: Counted, cpu: float, target: float
) -> tuple[list[Fields], list[Section]]:
    """The records hold every option that has a cost. The text tells the few that decide."""

    def sized(option: Option) -> tuple[Plan, Counted]:
        keep = bool(change.warning or option.doubts)
        # A ratio of new machines to old says nothing of their vCPUs.
        if option.new_hardware and unit == "vCPU":
            return plan(option, 1, cpu, target, keep=keep), "node"
        return plan(option, size, cpu, target, keep=keep), unit

    def told(option: Option) -> str:
        counts, counted = sized(option)
        if counts.added is None:
            return _placed(option.place, option.advice)
        return names.placed(option.place, sizing.for_plan(option, counts, counted))

    costs = [each for each in options if each.has_cost]
    records = [
        plan_record(o, *sized(o)) | {"place": o.place, "warning": change.warning or None} for o in costs
    ]
    ranked = change.ranked(costs)
    shown = ([each for each in ranked if not each.minor] or ranked)[:MOST_ROWS]

    yours = f"{sizing.system(size, unit)} at {numbers.stated_percent(cpu)} peak CPU"
    blocks: list[Block] = [change.warning] if change.warning else []
    blocks.append(f"For {yours}, with a target of {numbers.stated_percent(target)}.")
    blocks += map(told, shown[: MOST_TOLD if len(costs) <= MOST_TOLD else 1])
    for counted in ("node", "vCPU"):
        if rows := [each for each in shown if sized(each)[1] == counted]:
            labels = [each.place for each in rows]
            blocks.append(sizing_tables.plans([sized(each)[0] for each in rows], counted, "Scenario", labels))
    if len(costs) > len(shown):
        blocks.append(
            f"{len(costs) - len(shown):,} more can be sized. "
            "Choose with --scenario and --variant, or list them all with --format csv."
        )
    blocks += unsized([each for each in options if not (each.hold and each.key == change.whole.key)])
    blocks += change.limits
    if established := [each for each in shown if each.standing == "established"]:
        fits = (each.load_fit for each in established if each.load_fit and each.load_fit.reaches(target))
        blocks += list(dict.fromkeys(map(sizing.curve, fits)))[:1]
        assumed = list(sizing.SERVER_ASSUMPTIONS if unit == "vCPU" else sizing.ASSUMPTIONS)
        if established[0].provisional:
            assumed.append("The noise in the figures is unknown, so the counts are provisional.")
        if unit == "node" and size == 1:
            assumed.append("If this is one server that cannot share its load, size it with --vcpus.")
        blocks.append(assumed)
    return records, [Section(title, 1, blocks)]


def for_throughput(record: SizingRecord, throughput: float) -> tuple[list[Fields], list[Section]]:
    """The fewest nodes for a throughput, from each sweep over nodes."""
    records: list[Fields] = []
    blocks: list[Block] = []
    for each, story in zip(record.growths, record.stories, strict=False):
        nodes, measured = nodes_for(each, throughput) or (None, None)
        at = {"scenario": each.scenario, "variant": each.variant, **dict(each.settings)}
        records.append(at | {"unit": each.unit, "nodes_needed": nodes, "measured": measured})
        if len(records) <= MOST_ROWS:
            blocks += [story, sizing_tables.nodes_by_throughput(each, [throughput])]
    if len(records) > MOST_ROWS:
        blocks.append(f"{len(records) - MOST_ROWS:,} more sweeps are listed with --format csv.")
    blocks += record.stories[len(records) :][:MOST_TOLD]
    return records, [Section(record.title, 1, blocks)]
