"""The Hugo module in .perfadvisory/ that holds the layouts and every generated file that is not a page.

hugo.json, config/   mount all three folders; drafts/ only for `hugo server`
pages/               layouts and further content; a module by itself, for `build` and `serve`
files/, drafts/      published as they are
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import orjson

from perfadvisory import files
from perfadvisory.bundled import BUNDLED
from perfadvisory.site.fingerprints import contents
from perfadvisory.site.settings import TAXONOMIES, THEME, Settings

# What frames a page. A host site has its own.
_FRAME = re.compile(r"(baseof|home|page|list|404)\.html|_(partials|markup)/[^/]+|docs/.*")
FAULTS = "pages/assets/perfadvisory-faults.txt"  # `serve` fills it, for the partial advisories/preview.html


def module(settings: Settings) -> dict[str, bytes]:
    """Its settings and layouts, by their paths within it."""
    alone = settings.module == THEME
    feed = {"mediaType": "application/xml", "baseName": "feed", "isPlainText": True, "notAlternative": True}
    index = feed | {"mediaType": "application/json", "baseName": "index"}
    config = {
        "outputFormats": {"advisoryfeed": feed, "advisoryindex": index},
        "params": {
            "perfadvisory": {
                "assets": settings.site.assets,
                "address": settings.site.base_url,
                "card": f"{settings.site.assets}card.png" if settings.site.png else "",
            }
        },
    }
    mounts = [{"source": f"pages/{name}", "target": name} for name in ("layouts", "content", "assets")]
    mounts.append({"source": "files", "target": "static"})
    layouts = contents(BUNDLED / "layouts").items()
    return {
        "hugo.json": orjson.dumps(config | {"module": {"mounts": mounts}}),
        "config/development/module.json": orjson.dumps(
            {"mounts": [*mounts, {"source": "drafts", "target": "static"}]}
        ),
        "pages/hugo.json": orjson.dumps(config),
        FAULTS: b"",
    } | {f"pages/layouts/{path}": text for path, text in layouts if alone or not _FRAME.fullmatch(path)}


def options(settings: Settings, further: Sequence[str] = ()) -> list[str]:
    """What Hugo needs on its command line to use the module, whether or not the site's settings name it.

    `further` names more files of settings, from the site's root.
    Hugo is slow to copy some fifty files for each advisory, so `build` and `serve` place those themselves.
    """
    root, config = settings.root, settings.hugo
    ours = Path(os.path.relpath(root / settings.folder, root / config["themesdir"])).as_posix()
    used = f"{ours}/pages"
    themes = config.get("theme", [])
    if settings.imported:
        themes = [used if each == ours else each for each in themes]
    else:
        themes, further = [*themes, used], [_lacking(settings), *further]
    named = ["--config", ",".join([str(settings.file.relative_to(root)), *further])] if further else []
    return named + (["--theme", ",".join(themes)] if themes else [])


def _lacking(settings: Settings) -> str:
    """Write the settings that a site which does not name the module lacks. Returns their file's path."""
    root, config = settings.root, settings.hugo
    mounts = [
        mount | {"files": ["! advisories/**", "! hardware/**"]} if mount["source"] == "data" else mount
        for mount in config["module"]["mounts"]
    ]
    added = orjson.dumps(
        {
            "baseURL": settings.site.base_url,
            "title": settings.site.title,
            "taxonomies": config.get("taxonomies", {}) | TAXONOMIES,
            "disableKinds": sorted(set(config.get("disablekinds", ())) - {"taxonomy", "term", "section"}),
            "module": {"mounts": mounts},
        }
    )
    path = root / files.WORK / "added.json"
    if not path.is_file() or path.read_bytes() != added:
        files.replace(path, added)
    return str(path.relative_to(root))
