"""An advisory's facts and set-up, as tables."""

from perfadvisory import addresses
from perfadvisory.findings import Findings
from perfadvisory.model import Advisory, Variant
from perfadvisory.reports.blocks import Cell, Link, Table, build
from perfadvisory.wording import names, numbers


def _variant(variant: Variant) -> str:
    own = [
        f"version {variant.version}" if variant.version and variant.version not in variant.label else "",
        variant.hardware.name if variant.hardware else "",
        numbers.count(variant.nodes, "node") if variant.nodes else "",
    ]
    return variant.label + (f" ({', '.join(filter(None, own))})" if any(own) else "")


def facts(findings: Findings) -> Table:
    advisory, database = findings.advisory, findings.advisory.database
    compared = len(advisory.variants) > 1 and advisory.study != "hardware"
    after = [each for each in advisory.variants if each.id in findings.deciding]
    dates = [revision.date.isoformat() for revision in advisory.revisions]
    rows: dict[str, Cell] = {
        "Database": Link(database, addresses.database_address(database)) if database else "",
        "Version": [Link(v, addresses.database_address(database, v)) for v in advisory.versions if database]
        or "Not stated",
        "Hardware": f"{len(advisory.variants):,} machines, in the ranking"
        if advisory.study == "hardware"
        else [Link(h.name, addresses.hardware_address(h.id)) for h in advisory.hardware] or "Not stated",
        "Before": _variant(advisory.baseline) if compared else "",
        "After": "; ".join(map(_variant, after)) if compared else "",
        "Topics": [Link(topic, addresses.topic_address(topic)) for topic in advisory.topics],
        "CVEs": [Link(cve, f"https://www.cve.org/CVERecord?id={cve}") for cve in advisory.cves],
        "Severity": names.severity(findings),
        "Evidence": names.GRADES[findings.evidence],
        "Published": dates[0] if dates else "",
        "Revision": f"{advisory.revision}" + (f", of {dates[-1]}" if len(dates) > 1 else ""),
    }
    return build([{"Fact": name, "Value": value} for name, value in rows.items() if value])


def setup(advisory: Advisory) -> Table:
    """What every scenario shares stands once."""
    described = [
        {
            "Workload": scenario.workload or "",
            "Hardware": scenario.hardware.name if scenario.hardware else "",
            "Nodes": str(scenario.nodes or ""),
            "Load": names.LOADS[scenario.load],
            "Sweep": scenario.sweep or "",
        }
        | {f"{name if '_' in name else names.capital(name)} ": value for name, value in scenario.details}
        for scenario in advisory.scenarios
    ]
    shared = {
        name: value for name, value in described[0].items() if all(d.get(name) == value for d in described)
    }
    rows = [("All" if shared != described[0] or len(described) > 1 else "", *item) for item in shared.items()]
    for scenario, own in zip(advisory.scenarios, described, strict=True):
        rows += [(scenario.label, name, value) for name, value in own.items() if name not in shared]
    apart = any(value and scenario != "All" for scenario, _, value in rows)
    return build([{"Scenario": s if apart else "", "Setting": name, "Value": v} for s, name, v in rows if v])
