"""browser.py: time each interactive part of the site in Chromium, at its usual size and at ten times that.

A time runs from the reader's step until the browser has painted the result. It is the median of five.
"""

import json
import shutil
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

import shapes
from playwright.sync_api import Page, sync_playwright
from run import Corpus

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


def steps(page: Page, url: str, times: int) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each goes on from the one before."""

    def visit(address: str, ready: str) -> Callable[[], object]:
        return lambda: (page.goto(url + address), page.wait_for_selector(ready, state="attached"))

    def explore() -> None:
        page.get_by_role("button", name="Explore").first.click()
        page.wait_for_selector(".main-svg")

    def search() -> None:
        page.fill("[name=q]", "kernel")
        page.wait_for_selector("#filtered li")

    yield "Open a suite of 50 tests", visit("advisories/suite/", "#calculator:not([hidden])")
    yield "Size a cluster in its calculator", lambda: page.fill("#calculator [name=cpu]", "55")
    yield (
        "Sort its table",
        lambda: page.locator("table:has(tr:nth-child(50)) .sort").last.dispatch_event("click"),
    )
    yield "Explore its chart", explore
    yield "Open a history of 20 releases", visit("advisories/releases/", "#two-releases:not([hidden])")
    yield "Pick two releases", lambda: page.select_option("#two-releases [name=from]", index=5)
    yield "Open a choice of 20 machines", visit("advisories/machines/", "#chooser:not([hidden])")
    yield "Find the cheapest for a load", lambda: page.fill("#chooser [name=throughput]", "90000")
    yield "Open a timeline of 3,600 seconds", visit("advisories/timelines/", "figure button")
    yield "Explore that timeline", explore
    yield "Open a list of 100 advisories", visit("advisories/", ".filter:not([hidden])")
    yield "Search it", search
    yield "Filter it by database", lambda: page.select_option("[name=database]", index=2)
    clusters = [[f"c{n}", f"Database {n % 12}", "1.0", "server-1", "8", "", "60"] for n in range(30 * times)]
    shared = urlencode([("cluster", json.dumps(each)) for each in clusters])
    yield "Open a plan for 30 clusters, on that site", visit(f"plan/#{shared}", "#plan-cards li")
    yield "Tick a change", lambda: page.locator("#plan-changes [type=checkbox]").first.dispatch_event("click")


def measure(page: Page, folder: Path, times: int) -> dict[str, float]:
    corpus = Corpus(folder, 100 * times)
    for name, write in shapes.USUAL.items():
        write(corpus.site / "data/advisories" / name, times)
    handler, taken = partial(Handler, directory=str(corpus.site / "public")), {}
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        corpus.build("--base-url", url)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for _ in range(5):
            for name, step in steps(page, url, times):
                start = time.perf_counter()
                step()
                page.evaluate(PAINTED)
                taken.setdefault(name, []).append(time.perf_counter() - start)
        server.shutdown()
    return {name: statistics.median(each) for name, each in taken.items()}


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        usual, large = (measure(page, Path(folder), times) for times in (1, 10))
    print("| In the browser | Usual size | Ten times that |\n| --- | --: | --: |")
    for name, seconds in usual.items():
        print(f"| {name} | {seconds:.2f} s | {large[name]:.2f} s |")
