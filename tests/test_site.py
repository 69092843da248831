"""`reglab site`: what a site holds, what a handout's must never hold, and what it leaves alone."""

import io
import json
import re
import shutil
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglab import explore
from reglab.authoring.site import outputs
from reglab.authoring.site.figures import mentioned_settings, numbers_in
from reglab.authoring.site.flowchart import arrows
from reglab.authoring.site.markdown import SIGN, cut_before, markdown_html
from reglab.authoring.site.outputs import files_under
from reglab.checking.key_files import PRACTICE_KEYS, notebook_keys
from reglab.errors import Refusal
from reglab.staff.handout import website
from reglab.staff.handout.website import write_website
from site_checks import URL, broken_links, words, write_handout
from worked import ROOT

LESSON = "02_one_estimator_three_ways"


@pytest.fixture(scope="module")
def original(tmp_path_factory, runner):
    top = tmp_path_factory.mktemp("site")
    write_handout(top / "handout", runner, "02")
    (top / "handout" / "notebooks" / "mine.ipynb").write_text("A stray file, with an answer in it")
    write_website(top / "site", top / "handout", most_pictures=4)
    return top


@pytest.fixture
def top(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def test_a_handouts_site_has_hints_but_no_withheld_answer_or_anything_made_from_one(original):
    files = files_under(original / "site")
    with zipfile.ZipFile(io.BytesIO(files["regression-lab.zip"])) as archive:
        files |= {name: archive.read(name) for name in archive.namelist()}
    assert "regression-lab-course/pyproject.toml" in files
    assert not [name for name in files if "mine" in name or "authors" in name]
    pages = words(" ".join(data.decode() for name, data in files.items() if name.endswith(".html")))
    everything = b" ".join(files.values()).decode(errors="replace")
    for key in notebook_keys(PRACTICE_KEYS, LESSON):
        assert words(markdown_html(key.solution, {})) not in pages
        assert json.dumps(key.solution, ensure_ascii=False) not in everything
        assert key.extra or all(words(markdown_html(hint, {})) in pages for hint in key.hints)
    # The first lesson is always released, which shows that the search above can find a solution.
    assert words(markdown_html(notebook_keys(PRACTICE_KEYS, "00_start_here")[0].solution, {})) in pages
    page = files[f"{LESSON}.html"].decode()
    assert 'class="solution"' not in page
    assert page.count("reglab-live") == 1 and "To see what this figure shows" in page


def test_links_lead_somewhere_and_binder_opens_each_lesson(original):
    assert broken_links(original / "site") == []
    page = (original / "site" / f"{LESSON}.html").read_text()
    assert (
        f"mybinder.org/v2/gh/{URL.removeprefix('https://github.com/')}/HEAD?urlpath=lab/tree/notebooks/{LESSON}" in page
    )


def test_a_second_run_runs_no_notebook_and_removes_only_its_own_old_files(top, monkeypatch):
    site, before = top / "site", files_under(top / "site")
    (site / "CNAME").write_text("mine")
    (site / "old.html").write_bytes(before["index.html"])
    manifest = json.loads(before[website.SITE_MANIFEST])
    manifest["files"]["old.html"] = manifest["files"]["index.html"]
    (site / website.SITE_MANIFEST).write_text(json.dumps(manifest))
    monkeypatch.delattr(outputs, "run_cells")
    write_website(site, top / "handout", most_pictures=4)
    assert files_under(site) == before | {"CNAME": b"mine"}

    (site / "index.html").write_text("My own front page")
    with pytest.raises(Refusal, match=r"index\.html"):
        write_website(site, top / "handout", most_pictures=4)
    assert (site / "index.html").read_text() == "My own front page"


def test_what_could_publish_answers_is_refused(top):
    for place in (top / "site", top / "handout" / "docs"):
        with pytest.raises(Refusal, match="every solution"):
            write_website(place)
    with pytest.raises(Refusal, match="not a handout"):
        write_website(top / "new", ROOT)
    notebook = top / "handout" / "notebooks" / f"{LESSON}.ipynb"
    notebook.write_text(notebook.read_text().replace("raise NotImplementedError", "return x @ y / (x @ x)"))
    with pytest.raises(Refusal, match="may hold answers"):
        write_website(top / "new", top / "handout")
    assert not (top / "new").exists()


def test_without_sphinx_the_refusal_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(website, "find_spec", lambda name: None)
    with pytest.raises(Refusal, match=re.escape("pip install '.[site]'")):
        write_website(tmp_path)


def test_settings_that_the_prose_mentions_are_kept():
    assert numbers_in(r"Try $-0.25$, then 10,000 or $1\,200$, with three steps of x_2^4.") == [-0.25, 3, 1200, 10000]
    found = mentioned_settings(explore.residual_arrow, numbers_in("The slope is 384 if it approaches at 250, not 999."))
    assert found == [{"theta": 384}, {"far": 250}]


@given(st.lists(st.sampled_from(["a", " = ", " + ", r"\frac{a + b}{c = d}", r"\left(x + y\right)", "[1 + 2]"])))
def test_a_long_formula_is_cut_only_outside_brackets_and_loses_nothing(terms):
    pieces = cut_before(SIGN, "".join(terms))
    assert "".join(pieces) == "".join(terms)
    assert all(piece.count(a) == piece.count(b) for piece in pieces for a, b in ("{}", "()", "[]"))


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("[a](02_x.ipynb#Eve's-law-%28again%29)", '<a href="02_x.html#eves-law-again">a</a>'),
        ("[a](../helpers/style.py) b", "<p>a b</p>"),
        ("![a](https://example.org/a.png)", '<a href="https://example.org/a.png">a</a>'),
    ],
)
def test_links_are_made_for_the_site(text, html):
    assert html in markdown_html(text, {"02_x.ipynb": "02_x.html"})


def test_a_flowchart_is_read_whole_or_not_at_all():
    chart = 'flowchart TD\n a["x.toml"] -->|"why: so"| b[(book)]\n b --> c{sure?}\n'
    assert arrows(chart) == [("x.toml", "why: so", "book"), ("book", "", "sure?")]
    assert arrows(chart + " c -.-> a") == []


@pytest.mark.parametrize(
    ("code", "lessons"),
    [("explore.three_criteria()", ["02"]), ("explore.slopes_from_reruns()", ["09", "10"]), ("x = 1", [])],
)
def test_a_notebook_is_drawn_again_for_its_own_figures_and_not_for_other_lessons(code, lessons):
    files = outputs.figure_code(code)
    assert [name[7:9] for name in files if name.startswith("lesson_")] == lessons and "drawing.py" in files
