"""A site's settings as Hugo resolves them, with ours under [params.advisories]."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from perfadvisory.addresses import Site
from perfadvisory.faults import Fault, Faults, InputError, Place
from perfadvisory.files import WORK
from perfadvisory.site import hugo

# The two Hugo modules that `generate` can write: a whole theme, or a component for a site that has one.
THEME, COMPONENT = "theme", "component"
TAXONOMIES = {"database": "databases", "hardware": "hardware", "topic": "topics"}
_URL = r"https?://[^\s/?#\"'<>\\]+(/[^\s?#\"'<>\\]*)?", "an http or https address"
_TEXT = r"[^\x00-\x1f]*", "one line of text"
KEYS = {
    "description": _TEXT,
    "logo": (r"[\w-][\w./-]*", 'a file in static/, such as "logo.svg"'),
    "accent": (r"#[0-9a-fA-F]{6}", 'a colour such as "#1d5fb8"'),
    "licence": _TEXT,
    "licence_url": _URL,
    "repository": _URL,
    "branch": (r"[\w./-]+", 'a branch such as "main"'),
}


@dataclass(frozen=True, slots=True)
class Settings:
    root: Path
    file: Path
    hugo: dict[str, Any]  # Hugo's own, with keys in lower case
    site: Site
    module: str  # THEME or COMPONENT
    imported: bool  # whether the settings name that module, so that plain Hugo works

    @property
    def folder(self) -> str:
        """The module's, from the site's root."""
        return f"{WORK}/{self.module}"

    @property
    def published(self) -> tuple[str, str]:
        """The module's folders of files that are published as they are."""
        return f"{self.folder}/files/", f"{self.folder}/drafts/"

    @property
    def standalone(self) -> bool:
        """Whether ours is the only module, in one language, with each folder mounted in the usual place."""
        module = self.hugo["module"]
        return (
            self.module == THEME
            and len(module.get("imports", ())) < 2
            and len(self.hugo.get("languages", ())) < 2
            and not any("/" in mount["target"] for mount in module["mounts"])
        )

    def mounted(self, target: str) -> list[str]:
        """The site's own folders of one kind, such as "static"."""
        return _mounted(self.hugo, target)


def _mounted(config: dict[str, Any], target: str) -> list[str]:
    return [mount["source"] for mount in config["module"]["mounts"] if mount["target"] == target]


def _is_static(root: Path, config: dict[str, Any], path: str) -> bool:
    return any((root / folder / path).is_file() for folder in _mounted(config, "static"))


def config_file(root: Path) -> Path | None:
    """The one that Hugo reads first."""
    kinds = ("toml", "yaml", "yml", "json")
    names = [
        f"{at}{name}.{kind}"
        for at in ("", "config/_default/")
        for name in ("hugo", "config")
        for kind in kinds
    ]
    return next((root / name for name in names if (root / name).is_file()), None)


def site_file(root: Path) -> Path:
    if file := config_file(root):
        return file
    remedy = "run this in a site's folder, name one with --site, or make one with perfadvisory init"
    raise InputError(Fault(Place(str(root / "config.toml")), "there is no such file", remedy))


def read_settings(
    root: Path, base_url: str | None = None, *, png: bool = True, drafts: bool = False
) -> Settings:
    return start_reading(root, base_url, png=png, drafts=drafts)()


def start_reading(root: Path, base_url: str | None, *, png: bool, drafts: bool) -> Callable[[], Settings]:
    """Ask Hugo, and return what waits for its answer."""
    file = site_file(root)
    for module in (THEME, COMPONENT):  # Hugo reads no settings that name a missing module
        (root / WORK / module).mkdir(parents=True, exist_ok=True)
    process = hugo.start(root, "config", "--format", "json")
    return lambda: _settings(root, file, hugo.finish(process, root, file), base_url, png, drafts)


def _settings(root: Path, file: Path, log: str, base_url: str | None, png: bool, drafts: bool) -> Settings:
    faults = Faults()
    config = orjson.loads(re.search(r"^\{$.*^\}$", log, re.M | re.S)[0])  # type: ignore[index]

    def refuse(key: str, found: str, remedy: str) -> None:
        text = file.read_text("utf-8", "replace")
        at = re.search(rf"^[ \t\[\"]*{re.escape(key)}\b", text, re.M | re.I)
        faults.add(Place(str(file), text.count("\n", 0, at.start() if at else 0) + 1), found, remedy)

    def checked(key: str, value: object, rule: tuple[str, str]) -> str:
        if not isinstance(value, str) or (value and not re.fullmatch(rule[0], value)):
            refuse(key, f"{key} is {value!r}", f"use {rule[1]}")
        return str(value)

    ours = config.get("params", {}).get("advisories", {})
    if not isinstance(ours, dict):
        raise InputError(
            Fault(Place(str(file)), "params.advisories is no table", "write [params.advisories]")
        )
    for key, value in ours.items():
        if key not in KEYS:
            refuse(key, f"[params.advisories] has an unknown key {key}", f"use one of {', '.join(KEYS)}")
        elif checked(key, value, KEYS[key]) and key == "logo" and not _is_static(root, config, str(value)):
            refuse(key, f"there is no static/{value}", "add the file, or remove the setting")
    address = base_url or config.get("baseurl") or "/"
    address = checked("baseURL", re.sub("^/(?!/)", "http://localhost/", address), _URL)
    title = checked("title", config.get("title") or "Performance advisories", _TEXT)

    imports = [each["path"].rstrip("/") for each in config["module"].get("imports", ())]
    named = [module for module in (THEME, COMPONENT) if any(p.endswith(f"{WORK}/{module}") for p in imports)]
    module = named[0] if named else COMPONENT if imports else THEME
    if named and not set(TAXONOMIES.values()) <= set(config.get("taxonomies", {}).values()):
        lines = ", ".join(f'{one} = "{many}"' for one, many in TAXONOMIES.items())
        refuse("taxonomies", "the advisories' taxonomies are missing", f"under [taxonomies], add {lines}")
    if named and {"taxonomy", "term", "section"} & set(config.get("disablekinds", ())):
        refuse("disableKinds", "advisories need section, taxonomy and term pages", "take those off the list")
    if root.resolve().is_relative_to((root / config["publishdir"]).resolve()):
        refuse("publishDir", "publishDir holds the site's own sources", 'use a folder such as "public"')
    faults.raise_any()
    site = Site(
        base_url=address.rstrip("/") + "/",
        title=title,
        repository=ours.get("repository", "").rstrip("/"),
        branch=ours.get("branch") or "main",
        png=png,
        drafts=drafts or config.get("builddrafts", False),
        assets="" if module == THEME else "perfadvisory/",
    )
    return Settings(root, file, config, site, module, bool(named))
