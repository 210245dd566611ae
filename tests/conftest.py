import itertools
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from perfadvisory.analysis import analyse
from perfadvisory.store import read_advisory
from support import REPOSITORY, advisory_files, publish, serve, write

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Each new window would load the address bar's own pages. This replaces Playwright's list, so it has that too.
QUIET += [
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,"
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "SkipListAccountsWithoutGaiaCookies,ThirdPartyStoragePartitioning"
]


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium, or else Playwright's own. `make test` installs one where there is neither."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture(autouse=True)
def _closed_pages(request):
    """A page that stayed open would slow every later test."""
    browser = request.getfixturevalue("browser") if "browser" in request.fixturenames else None
    before = set(browser.contexts if browser else ())
    yield
    for context in set(browser.contexts if browser else ()) - before:
        context.close()


@pytest.fixture(scope="session")
def shipped_root(tmp_path_factory):
    """A copy of this repository's own site. It has no seals, so that today's code analyses it."""
    root = tmp_path_factory.mktemp("shipped")
    shutil.copy(REPOSITORY / "config.toml", root)
    for folder in ("data", "content"):
        shutil.copytree(REPOSITORY / folder, root / folder, ignore=shutil.ignore_patterns("seal.json"))
    return root


@pytest.fixture(scope="session")
def shipped(shipped_root):
    """The address of that site, built under a subpath and served on loopback. It ends with a slash."""
    with serve(shipped_root / "public", "sub/path/") as url:
        publish(shipped_root, url)
        yield url


@pytest.fixture
def findings_of(tmp_path):
    """Analyse an advisory made of one CSV and the TOML that follows its title and database."""
    numbers = itertools.count()

    def findings(csv, toml=""):
        root = write(tmp_path / str(next(numbers)), advisory_files("case", csv, toml))
        write(root, {f"data/hardware/{name}.toml": f'name = "{name}"' for name in ("old", "new")})
        return analyse(read_advisory(root / "data/advisories/case"))

    return findings
