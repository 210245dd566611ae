"""In Chromium: charts on a page, the live chart, and each snippet in another site."""

import gzip
import json
import shutil
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from axe_playwright_python.sync_playwright import Axe
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from perfadvisory.faults import InputError
from support import REPOSITORY, publish, serve, write

PHONE, DESKTOP = {"width": 375, "height": 800}, {"width": 1280, "height": 900}
TLS = "advisories/postgresql-tls/"
FORMS = ("Responsive iframe", "HTML image", "Markdown", "Citation")
# The smallest text is 14.5 units high, in a chart 440 units wide.
LEAST_WIDTH = 440 * 11 / 14.5
HISTORY = "[[revisions]]\ndate = 2026-01-01\nnote = 'First.'\n"
REVISED = HISTORY + "[[revisions]]\ndate = 2026-02-01\nnote = 'Second.'\n"


@pytest.fixture
def visit(browser):
    """Open an address. The page records its requests in `fetched`, and must log no error."""
    contexts, errors = [], []

    def visit(url, **options):
        permissions = ["clipboard-read", "clipboard-write"]
        contexts.append(browser.new_context(permissions=permissions, **{"viewport": DESKTOP} | options))
        page = contexts[-1].new_page()
        page.fetched = []
        page.on("request", lambda request: page.fetched.append(request.url))
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("dialog", lambda dialog: (errors.append("a script ran"), dialog.dismiss()))
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="module")
def odd(case_files, tmp_path_factory):
    """A site with hostile text, a revised advisory, a withdrawn one, and a post that shows them."""
    plain = case_files["one-metric"]
    files = {f"data/advisories/hostile/{name}": text for name, text in case_files["hostile"].items()}
    for name, history in (("revised", REVISED), ("withdrawn", REVISED + "withdrawn = true\n")):
        for folder, revisions in ((name, history), (f"{name}/revisions/1", HISTORY)):
            files[f"data/advisories/{folder}/advisory.toml"] = plain["advisory.toml"] + revisions
            files[f"data/advisories/{folder}/results.csv"] = plain["results.csv"]
    files["data/advisories/revised/results.csv"] += "only,after,5,latency avg,ms,2.3\n"
    files["content/posts/post.md"] = (
        "---\ntitle: A post\n---\n"
        '{{< chart advisory="hostile" name="changes" >}}\n'
        '{{< chart advisory="revised" name="runs" revision="1" >}}\n'
        '{{< chart advisory="withdrawn" name="runs" >}}\n'
    )
    root = write(tmp_path_factory.mktemp("odd"), files)
    with serve(root / "public", "odd/") as url:
        publish(root, url, png=False)
        yield url


def open_dialog(page):
    page.locator("figure.chart").first.get_by_role("button", name="Embed").click()
    expect(page.get_by_role("dialog")).to_be_visible()


def copy(page, form):
    page.get_by_role("button", name=f"Copy {form}").click()
    expect(page.get_by_role("dialog").get_by_role("status")).to_have_text(f"{form} copied.")
    return page.evaluate("navigator.clipboard.readText()")


def blog_with(folder, page):
    """A mock blog holding each snippet that the page's first chart offers."""
    open_dialog(page)
    frame, image, markdown, citation = (copy(page, form) for form in FORMS)
    head = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    body = f"<body style='margin:20px'>{frame}<p>{image}</p>{MarkdownIt().render(markdown)}"
    style = '<link rel="icon" href="data:,"><style>img{max-width:100%}</style>'
    return write(folder, {"index.html": head + style + body}), citation


def transferred(urls):
    return sum(len(gzip.compress(urlopen(url).read())) for url in set(urls) if url.startswith("http"))


def violations(page):
    return [(each["id"], each["nodes"][0]["html"]) for each in Axe().run(page).response["violations"]]


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP])
def test_another_site_shows_each_snippet_without_a_third_host(visit, shipped, tmp_path, viewport):
    folder, citation = blog_with(tmp_path, visit(shipped + TLS))
    assert "TLS on PostgreSQL" in citation and citation.endswith(f"{shipped}{TLS}v1/")
    with serve(folder) as url:
        blog = visit(url, viewport=viewport)
        frame = blog.frame_locator("iframe")
        for image in (frame.locator("img"), *blog.locator("img").all()):
            expect(image).to_have_js_property("naturalWidth", 440)
            expect(image).to_have_js_property("src", f"{shipped}{TLS}v1/charts/changes.svg")
            assert image.bounding_box()["width"] >= LEAST_WIDTH
        assert blog.locator("a[href$='/v1/'] > img").count() == 2
        expect(frame.get_by_role("link")).to_have_js_property("href", f"{shipped}{TLS}v1/")
        frame.get_by_role("button", name="Explore").click()
        expect(frame.locator(".chart-live .point").first).to_be_visible()
        expect(frame.get_by_role("link")).to_be_in_viewport(ratio=0.99)
        assert {urlsplit(each).netloc for each in blog.fetched} == {
            urlsplit(u).netloc for u in (url, shipped)
        }


