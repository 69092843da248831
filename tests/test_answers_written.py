"""Written work reaches the marker, wherever it was put and however a picture was attached."""

import base64
import io
import json
import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from classroom import LESSON, WRITTEN, Work
from reglab.checking.key_files import PRACTICE_KEYS, notebook_keys
from reglab.checking.prose import prose
from reglab.errors import Refusal
from reglab.runner.blank_notebook import BlankNotebook
from reglab.runner.find_answers import find_answers
from reglab.runner.notebook_file import read_notebook

KEYS = notebook_keys(PRACTICE_KEYS, LESSON)
BLANK = BlankNotebook(read_notebook(Work("student").bytes()), KEYS)
PROMPT, WORDS = f"{WRITTEN}-prompt", "The far point has the most leverage."
FIRST, LAST = Work().cells[0]["id"], Work().cells[-1]["id"]
HEADING = Work().cell(PROMPT)["source"].partition("\n")[0]
NUMBER = re.search(r"\d+", HEADING)[0]
RELEASED = Path(__file__).parent / "data" / "lesson_02_first_release.json"


def plan(work):
    return find_answers(read_notebook(work.bytes()), BLANK, KEYS)


def answer(work):
    return plan(work).answers[WRITTEN]


def unanswered():
    return Work().blank(WRITTEN)


def within_prompt():
    work = unanswered()
    return work.set(PROMPT, work.cell(PROMPT)["source"].replace("\n\n", f"\n\n{WORDS}\n", 1))


PLACES = {
    "in its cell": lambda: Work().set(WRITTEN, WORDS),
    "after the stub": lambda: unanswered().around(WRITTEN, after=WORDS),
    "below": lambda: unanswered().add(WRITTEN, WORDS, cell_type="markdown"),
    "raw": lambda: unanswered().add(WRITTEN, WORDS, cell_type="raw"),
    "after the prompt": lambda: unanswered().around(PROMPT, after=WORDS),
    "within the prompt": within_prompt,
    "at the top of the prompt": lambda: unanswered().around(PROMPT, WORDS),
    "above the prompt": lambda: unanswered().add(PROMPT, WORDS, 0, "markdown"),
    "at the end": lambda: unanswered().add(LAST, WORDS, cell_type="markdown"),
    "in the last cell": lambda: unanswered().around(LAST, after=WORDS),
    "under a copied heading": lambda: Work().add(LAST, f"{HEADING}\n\n{WORDS}", cell_type="markdown"),
    "below a copied heading": lambda: Work().add(LAST, WORDS, 1, "markdown").add(LAST, HEADING, 1, "markdown"),
    "under its number": lambda: Work().add(LAST, f"**Q{NUMBER}** {WORDS}", cell_type="markdown"),
    "pointed to": lambda: Work().set(WRITTEN, "See the end.").add(LAST, WORDS, cell_type="markdown"),
    "first half": lambda: Work().set(WRITTEN, WORDS).paste(WRITTEN, "So it moves the line."),
    "in a comment below": lambda: Work().add(WRITTEN, f"# {WORDS}"),
    "in a comment at the end": lambda: unanswered().add(LAST, f"# {WORDS}"),
    "as code at the end": lambda: unanswered().add(LAST, WORDS),
}


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("place", PLACES)
def test_writing_is_found_without_the_courses_own_words(place, stripped):
    work = PLACES[place]()
    found = answer(work.stripped() if stripped else work)
    assert found.count(WORDS) == 1
    assert "marked by a person" not in found and "Start here" not in found and "YOUR ANSWER" not in found


def test_an_ordinary_answer_is_its_cells_text_whatever_else_is_added():
    work = Work().set(WRITTEN, f"{WORDS}\n\n$$\nb\n$$\n").paste(WRITTEN).add(WRITTEN, f'hint("{WRITTEN}")')
    found = plan(work.add(FIRST, "Name: Ann", cell_type="markdown").add(LAST, "x = 3"))
    assert (found.answers[WRITTEN], found.other_text) == (f"{WORDS}\n\n$$\nb\n$$", ["Name: Ann"])


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("where", [None, WRITTEN, PROMPT])
def test_the_first_releases_prose_is_not_taken_for_writing(where, stripped):
    work = Work.of(RELEASED, worked=False)
    work = work.around(where, after=WORDS) if where else work
    # With nothing left of the old wording in the blank notebook.
    reworded = Work("student")
    for cell in reworded.cells:
        cell["source"] = cell["source"] if cell["cell_type"] == "code" else "Reworded."
    notebook = read_notebook((work.stripped() if stripped else work).bytes())
    found = find_answers(notebook, BlankNotebook(read_notebook(reworded.bytes()), KEYS), KEYS)
    assert (found.answers[WRITTEN], found.other_text) == (WORDS if where else "", [])


def encoded(picture, kind, **options):
    saved = io.BytesIO()
    picture.save(saved, kind, **options)
    return base64.b64encode(saved.getvalue()).decode()


def shown(text):
    found = re.findall(r'<img src="data:image/\w+;base64,([^"]+)"', prose(text))
    return [Image.open(io.BytesIO(base64.b64decode(content))) for content in found]


SMALL = encoded(Image.new("RGB", (30, 20), "red"), "PNG")


