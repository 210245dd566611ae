"""The sections on sweeps and on a latency objective."""

from collections.abc import Iterator

from perfadvisory.analysis.scaling import growth
from perfadvisory.findings import Findings
from perfadvisory.reports import sizing_tables, tables
from perfadvisory.reports.blocks import MOST_TOLD, Block, Section
from perfadvisory.wording import names, scaling


def sections(findings: Findings) -> Iterator[Section]:
    curves = [curve for curve in findings.curves if curve.shows_capacity]
    if curves:
        blocks: list[Block] = [scaling.story(findings, curve) for curve in curves if len(curves) <= MOST_TOLD]
        blocks.append(tables.curves(findings, curves))
        if any(curve.fit for curve in curves):
            blocks.append(scaling.LAW)
        blocks += [scaling.node_limit(findings, limit) for limit in findings.node_limits[:MOST_TOLD]]
        yield Section("Scaling", 2, blocks, "scaling")
        counts: list[Block] = []
        for curve in [curve for curve in curves if curve.sizes_nodes][:MOST_TOLD]:
            counts.append(names.placed(scaling.place(findings, curve), "the nodes that a throughput needs"))
            counts.append(sizing_tables.nodes_by_throughput(growth(curve)))
        if counts:
            yield Section("Nodes by throughput", 3, counts, advises=True)
    if findings.capacities and (objective := findings.advisory.objective):
        told = f'The highest measured throughput that meets "{objective.text}":'
        yield Section("Latency objective", 2, [told, tables.capacities(findings)], "objective")
