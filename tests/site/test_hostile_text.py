"""A stranger's text stays text in every output."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest

from support import publish, run, serve, write

ATTACKS = [
    "<script>window.hit=1</script>",
    '</svg><img src=x onerror="hit=1">',
    "{{< x >}} {{% x %}} {{ 7*7 }}",
    "[a](javascript:hit=1) ![b](//a.invalid/b)",
    "| ~~a~~ *b* `c` --flag \\ {#id}",
    "=1+1 &amp; ]]> www.a.invalid",
    "1. # - > + :--",
    'it\'s "a" ... :smile: ==b== ++c++ ^d^ $e$',
    "[<img src=x onerror=hit=1 >] \\(<i>\\)",
]
# Every extension that a host site could have switched on.
CONFIG = r"""
enableEmoji = true
[markup.goldmark]
renderer.unsafe = true
parser.attribute.block = true
[markup.goldmark.extensions]
extras = { insert.enable = true, mark.enable = true, superscript.enable = true }
passthrough = { enable = true, delimiters = { block = [['\[', '\]']], inline = [['\(', '\)'], ['$', '$']] } }
"""


def advisory(text):
    quoted = json.dumps(text)
    table = io.StringIO()
    rows = [
        [s, v, f"{text} latency avg", "ms", x] for s in (text, "b") for v, x in (("before", 5), (text, 9))
    ]
    rows += [[s, v, "cpu", "%", x] for s in (text, "b") for v, x in (("before", 50), (text, 60))]
    csv.writer(table).writerows([["scenario", "variant", "metric", "unit", "value"], *rows])
    settings = f"""title = {quoted}
database = {quoted}
version = {quoted}
topics = [{quoted}]
workload = {quoted}
hardware = "box"
load = "fixed"
baseline = "before"
details = {{ {quoted} = {quoted} }}
source = {{ publisher = {quoted}, authors = [{quoted}], url = "https://example.org/a)(b" }}
revisions = [{{ date = 2026-01-01, note = {quoted} }}]
"""
    return {"advisory.toml": settings, "results.csv": table.getvalue(), "notes.md": f"Note {text}\n"}


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    files = {"data/hardware/box.toml": f"name = {json.dumps(ATTACKS[0])}\ncpu = {json.dumps(ATTACKS[2])}"}
    files["config.toml"] = CONFIG
    for number, text in enumerate(ATTACKS):
        files |= {f"data/advisories/a{number}/{name}": content for name, content in advisory(text).items()}
    root = write(tmp_path_factory.mktemp("hostile"), files)
    with serve(root / "public") as url:
        publish(root, url)
        yield root, url


def test_no_page_runs_loads_or_formats_it(hostile, browser):
    root, url = hostile
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.route(re.compile(f"^(?!{re.escape(url)})"), lambda route: route.abort())
    pages = [p.parent.relative_to(root / "public").as_posix() for p in root.glob("public/**/index.html")]
    made = "[onerror], [href^='javascript'], del, #id, main script:not([src])"
    for address in [each for each in pages if not re.search("^docs|/v1", each)]:
        page.goto(f"{url}{address}/")
        found = page.evaluate("(made) => [window.hit, document.querySelectorAll(made).length]", made)
        assert found == [None, 0], address
    assert all(request.startswith(url) for request in requests)

    for number, text in enumerate(ATTACKS):
        page.goto(f"{url}advisories/a{number}/")
        for place in (
            "h1",
            "h3",
            ".facts td",
            ".history p",
            "#finding + p",
            "#source + p",
            "#set-up + div td",
        ):
            assert any(text in each for each in page.locator(place).all_text_contents()), (text, place)
    page.goto(f"{url}advisories/?severity=high")
    page.wait_for_selector("#filtered li")
    assert set(page.locator("#filtered h3").all_text_contents()) == set(ATTACKS)


def test_feeds_and_charts_stay_well_formed_and_spreadsheets_get_no_formula(hostile):
    root, _ = hostile
    titles = {
        node.text for node in ElementTree.parse(root / "public/feed.xml").iter() if node.tag.endswith("title")
    }
    assert set(ATTACKS) <= titles
    for path in root.glob("public/**/*.svg"):
        assert not [node for node in ElementTree.parse(path).iter() if node.tag.endswith(("script", "img"))]
    cells = {
        c
        for p in root.glob("public/**/*.csv")
        for row in csv.reader(p.read_text("utf-8").splitlines())
        for c in row
    }
    assert f"'{ATTACKS[5]}" in cells and not any(cell.startswith("=") for cell in cells)


def test_a_terminal_gets_no_control_characters(tmp_path):
    write(tmp_path, {"r.csv": "variant,latency (ms)\nbefore,1\nafter,\x1b[2J\n"})
    result = run("report", tmp_path / "r.csv")
    assert result.returncode == 1 and "\x1b" not in result.stderr
