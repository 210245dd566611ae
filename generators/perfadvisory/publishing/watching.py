"""Noticing edits to a site's sources."""

from collections.abc import Iterator
from pathlib import Path

import watchfiles

FOLDERS = ("data", "content", "layouts", "static", "assets")


def changes(site: Path) -> Iterator[set[str]]:
    """The names of the top folders that changed. It first yields as soon as it is watching."""
    root = site.resolve()

    def outline() -> tuple[list[Path], bytes]:
        config = root / "config.toml"
        return [
            root / name for name in FOLDERS if (root / name).is_dir()
        ], config.read_bytes() if config.exists() else b""

    # public/ and the caches are too large to watch, so the site's own folder is polled, not watched.
    while True:
        watched, fresh = outline(), True
        for batch in watchfiles.watch(*watched[0], step=10, rust_timeout=150, yield_on_timeout=True):
            if outline() != watched:
                break
            if fresh or batch:
                yield set(FOLDERS) if fresh else {Path(path).relative_to(root).parts[0] for _, path in batch}
            fresh = False
