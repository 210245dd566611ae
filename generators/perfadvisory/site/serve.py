"""The live preview: Hugo's server, and `generate` again after each edit."""

import re
import shutil
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

import orjson
import watchfiles

from perfadvisory import files
from perfadvisory.faults import InputError
from perfadvisory.site import hugo, theme
from perfadvisory.site.fingerprints import contents
from perfadvisory.site.generate import generate
from perfadvisory.site.output import Progress
from perfadvisory.site.settings import Settings, config_file, read_settings
from perfadvisory.site.written import Written, write
from perfadvisory.store.locations import ADVISORIES, DATA

_SERVED = f"{files.WORK}/served"
_FAULT = "The advisories did not build."


def serve(root: Path, port: int, progress: Progress, say: Callable[[str], None]) -> None:
    """Until interrupted. Hugo itself watches all but data/."""
    settings, written = read_settings(root, drafts=True), Written(root)
    server: _Server | None = None

    def running() -> bool:
        return server is None or server.running

    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    try:
        faults = ""
        for edited in _edits(root, running):
            only, faults = None if faults else _advisories(root, edited), ""
            try:
                if not edited and server:
                    settings = read_settings(root, drafts=True)
                generate(settings, written, progress, only)
            except (InputError, OSError) as error:
                say(faults := str(error))
            if server and not server.suits(settings):
                server.stop()
                server = None
            server = server or _Server(settings, port, say)
            if not faults:
                server.place(written)
            server.start()
            _show(settings, faults)
    finally:
        if server:
            server.stop()
            _show(settings, "")


class _Server:
    """Hugo's. It answers more than 50 changed files with a pause and a full build, so we place them."""

    def __init__(self, settings: Settings, port: int, say: Callable[[str], None]) -> None:
        self.settings, self.port, self.say = settings, port, say
        self.made_for = _needs(settings)
        self.process: subprocess.Popen[str] | None = None
        self.placed: dict[str, str] = {}
        shutil.rmtree(settings.root / _SERVED, ignore_errors=True)

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def suits(self, settings: Settings) -> bool:
        kept = all((settings.root / _SERVED / path).exists() for path in islice(self.placed, 1))
        return self.running and kept and self.made_for == _needs(settings)

    def place(self, written: Written) -> None:
        root = self.settings.root
        placed: dict[str, str] = {}
        for folder in self.settings.published:
            placed |= (stamps := written.stamps(folder))
            for path in (path for path, found in stamps.items() if self.placed.get(path) != found):
                write(root, {f"{_SERVED}/{path}": (root / folder / path).read_bytes()})
        for path in self.placed.keys() - placed.keys():
            (root / _SERVED / path).unlink(missing_ok=True)
        self.placed = placed

    def start(self) -> None:
        """If it has not started yet. Returns once it listens, or raises InputError."""
        if self.process:
            return
        _show(self.settings, "")  # Hugo would not start with a fault that was left from before
        path, ready = urlsplit(self.settings.site.base_url).path, threading.Event()
        options = ["--buildDrafts", "--noBuildLock", "--disableFastRender", "--destination", _SERVED]
        options += ["--port", str(self.port), "--baseURL", f"http://127.0.0.1{path}"]
        self.process = process = hugo.start(
            self.settings.root, "server", *options, *theme.options(self.settings)
        )

        log: list[str] = []

        def relay() -> None:
            for line in process.stdout or ():
                if line.startswith("Web Server is available") and not ready.is_set():
                    self.say(
                        f"Previewing at http://127.0.0.1:{self.port}{path} with drafts. Press Ctrl+C to stop."
                    )
                    log.clear()
                    ready.set()
                elif not ready.is_set():
                    log.append(line)
                elif re.match("ERROR|Error:|WARN", line) and not re.search(
                    rf"{_FAULT}|logged \d+ error", line
                ):
                    self.say(line.rstrip())
            ready.set()

        threading.Thread(target=relay, daemon=True).start()
        ready.wait()
        if log:
            hugo.check("".join(log), True, self.settings.root, self.settings.file)

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            self.process.wait()


def _needs(settings: Settings) -> object:
    """What Hugo's server cannot change while it runs."""
    return theme.options(settings), urlsplit(settings.site.base_url).path


def _show(settings: Settings, faults: str) -> None:
    """Have Hugo's server show the faults in the browser, as it does its own."""
    adapter = settings.root / settings.folder / "pages/content/_content.gotmpl"
    text = b'{{ errorf "%%s" %s }}' % orjson.dumps(f"{_FAULT}\n{faults}") if faults else b""
    if text != (adapter.read_bytes() if adapter.exists() else b""):
        adapter.parent.mkdir(parents=True, exist_ok=True)
        adapter.write_bytes(text)


def _advisories(root: Path, edited: list[Path]) -> set[str] | None:
    """The folders and lone files in data/advisories that were edited. None if anything else may have been."""
    folder = root.resolve() / ADVISORIES
    if edited and all(folder in path.parents for path in edited):
        return {path.relative_to(folder).parts[0] for path in edited}
    return None


def _edits(site: Path, running: Callable[[], bool]) -> Iterator[list[Path]]:
    """Yields the edited paths in data/. It yields none at first, and when anything may have changed."""
    root = site.resolve()

    def outline() -> object:
        file = config_file(root)
        folders = [(root / name).stat().st_ino for name in ("data", files.WORK) if (root / name).exists()]
        return folders, file and file.read_bytes(), contents(root / "config")

    # public/ and .perfadvisory/ are too large to watch, so the site's own folder is polled.
    while True:
        with suppress(FileNotFoundError):  # a folder went while it was being looked at
            watched, fresh = outline(), True
            folder = root / DATA if (root / DATA).is_dir() else root / files.WORK
            for batch in watchfiles.watch(folder, step=10, rust_timeout=150, yield_on_timeout=True):
                if outline() != watched or not (fresh or running()):
                    break
                if fresh or batch:
                    yield [] if fresh else [Path(path) for _, path in batch]
                fresh = False
