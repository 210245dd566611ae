"""Every fault and warning of a site, in one run."""

from dataclasses import dataclass
from pathlib import Path

from perfadvisory.faults import Fault, Faults
from perfadvisory.findings import Findings
from perfadvisory.publishing.validate import validate
from perfadvisory.review.git import merge_base
from perfadvisory.review.submission import Submission, examine


@dataclass(frozen=True, slots=True)
class Outcome:
    findings: dict[str, Findings]  # of each current revision; empty if any file has a fault
    submission: Submission | None
    faults: list[Fault]
    warnings: list[Fault]


def check(root: Path, ref: str | None) -> Outcome:
    """Validate the site. With `ref`, also apply the rules of revision, and warn only of what changed."""
    submission = examine(merge_base(root, ref), ref) if ref is not None else None
    faults, findings = Faults(submission.faults if submission else ()), {}
    with faults.gather():
        findings = {name: history[-1] for name, history in validate(root).items()}
    warnings = [
        caution.fault
        for name, current in findings.items()
        if current.advisory.status != "withdrawn" and (not submission or name in submission.advisories)
        for caution in current.cautions
    ]
    warnings += submission.warnings if submission else ()
    return Outcome(findings, submission, sorted(set(faults)), sorted(warnings))
