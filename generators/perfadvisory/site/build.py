"""A build from start to finish: generate, run Hugo, and replace public/."""

from dataclasses import dataclass
from pathlib import Path

from perfadvisory.faults import Faults
from perfadvisory.files import WORK
from perfadvisory.site.output import Progress, quiet
from perfadvisory.site.settings import THEME, Settings, start_reading

PAGES_LIMIT = 10**9  # GitHub Pages holds 1 GB


@dataclass(frozen=True, slots=True)
class Built:
    settings: Settings
    advisories: int
    warnings: int
    hugo_warnings: list[str]
    size: int
    advisory_size: int  # the bytes under /advisories/

    @property
    def nearly_full(self) -> bool:
        return self.size > 0.8 * PAGES_LIMIT


def build(
    root: Path,
    base_url: str | None = None,
    *,
    png: bool = True,
    drafts: bool = False,
    progress: Progress = quiet,
) -> Built:
    """Publish the site in public/, or raise and leave the last good one."""
    reading = start_reading(root, base_url, png=png, drafts=drafts)
    # These load while Hugo resolves the settings.
    from perfadvisory.site.generate import write_files, write_pages
    from perfadvisory.site.public import MANIFEST, Stage
    from perfadvisory.site.references import check_rendered, predates_references
    from perfadvisory.site.rendering import Rendering
    from perfadvisory.site.written import Written

    settings = reading()
    written, public, faults = Written(root), root / settings.hugo["publishdir"], Faults()
    with written.during_pass(settings):
        summaries = write_pages(settings, written, progress)
        rendering = Rendering(settings, written, summaries)
        options = ["--baseURL", settings.site.base_url] if base_url else []
        with rendering.running(*options, *(["--buildDrafts"] if drafts else [])):
            write_files(settings, written, summaries)
            stage = Stage(public, root / WORK / "next")
            for folder in settings.published:
                stage.add(root / folder, written.stamps(folder))
        stage.add(root / rendering.kept, written.stamps(rendering.kept))
        stage.take(rendering.rest)
        if not predates_references(root):
            linkings = {summary["id"]: summary["linking"] for summary in summaries}
            check_rendered(settings, linkings, stage.stamps, faults)
        # A host's public/ is its own Hugo's. Any other that lacks our files may be somebody's work.
        if settings.module == THEME and not any((public / name).exists() for name in (MANIFEST, "schemas")):
            stage.check_overwritten(faults)
        faults.raise_any()
        written.save()  # nothing may fail after the swap
        stage.publish()
    warnings = sum(summary["warnings"] for summary in summaries)
    return Built(
        settings, len(summaries), warnings, rendering.warnings, stage.size(), stage.size("advisories/")
    )
