"""The website in Chromium, on a phone and a laptop, light and dark."""

import functools
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe

from browser import chromium, needs_browser
from reglab.staff.handout.website import write_website
from site_checks import broken_links, write_handout

pytestmark = needs_browser
SCREENS = [(390, "light"), (390, "dark"), (1280, "dark"), (1280, "light")]
# A formula that could not be typeset is left as code, inside its place for mathematics.
RAW_LATEX = r"""() => {
    const article = document.querySelector("article").cloneNode(true);
    const untypeset = [...article.querySelectorAll(".math code:not(math code)")].map(code => code.textContent);
    article.querySelectorAll("pre, code, annotation, style").forEach(element => element.remove());
    return [...untypeset, ...article.textContent.match(/.{0,20}(\$|\\[a-zA-Z]{2}).{0,20}/g) ?? []];
}"""
PICTURE = """figure => [...figure.querySelectorAll("canvas")].map(canvas => canvas.toDataURL()).join()"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def served(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def still_sliders(page):
    """The sliders that leave their picture as it was, wherever they are put."""
    for figure in page.locator(".reglab-live").all():
        for slider in figure.get_by_role("slider").all():
            pictures = set()
            for key in ("End", "Home", "ArrowRight"):
                slider.press(key)
                page.wait_for_function("!document.querySelector('.reglab-live[aria-busy]')")
                pictures |= {figure.evaluate(PICTURE)} - {""}
            if len(pictures) < 2:
                yield slider.get_attribute("id")


def violations(page, colours_only):
    """A theme changes only colours. Mathematics takes the colour of its text, and would double that rule's time."""
    runs = [({"exclude": ["math"]}, {"runOnly": ["color-contrast", "link-in-text-block"]})]
    runs += [] if colours_only else [("html", {"rules": {"color-contrast": {"enabled": False}}})]
    script = "([part, options]) => axe.run(part, {...options, resultTypes: ['violations']}).then(all => all.violations)"
    return [found for run in runs for found in page.evaluate(script, list(run))]


def page_faults(page, site, address, name):
    asked, errors = [], []
    page.on("request", note_request := lambda request: asked.append(request.url))
    page.on("pageerror", note_error := lambda error: errors.append(error.message))
    page.goto(address + name)
    page.evaluate("document.fonts.ready")
    paths = {unquote(urlsplit(url).path)[1:] for url in asked if url.startswith(address)}
    if (size := sum((site / path).stat().st_size for path in paths)) >= 1_500_000:
        yield f"first loads {size:,} bytes"
    page.evaluate(Axe().axe_script)
    page.add_style_tag(content="* { transition: none !important; scroll-behavior: auto !important }")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    yield from (f"raw LaTeX: {text}" for text in page.evaluate(RAW_LATEX))
    for width, theme in SCREENS:
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=theme)
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        if page.evaluate("document.documentElement.scrollWidth") > width:
            yield f"scrolls sideways at {width}"
        for found in violations(page, colours_only=theme == "dark"):
            yield f"{found['id']} at {width}, {theme}: {[node['html'][:120] for node in found['nodes'][:3]]}"
    yield from (f"{slider} moves nothing" for slider in still_sliders(page))
    yield from (f"asks for {url}" for url in asked if not url.startswith((address, "data:")))
    yield from errors
    page.remove_listener("request", note_request)
    page.remove_listener("pageerror", note_error)


def faults(site, names):
    with served(site) as address, chromium() as page:
        return [f"{name}: {fault}" for name in names for fault in page_faults(page, site, address, name)]


@pytest.fixture(scope="module")
def small_site(tmp_path_factory, runner):
    top = tmp_path_factory.mktemp("site")
    write_handout(top / "handout", runner, "00", practice=True)
    return write_website(top / "site", top / "handout", most_pictures=4).parent


def test_a_lesson_is_sound_on_every_screen(small_site):
    assert "reglab-live" in (small_site / "00_start_here.html").read_text(encoding="utf-8")
    assert faults(small_site, ["index.html", "00_start_here.html"]) == []


def test_search_works_from_a_disk(small_site):
    with chromium() as page:
        page.goto((small_site / "index.html").as_uri())
        page.get_by_role("textbox", name="Search").fill("sunflower")
        page.keyboard.press("Enter")
        page.locator("#search-results").get_by_role("link", name="Start here").click()
        assert page.locator("h1").inner_text().startswith("Start here")


@pytest.mark.slow
def test_every_page_is_sound_on_every_screen(tmp_path):
    site = write_website(tmp_path).parent
    assert sum(path.stat().st_size for path in site.rglob("*")) < 150_000_000
    assert broken_links(site) + faults(site, sorted(path.name for path in site.glob("*.html"))) == []
