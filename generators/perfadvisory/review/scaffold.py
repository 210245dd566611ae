"""The first files of a new site and of a new advisory. Nothing that exists is overwritten."""

import datetime
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from perfadvisory import files
from perfadvisory.bundled import BUNDLED
from perfadvisory.faults import Place
from perfadvisory.messages import refusal
from perfadvisory.release import FORMAT
from perfadvisory.site.settings import config_file, site_file
from perfadvisory.store.folders import advisory_paths
from perfadvisory.store.locations import ADVISORIES, DATA, FORMAT_FILE, PIN, SETTINGS_FILE

# A site runs this repository's own workflows, but for the tests of the tool.
GITHUB = (
    ".github/actions/install/action.yml",
    ".github/dependabot.yml",
    ".github/pull_request_template.md",
    ".github/workflows/comment.yml",
    ".github/workflows/publish.yml",
    ".github/workflows/review.yml",
)
_LOCATION_HELP = """\
# Where the workflows install perfadvisory from: one URL or path that you trust, on a line of its own.
# For example: git+https://github.com/OWNER/perfadvisory@COMMIT
# The package is not on PyPI, so its bare name is refused.
"""


def init(root: Path, location: str | None) -> list[Path]:
    """Write the files that the site lacks, and return those that it has with other content."""
    kept, config = [], config_file(root)
    hosted = config not in (None, root / "config.toml")
    for name, content in _site_files(location):
        if hosted and name in ("config.toml", "content/_index.md"):
            continue
        if name == DATA + FORMAT_FILE and advisory_paths(root):
            continue
        path = root / name
        if not (path.exists() or path.is_symlink()):
            files.replace(path, content)
        elif not path.is_file() or path.read_bytes() != content:
            kept.append(path)
    return kept


def _site_files(location: str | None) -> Iterator[tuple[str, bytes]]:
    scaffold = BUNDLED / "scaffold/site"
    for path in sorted(scaffold.rglob("*")):
        if path.is_file():
            # Under its real name, git would apply it to the scaffold itself.
            name = ".gitignore" if path.name == "gitignore" else path.relative_to(scaffold).as_posix()
            yield name, path.read_bytes()
    for name in GITHUB:
        yield name, (BUNDLED / name).read_bytes()
    yield DATA + FORMAT_FILE, f"{FORMAT}\n".encode()
    yield PIN, (_LOCATION_HELP + (f"{location}\n" if location else "")).encode()


def new(root: Path, name: str) -> Path:
    """Write the advisory.toml of a draft, and return its path."""
    site_file(root)
    path = root / ADVISORIES / name / SETTINGS_FILE
    taken = advisory_paths(root).get(name)
    if path.exists() or (taken and not taken.is_dir()):
        raise refusal(Place(str(taken)), f"advisory {name} exists", "edit it, or choose another id")
    today = datetime.datetime.now(datetime.UTC).date().isoformat()
    text = (BUNDLED / "scaffold/advisory.toml").read_bytes().replace(b"TODAY", today.encode())
    try:
        files.replace(path, text)
    except OSError:
        with suppress(OSError):
            path.parent.rmdir()  # an empty folder would be a fault
        raise
    return path