@pytest.mark.parametrize("size", [(300, 700), (900, 300)])
def test_an_embed_fits_a_frame_of_any_shape(visit, shipped, size):
    page = visit(f"{shipped}{TLS}charts/changes/", viewport={"width": size[0], "height": size[1]})
    expect(page.locator("figure")).to_be_in_viewport(ratio=0.999)
    box = page.locator("figure").bounding_box()
    assert max(box["width"] / size[0], box["height"] / size[1]) > 0.99


def test_following_updates_is_a_choice_and_oembed_gives_the_pinned_frame(visit, shipped):
    page = visit(shipped + TLS)
    open_dialog(page)
    pinned = copy(page, FORMS[0])
    page.get_by_label("Follow updates").check()
    assert all(f"{shipped}{TLS}charts/changes" in copy(page, form) for form in FORMS[:3])
    page.goto(f"{shipped}{TLS}v1/charts/changes/")
    record = json.load(urlopen(page.locator("link[type='application/json+oembed']").get_attribute("href")))
    assert (record["version"], record["type"], record["html"]) == ("1.0", "rich", pinned)


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP])
def test_static_charts_show_without_script_and_in_print(visit, shipped, viewport):
    page = visit(shipped + TLS, java_script_enabled=False, viewport=viewport)
    images = page.locator("figure.chart img").all()
    assert len(images) == 5
    assert "throughput falls by 12." in images[0].get_attribute("alt")
    assert all(image.bounding_box()["width"] >= LEAST_WIDTH for image in images)
    page.emulate_media(media="print")
    assert all(image.is_visible() for image in images)


