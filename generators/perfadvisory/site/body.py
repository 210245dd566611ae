"""The Markdown of an advisory's page, in parts that a withdrawal or a free edit can replace."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from perfadvisory.charts import Chart
from perfadvisory.findings import Findings
from perfadvisory.reports import facts, markdown
from perfadvisory.reports.blocks import Link, Section
from perfadvisory.reports.sections import sections
from perfadvisory.wording import advice, results

if TYPE_CHECKING:
    from jinja2 import Template

PartName = Literal[
    "finding", "recommendation", "notice", "lead", "caveats", "facts", "section", "setup", "source"
]


class Part(TypedDict):
    name: PartName
    markdown: str  # with its heading; links start at the site's root, and a chart is charts/<name>.svg
    widgets: dict[str, Any]  # see Section.widgets
    advises: bool


def body(findings: Findings, charts: Sequence[Chart]) -> list[Part]:
    """Fill in advisory.md.jinja, which holds the headings and their order."""
    listed, made = sections(findings), []
    shown = [chart for chart in charts if chart.shown]
    placed: list[list[Chart]] = [[] for _ in listed]
    for chart in shown[1:] if listed else ():
        placed[_home(chart, listed)].append(chart)

    def keep(
        name: PartName,
        caller: Callable[[], str],
        advises: bool = False,
        widgets: Mapping[str, Callable[[], object]] | None = None,
    ) -> str:
        made.append(part(name, caller(), advises=advises))
        made[-1]["widgets"] = {widget: data() for widget, data in (widgets or {}).items()}
        return ""

    action, detail = advice.advise(findings)
    _template().render(
        part=keep,
        finding=[results.headline(findings), results.certainty(findings)],
        action=action,
        detail=detail,
        leading=shown[:1],
        caveats=results.caveats(findings),
        facts=facts.facts(findings),
        sections=zip(listed, placed, strict=True),
        setup=facts.setup(findings.advisory),
        credit=results.credit(findings.advisory.source),
        source=findings.advisory.source,
        Link=Link,
    )
    return made


def part(name: PartName, text: str, *, advises: bool = False) -> Part:
    return Part(name=name, markdown=text.strip(), widgets={}, advises=advises)


def recommendation(action: str, detail: str) -> Part:
    """One that takes the place of the advice."""
    context = _template().new_context({"action": action, "detail": detail})
    return part("recommendation", "".join(_template().blocks["recommendation"](context)))


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("perfadvisory", "site")
    jinja = Environment(loader=loader, finalize=markdown.inline, trim_blocks=True, undefined=StrictUndefined)
    jinja.filters.update(table=markdown.table, blocks=markdown.blocks, verbatim=markdown.Safe)
    return jinja.get_template("advisory.md.jinja")


def _home(chart: Chart, listed: list[Section]) -> int:
    """The index of the section that a chart belongs in."""
    if chart.section == "summary":
        return 0
    own = [i for i, section in enumerate(listed) if chart.scenario and section.scenario == chart.scenario]
    named = [i for i, section in enumerate(listed) if section.anchor == chart.section]
    return [*(named + own if chart.section == "sizing" else own + named), 0][0]
