"""What the paper version of an assignment shows of its notebook's figures, and what it says that it lacks."""

import base64
import html
import io
import re

import numpy as np
import pytest
from PIL import Image

from classroom import set_up
from own_course import write_files
from reglab import explore
from reglab.staff.assignments.printing import write_paper

LESSON = """# %% [markdown]
# # Cars

# %%
import matplotlib.pyplot as plt

from reglab import data, explore

cars = data.read("cars.csv")

# %%
plt.figure(figsize=(3, 1))
plt.plot(cars.speed)

# %%
explore.three_criteria()

# %% [markdown]
# ### The slope
# Suppose that `cars.speed` is x.

# %% exercise="origin_slope"
def origin_slope(x, y):
    ### BEGIN SOLUTION
    return x @ y / (x @ x)
    ### END SOLUTION

# %%
explore.one_wild_point(origin_slope)
"""
RECORD = """from reglab.authoring import Function
origin_slope = Function(
    inputs=lambda rng, case: dict(x=rng.normal(size=3), y=rng.normal(size=3)),
    reference=lambda x, y: x @ y / (x @ x), mistakes=[], why=".", hints=["."],
)
"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory, runner):
    files = {"solutions/cars.py": LESSON, "autograde_tests/cars.py": RECORD, "data/cars.csv": "speed\n" + "1\n2\n" * 21}
    course = write_files(tmp_path_factory.mktemp("paper"), files)
    place = write_paper(course, set_up(course, runner, "cars")[0].assignment, 1)
    return [html.unescape((place / f"{name}-1.html").read_text()) for name in ("version", "key")]


def test_our_figures_and_an_instructors_own_plots_are_printed_in_their_places(pages):
    before, after = pages[0].split("1. The slope")
    own, ours = (Image.open(io.BytesIO(base64.b64decode(png))) for png in re.findall(r'base64,([^"]+)', before))
    pixels, caption = explore.three_criteria.scene().draw(explore.three_criteria.start)
    assert np.array_equal(ours, pixels) and caption in before and "(km/s per Mpc): 250" in before
    assert own.width > 2 * own.height
    # It would be drawn from the answer to the question above it.
    assert "<img" not in after and "the figure here comes from running your own answer" in after


def test_the_key_says_what_the_paper_lacks(pages):
    assert "The figure after question 1 is not printed" in pages[1]
    assert "cars.csv, which is not printed" in pages[1]
