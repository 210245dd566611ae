"""Every page and file of one advisory, at its current address and at each revision's own."""

from collections.abc import Sequence

import orjson

from perfadvisory import charts
from perfadvisory.analysis.costs import ranked
from perfadvisory.findings import Findings
from perfadvisory.model import Advisory
from perfadvisory.pages import facts, figures, markdown
from perfadvisory.pages.document import Chart, document
from perfadvisory.pages.notes import notes_html
from perfadvisory.pages.output import Output
from perfadvisory.pages.results_csv import results_csv
from perfadvisory.pages.sections import Section, sections
from perfadvisory.pages.site import Site, advisory_address, database_address
from perfadvisory.pages.tables import Link
from perfadvisory.wording import advice, names, results
from perfadvisory.wording.changes import changes

MOST_CHANGES = 12


def advisory_output(site: Site, history: Sequence[Findings], folder: str) -> Output:
    """`folder` is the advisory's place in the repository."""
    output, latest = Output(), history[-1].advisory
    revisions = _revisions(history)
    for findings in history:
        _revision(output, site, findings, latest, revisions, folder)
    return output


def _revisions(history: Sequence[Findings]) -> list[dict[str, object]]:
    """The history as the layout shows it, newest first."""
    entries: list[dict[str, object]] = []
    for before, findings in zip([None, *history], history, strict=False):
        advisory = findings.advisory
        changed = changes(before, findings) if before else []
        entries.append(
            {
                "number": advisory.revision,
                "address": advisory_address(advisory.id, advisory.revision),
                "date": advisory.revisions[-1].date.isoformat() if advisory.revisions else "",
                "note": advisory.revisions[-1].note if advisory.revisions else "",
                "withdrawn": advisory.status == "withdrawn",
                "changes": changed[:MOST_CHANGES],
                "more": max(0, len(changed) - MOST_CHANGES),
            }
        )
    return entries[::-1]


def _revision(
    output: Output,
    site: Site,
    findings: Findings,
    latest: Advisory,
    revisions: list[dict[str, object]],
    folder: str,
) -> None:
    advisory = findings.advisory
    current, pinned = advisory_address(advisory.id), advisory_address(advisory.id, advisory.revision)
    drawn = [(chart, charts.render(chart, png=site.png)) for chart in charts.choose(findings)]
    notes, calculator = notes_html(findings), None if latest.status == "withdrawn" else _calculator(findings)
    body = _body(findings, [chart for chart, _ in drawn], notes=bool(notes), calculator=bool(calculator))
    record = document(findings)
    record["charts"] = [_chart(site, pinned, chart) for chart, _ in drawn]
    files = {"advisory.json": orjson.dumps(record), "results.csv": results_csv(advisory).encode()}
    if site.png:
        files["card.png"] = charts.card(findings, site.title)
    notice = None
    if latest.status == "withdrawn":
        notice = charts.Notice("This advisory is withdrawn.", current)
    elif advisory is not latest:
        notice = charts.Notice(f"Revision {latest.revision} replaces this one.", current)
    dated = f", {advisory.revisions[-1].date}" if advisory.revisions else ""
    citation = f"{site.title}, “{advisory.title}”, revision {advisory.revision}{dated}"

    for address in (pinned, current) if advisory is latest else (pinned,):
        shown = figures.publish(
            output,
            site,
            drawn,
            address=address,
            pinned=pinned,
            current=current,
            citation=citation,
            notice=notice,
        )
        output.files.update({address + name: content for name, content in files.items()})
        output.pages[address] = markdown.page(
            address,
            "advisory",
            advisory.title,
            body,
            description=record["headline"],
            canonical=current if advisory is latest else pinned,
            card=f"{pinned}card.png" if site.png else "",
            feed=database_address(advisory.database) if advisory.database else "",
            advisory={
                "id": advisory.id,
                "address": address,
                "current": current,
                "pinned": pinned,
                "revision": advisory.revision,
                "latest": latest.revision,
                "status": latest.status,
                "database": advisory.database,
                "severity": findings.severity or "unrated",
                "rating": names.severity(findings),
                "evidence": names.GRADES[findings.evidence],
                "date": dated[2:],
                "citation": citation,
                "edit": f"{site.repository}/edit/{site.branch}/{folder}" if site.repository else "",
            },
            revisions=revisions,
            charts=shown,
            calculator=calculator,
            notes=notes,
        )


def _chart(site: Site, address: str, chart: charts.Chart) -> Chart:
    stem = f"{site.base_url}{address}charts/{chart.name}"
    return Chart(
        name=chart.name,
        title=chart.title,
        svg=f"{stem}.svg",
        png=f"{stem}.png" if site.png else None,
        figure=f"{stem}.json",
        csv=f"{stem}.csv",
        embed=f"{stem}/",
    )


def _calculator(findings: Findings) -> dict[str, object] | None:
    """What static/js/calculator.js needs. The ratios are text, so that Hugo passes on every digit."""
    costs = [cost for cost in ranked(findings.costs) if cost.standing == "established"]
    if not costs:
        return None
    options = [
        {
            "key": f"{cost.scenario.id}/{cost.variant.id}",
            "label": advice.place(findings, cost),
            "ratio": repr(cost.ratio),
            "planning": repr(cost.planning),
            "migration": cost.new_hardware,
        }
        for cost in costs
    ]
    return {"nodes": advice.example_nodes(costs[0]), "target": findings.advisory.target, "options": options}


def _body(findings: Findings, chosen: list[charts.Chart], *, notes: bool, calculator: bool) -> str:
    parts = sections(findings)
    placed: dict[int, list[charts.Chart]] = {}
    for chart in chosen:
        placed.setdefault(_home(chart, parts), []).append(chart)
    source = findings.advisory.source
    return markdown.render(
        "advisory.md",
        headline=results.headline(findings),
        certainty=results.certainty(findings),
        advice=advice.advise(findings),
        caveats=results.caveats(findings),
        facts=facts.facts(findings),
        summary_charts=placed.get(-1, []),
        sections=[(part, placed.get(index, [])) for index, part in enumerate(parts)],
        calculator=calculator,
        notes=notes,
        setup=facts.setup(findings.advisory),
        source=results.credit(source),
        source_link=Link("Read the original publication", source.url) if source and source.url else None,
    )


def _home(chart: charts.Chart, parts: list[Section]) -> int:
    """The index of the section that a chart belongs in; −1 is beside the facts."""
    if chart.section == "summary":
        return -1
    own = [i for i, part in enumerate(parts) if chart.scenario and part.scenario == chart.scenario]
    named = [i for i, part in enumerate(parts) if part.anchor == chart.section]
    return [*(own + named if chart.section == "results" else named + own), 0][0]
