"""What one part of the site comes to, and the pages that Hugo reads."""

from collections.abc import Callable
from dataclasses import dataclass, field

import orjson

# A file in content/ that starts so is ours to replace or delete.
MARKER = b'{\n"generated": "by perfadvisory from data/; edits here are lost",\n'
# Pages under these addresses are written to the site's content/, and all others to the theme's.
SECTIONS = ("advisories/", "databases/", "hardware/", "topics/", "matrix/")
Progress = Callable[[str, int, int], None]


def quiet(stage: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


@dataclass(slots=True)
class Output:
    pages: dict[str, bytes] = field(default_factory=dict)  # Markdown for Hugo, by address
    files: dict[str, bytes] = field(default_factory=dict)  # published as they are, by address
    draft: bool = False

    def page(self, address: str, layout: str, title: str, body: str = "", /, **front: object) -> None:
        """`front` is Hugo's front matter. The type selects the hooks and layouts in layouts/advisories/."""
        fixed = {"title": title, "url": f"/{address}", "type": "advisories", "layout": layout}
        matter = fixed | {"outputs": ["html"], "draft": self.draft} | front
        lines = (orjson.dumps(key) + b": " + orjson.dumps(value) for key, value in matter.items() if value)
        self.pages[address] = (
            MARKER + b",\n".join(lines) + b"\n}\n" + (f"\n{body}\n".encode() if body else b"")
        )
