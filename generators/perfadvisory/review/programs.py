"""Programs that PyPI does not carry: from PATH, or else installed from conda-forge into a user cache."""

import asyncio
import os
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from perfadvisory.faults import Place
from perfadvisory.messages import refusal

# A new release brings new rules, which must not fail a pull request that changed nothing.
VERSIONS = {"vale": "3.13", "markdownlint-cli2": "0.22", "actionlint": "1.7"}


def run(
    name: str, *arguments: str | Path, cwd: Path, say: Callable[[str], None] = print
) -> subprocess.CompletedProcess[str]:
    """Run one of VERSIONS, and return what it wrote. `say` is told if it has to be installed first."""
    search = os.environ.get("PATH", os.defpath)
    if not shutil.which(name):
        prefix = _installed(name, say)
        # markdownlint-cli2 finds its Node.js on PATH. The last two folders are those of Windows.
        search = os.pathsep.join([*(str(prefix / part) for part in ("bin", "Library/bin", "")), search])
    return subprocess.run(
        [shutil.which(name, path=search) or name, *arguments],
        cwd=cwd,
        env=os.environ | {"PATH": search},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


def _installed(name: str, say: Callable[[str], None]) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "perfadvisory"
    prefix = cache / f"{name}-{VERSIONS[name]}"
    # An environment holds its own path, so it cannot be built elsewhere and moved into place.
    complete = prefix / ".complete"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f"{name}.lock"):
        if not complete.exists():
            say(f"Installing {name} from conda-forge into {prefix}")
            shutil.rmtree(prefix, ignore_errors=True)
            try:
                with ThreadPoolExecutor() as pool:  # the caller's thread may run an event loop of its own
                    pool.submit(asyncio.run, _install(f"{name} {VERSIONS[name]}.*", prefix)).result()
            except Exception as error:  # rattler's errors have no base class of their own
                found = f"{name} could not be installed from conda-forge: {error}"
                raise refusal(Place(str(prefix)), found, f"go online, or put {name} on PATH") from None
            complete.touch()
    return prefix


async def _install(specification: str, prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"], [specification], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)
