"""The image that stands for an advisory in a link preview."""

from perfadvisory.charts.kinds import common
from perfadvisory.charts.palette import Tone
from perfadvisory.charts.shapes import Box, Shape, Text
from perfadvisory.charts.text import balanced, clip, width, wrap
from perfadvisory.findings import Comparison, Findings
from perfadvisory.wording import advice, names, numbers, results

SIZE = (1200, 630)
_ZOOM = 2
_LEFT, _ROOM = 36, 528
_FINE, _SMALL, _LARGE = 13, 15, 26


def card(findings: Findings, site_title: str) -> bytes:
    """An Open Graph PNG with the advisory's finding."""
    from perfadvisory.charts.png import png

    return png(shapes(findings, site_title), SIZE, _ZOOM)


def shapes(findings: Findings, site_title: str) -> list[Shape]:
    advisory, lead = findings.advisory, findings.lead
    withdrawn = advisory.status == "withdrawn"
    tone: Tone = common.tone(lead) if lead and not withdrawn else "unsure"
    headline = "This advisory is withdrawn." if withdrawn else results.headline(findings)
    bars = isinstance(lead, Comparison) and tone != "unsure"
    lines = balanced(headline.removesuffix("."), _ROOM, 3 if bars else 4, _LARGE)
    drawn: list[Shape] = [
        Box(0, 0, 600, 7, tone),
        Text(_LEFT, 48, clip(advisory.title, _ROOM, False, _SMALL), "muted", size=_SMALL),
    ]
    top = (145 if bars else 153) - 16 * len(lines)
    drawn += [Text(_LEFT, top + 32 * i, line, bold=True, size=_LARGE) for i, line in enumerate(lines)]
    if bars and isinstance(lead, Comparison):
        longest = max(lead.baseline.mean, lead.candidate.mean) or 1
        sides = ((advisory.baseline, lead.baseline), (lead.variant, lead.candidate))
        labels = [clip(variant.label, 280, False, _FINE) for variant, _ in sides]
        figures = [clip(numbers.quantity(sample), 130, True, _SMALL) for _, sample in sides]
        start = _LEFT + max(width(label, False, _FINE) for label in labels) + 12
        room = _LEFT + _ROOM - start - max(width(figure, True, _SMALL) for figure in figures) - 8
        for index, (_, sample) in enumerate(sides):
            y, length = 190 + 29 * index, room * sample.mean / longest
            drawn += [
                Text(_LEFT, y + 17, labels[index], size=_FINE),
                Box(start, y, length, 23, tone if index else "baseline", sample.mark in ("<", ">")),
                Text(start + length + 8, y + 17, figures[index], bold=True, size=_SMALL),
            ]
    else:
        action = wrap(advice.advise(findings).action, _ROOM, 2, False, 17)
        below = top + 32 * len(lines) + 2
        drawn += [Text(_LEFT, below + 22 * index, line, size=17) for index, line in enumerate(action)]
    facts = f"Severity: {names.severity(findings).lower()} · {names.GRADES[findings.evidence]}"
    facts = f"Revision {advisory.revision}" if withdrawn else facts
    site = clip(site_title, _ROOM - width(facts, False, _FINE) - 16, True, _FINE)
    return [
        *drawn,
        Box(_LEFT, 264, _ROOM, 1, "grid"),
        Text(_LEFT, 291, facts, "muted", size=_FINE),
        Text(_LEFT + _ROOM, 291, site, "text", True, "end", _FINE),
    ]