@pytest.mark.parametrize(("scheme", "paper"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(18, 22, 28)")])
def test_an_svg_follows_the_colour_scheme_but_prints_light(visit, shipped, scheme, paper):
    page = visit(f"{shipped}{TLS}charts/changes/", color_scheme=scheme)
    page.set_content(urlopen(f"{shipped}{TLS}charts/changes.svg").read().decode())
    expect(page.locator("rect").first).to_have_css("fill", paper)
    page.emulate_media(media="print")
    expect(page.locator("rect").first).to_have_css("fill", "rgb(255, 255, 255)")


def test_pages_and_embeds_are_light(visit, shipped, shipped_root):
    for folder in (shipped_root / "data/advisories").iterdir():
        assert transferred(visit(f"{shipped}advisories/{folder.stem}/").fetched) <= 50_000, folder.name
    assert transferred(visit(f"{shipped}{TLS}charts/changes/").fetched) <= 15_000


def test_a_live_chart_keeps_the_arrow_of_an_interval_past_its_axis(visit, shipped):
    page = visit(f"{shipped}{TLS}charts/changes/")
    arrows = urlopen(f"{shipped}{TLS}charts/changes.svg").read().count(b"<polygon")
    page.get_by_role("button", name="Explore").click()
    assert arrows
    expect(page.locator(".scatterlayer .trace:has(.js-line) .point:visible")).to_have_count(arrows)


def test_one_click_makes_a_chart_live(visit, shipped):
    page = visit(shipped + TLS, color_scheme="dark")
    figure = page.locator("figure[data-name=before-after-paced]")
    figure.scroll_into_view_if_needed()
    still = figure.locator("img").bounding_box()
    assert not any("plotly" in url for url in page.fetched)
    figure.get_by_role("button", name="Explore").click()
    bars, plot = figure.locator(".bars .point"), figure.locator(".js-plotly-plot")
    expect(figure.get_by_role("button", name="Show image")).to_be_visible()
    assert f"{shipped}js/plotly.min.js" in page.fetched
    assert plot.bounding_box()["height"] == pytest.approx(still["height"], abs=1)
    expect(plot.locator(".main-svg").first).to_have_css("background-color", "rgb(18, 22, 28)")
    assert violations(page) == []

    box = bars.last.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    expect(figure.locator(".hovertext")).to_contain_text("76.29%")
    page.mouse.down()
    page.mouse.move(x + 70, y, steps=3)
    page.mouse.up()
    page.wait_for_function("plot => plot.layout.xaxis.range[0] > 30", arg=plot.element_handle())
    figure.locator(".legendtoggle").first.click()
    expect(bars).to_have_count(3)
    figure.get_by_role("button", name="Show image").click()
    expect(figure.locator("img")).to_be_visible()


@pytest.mark.parametrize(("scheme", "viewport"), [("light", PHONE), ("dark", DESKTOP)])
def test_the_dialog_works_by_keyboard_and_passes_axe(visit, shipped, scheme, viewport):
    page = visit(shipped + TLS, color_scheme=scheme, viewport=viewport)
    button = page.get_by_role("button", name="Embed").first
    button.press("Enter")
    expect(page.get_by_role("button", name="Close")).to_be_focused()
    assert violations(page) == []
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog").get_by_role("status")).to_have_text("Responsive iframe copied.")
    page.keyboard.press("Escape")
    expect(button).to_be_focused()


def test_a_pinned_embed_tells_of_a_newer_revision_or_a_withdrawal(visit, odd):
    for address, words in (("revised/v1", "Revision 2"), ("withdrawn/v1", "withdrawn")):
        page = visit(f"{odd}advisories/{address}/charts/runs/", color_scheme="dark")
        expect(page.get_by_role("link", name=words)).to_have_js_property(
            "href", f"{odd}advisories/{address[:-2]}"
        )
        assert violations(page) == []
    page.goto(f"{odd}advisories/revised/v2/charts/runs/")
    expect(page.get_by_role("link")).to_have_count(1)
    first, second, current = (
        urlopen(f"{odd}advisories/revised/{at}charts/runs.svg").read() for at in ("v1/", "v2/", "")
    )
    assert first != second == current


def test_hostile_text_stays_text_in_every_snippet(visit, odd, hostile_text, tmp_path):
    page = visit(f"{odd}posts/post/")
    page.get_by_role("button", name="Explore").first.click()
    expect(page.locator(".chart-live")).to_contain_text("<script>alert(1)</script> </svg>")
    folder, citation = blog_with(tmp_path, page)
    assert hostile_text in citation
    assert "{{<" not in (folder / "index.html").read_text()
    with serve(folder) as url:
        blog = visit(url)
        for image in (blog.frame_locator("iframe").locator("img"), *blog.locator("img").all()):
            assert image.get_attribute("alt").startswith(hostile_text)
        assert (blog.locator("script").count(), blog.locator("a").count()) == (0, 2)


def test_the_shortcode_shows_a_revision_and_marks_a_withdrawal(visit, odd):
    figures = visit(f"{odd}posts/post/").locator("figure.chart")
    expect(figures.nth(1).locator("img")).to_have_js_property(
        "src", f"{odd}advisories/revised/v1/charts/runs.svg"
    )
    expect(figures.nth(2)).to_contain_text("withdrawn")


def test_the_shipped_post_shows_its_charts(visit, shipped):
    images = visit(f"{shipped}posts/what-meltdown-cost/").locator("figure.chart img")
    assert images.count() >= 5
    for image in images.all():
        expect(image).to_have_js_property("naturalWidth", 440)


def test_a_wrong_shortcode_fails_the_build_and_names_what_exists(tmp_path):
    shutil.copytree(REPOSITORY / "data/hardware", tmp_path / "data/hardware")
    shutil.copytree(REPOSITORY / "data/advisories/varnish-kpti", tmp_path / "data/advisories/varnish-kpti")
    calls = ('advisory="varnish-kpti" name="nope"', 'advisory="kpti" name="changes"', 'name="changes"')
    body = "".join(f"{{{{< chart {call} >}}}}\n" for call in calls)
    write(tmp_path, {"content/posts/post.md": f"---\ntitle: A post\n---\n{body}"})
    with pytest.raises(InputError) as raised:
        publish(tmp_path, png=False)
    for words in ('"nope"; use one of: changes, cpu-target', "such as: varnish-kpti", "chart needs name"):
        assert words in str(raised.value)
