"""An advisory's tables and sentences, arranged once for the page and the terminal report."""

from perfadvisory.findings import Findings
from perfadvisory.reports import (
    chooser,
    gaps_section,
    history_section,
    ranking_section,
    results_section,
    scaling_section,
    sizing_section,
    suite_section,
    timeline_section,
)
from perfadvisory.reports.blocks import Section

# In the order of the page. Each yields nothing where the findings hold nothing for it.
KINDS = (
    chooser.sections,
    ranking_section.sections,
    suite_section.sections,
    history_section.sections,
    gaps_section.sections,
    timeline_section.sections,
    results_section.sections,
    history_section.values,
    scaling_section.sections,
    sizing_section.sections,
)


def sections(findings: Findings) -> list[Section]:
    return [section for kind in KINDS for section in kind(findings)]
