"""Figures on a web page, from pictures drawn beforehand."""

import json

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser import chromium, needs_browser
from reglab import explore
from reglab.errors import Refusal
from reglab.explore.site import SITE_DPI, viewer_files, write_figure


def index_of(folder):
    return json.loads((folder / "index.js").read_text().partition("=")[2].rstrip(";\n"))


def test_a_thinned_figure_keeps_to_its_budget_and_has_the_settings_that_it_must(tmp_path):
    write_figure(explore.three_criteria, [], tmp_path, "a", must_have=[{"theta": 424}], budget=120_000)
    assert 80_000 < sum(path.stat().st_size for path in tmp_path.iterdir()) <= 120_000
    by_theta = {int(entry["caption"].split()[3].rstrip(":")): key for key, entry in index_of(tmp_path).items()}
    assert {100, 250, 424, 700} < set(by_theta)

    entry, picture = index_of(tmp_path)[by_theta[424]], Image.open(tmp_path / "first.webp").convert("RGBA")
    picture.alpha_composite(Image.open(tmp_path / f"{by_theta[424]}.webp"), (entry["x"], entry["y"]))
    assert np.abs(explore.three_criteria.scene().draw({"theta": 424}, SITE_DPI)[0].astype(int) - picture).max() <= 3


@pytest.mark.parametrize(
    ("options", "words"), [({"budget": 1000}, "at its coarsest"), ({"must_have": [{"theta": 425}]}, "no setting")]
)
def test_what_cannot_be_had_is_refused(tmp_path, options, words):
    with pytest.raises(Refusal, match=words):
        write_figure(explore.three_criteria, [], tmp_path, "a", **options)
    assert not list(tmp_path.iterdir())


@needs_browser
def test_a_page_opened_from_disk_moves_its_figure_and_can_be_read_on_a_phone(tmp_path):
    for name, text in viewer_files().items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "page.html").write_text(
        '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="figures.css">'
        '<script src="figures.js"></script>'
        + write_figure(explore.two_regression_lines, [], tmp_path / "lines", "lines", most_pictures=10)
        + write_figure(explore.hubble_diagram, [], tmp_path / "hubble", "hubble"),
        encoding="utf-8",
    )
    with chromium(width=390, scale=2) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
        page.goto((tmp_path / "page.html").as_uri())
        assert sorted(asked) == ["figures.css", "figures.js", "first.webp", "first.webp", "page.html"]
        before = page.get_by_role("img", name="With correlation 0.5").screenshot()
        page.get_by_role("slider", name="Correlation").press("End")
        page.get_by_role("radio", name="Y above 1").check()
        picture = page.get_by_role("img", name="With correlation 1,")
        expect(picture).to_have_accessible_name(page.get_by_text("have Y above 1").inner_text())
        assert picture.screenshot() != before
        # A tick's label is 8.5 points high, in a picture 7.6 inches wide.
        assert all(8.5 / 72 * each.bounding_box()["width"] / 7.6 > 10.5 for each in page.get_by_role("img").all())
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.get_by_label("Fit to the screen").first.check()
        assert picture.bounding_box()["width"] < 390