def attached(text, name="page.png", content=SMALL):
    work = Work().set(WRITTEN, f"{text}\n\n{WORDS}")
    work.cell(WRITTEN)["attachments"] = {name: {"image/png": content}}
    return work


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("![page](attachment:page.png)", "page.png"),
        ('![page](attachment:page.png "My page")', "page.png"),
        ("![page](attachment:my page (1).png)", "my page (1).png"),
        ("![page](attachment:my%20page.png)", "my page.png"),
        ("![page](<attachment:my page.png>)", "my page.png"),
        ("[page](attachment:page.png)", "page.png"),
        ('<img src="attachment:page.png" width="400">', "page.png"),
        ("<div>\n    <IMG width=400\n src='attachment:page.png'/>\n</div>", "page.png"),
        (f"![image.png](data:image/png;base64,{SMALL})", "unused"),
        (f'<img src="data:image/png;base64,{SMALL}">', "unused"),
        (f"![][image1]\n\n[image1]: <data:image/png;base64,{SMALL}>", "unused"),
    ],
)
def test_a_picture_is_shown_however_it_is_attached(text, name):
    found = answer(attached(text, name))
    assert [picture.size for picture in shown(found)] == [(30, 20)]
    assert found.endswith(WORDS)


def test_a_small_picture_stays_as_it_is():
    assert answer(attached("![p](attachment:page.png)")) == f"![p](data:image/png;base64,{SMALL})\n\n{WORDS}"


def test_a_photograph_shown_by_code_at_the_end_is_found():
    work = Work().add(LAST, "Image('page.png')")
    work.cells[-1]["outputs"] = [{"data": {"image/png": [SMALL, "\n"], "text/plain": ["<Image>"]}}]
    assert len(shown(answer(work))) == 1


def test_a_phones_photograph_is_small_upright_and_the_same_each_time():
    grain = np.random.default_rng(0).integers(100, 170, (3024, 4032), dtype=np.uint8)
    grain[:, :1000] = 0
    on_its_side = Image.Exif()
    on_its_side[0x0112] = 6
    photograph = encoded(Image.fromarray(grain), "JPEG", quality=85, exif=on_its_side)
    assert len(photograph) > 4 * 2**20
    work = attached("![p](attachment:page.png)", content=photograph)
    (picture,) = shown(found := answer(work))
    assert picture.size == (1200, 1600) and picture.getpixel((900, 50)) < 20 < picture.getpixel((50, 1500))
    assert len(found) < 310_000 and found.endswith(WORDS) and found == answer(work)


def test_ink_with_no_background_is_put_on_white():
    ink = np.zeros((900, 900, 4), np.uint8)
    ink[:450, :, 3] = np.random.default_rng(0).integers(0, 255, (450, 900))
    (picture,) = shown(answer(attached("![p](attachment:page.png)", content=encoded(Image.fromarray(ink), "PNG"))))
    assert picture.format == "JPEG" and min(picture.getpixel((10, picture.height - 10))) > 240


@pytest.mark.parametrize(
    ("text", "content", "said"),
    [
        ("![p](IMG_1.jpg)", SMALL, "`IMG_1.jpg`, which is not inside"),
        ("[my scan](scan.pdf)", SMALL, "`scan.pdf`, which is not inside"),
        ("![p](attachment:lost.png)", SMALL, "`lost.png`, which is not inside"),
        ("![p](attachment:page.png)", "bm90IGEgcGljdHVyZQ==", "cannot be shown"),
        ("![p](attachment:page.png)", encoded(Image.new("1", (9000, 9000)), "PNG"), "cannot be shown"),
    ],
    ids=["file", "scan", "lost", "damaged", "huge"],
)
def test_a_picture_that_cannot_be_shown_is_said_to_be_so(text, content, said):
    found = answer(attached(text, content=content))
    assert said in found and found.endswith(WORDS) and not shown(found)


SIZE = 3_000_000
BULK = {
    "words": "a " * (SIZE // 2),
    "lines": "a\n" * (SIZE // 2),
    "spaces": "origin_slope" + " " * SIZE + ".",
    "names": "origin_slope, " * (SIZE // 14),
    "open links": "![a](" * (SIZE // 5),
    "open tags": "<img " * (SIZE // 5),
    "one picture many times": "![p](attachment:page.png)" * (SIZE // 25),
}


@pytest.mark.parametrize("cell", [WRITTEN, PROMPT, "origin_slope"])
@pytest.mark.parametrize("bulk", BULK)
def test_a_huge_cell_takes_memory_in_proportion(bulk, cell):
    content = attached("").set(cell, BULK[bulk]).retype(cell, "markdown").bytes()
    tracemalloc.start()
    try:
        found = find_answers(read_notebook(content), BLANK, KEYS)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * len(content) and len(found.answers[WRITTEN]) < 100_000


@pytest.mark.parametrize("cell", ["{}", '{"cell_type":"code"}'])
def test_millions_of_cells_are_refused_before_they_are_built(cell):
    content = ('{"cells":[' + ",".join([cell] * 1_000_000) + "]}").encode()
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=r"damaged|more than 5,000 cells"):
            read_notebook(content)
        assert tracemalloc.get_traced_memory()[1] < len(content)
    finally:
        tracemalloc.stop()


def test_a_damaged_character_costs_only_itself():
    source = json.dumps("NaN \\ud83d \ud83d 😀 BYTE").encode().replace(b"BYTE", b"\xff")
    content = b'{"cells": [{"cell_type": "raw", "source": %s, "outputs": [NaN, -Infinity]}]}' % source
    assert read_notebook(content).cells[0].source == "NaN \\ud83d ? 😀 \ufffd"
