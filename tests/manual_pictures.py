"""Retake the manual's pictures of a derivation, a lesson and the class report.

python tests/manual_pictures.py
"""

import io
import shutil
import tempfile
from pathlib import Path

import nbformat
from PIL import Image

from browser import Notebook, chromium, jupyterlab
from reglab.runner.sandbox import Runner
from reglab.staff.grade import Options, grade
from reglab.staff.sample import write_sample_class

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"
SET_UP = "import numpy as np\nfrom reglab import check, explore"
DERIVATION = '''rss_derivation = r"""
E[(Y - H Y)' (Y - H Y)]
= E[Y' (I - H) Y]
= sigma^2 tr(I - H) + theta' X' (I - H) X theta
= sigma^2 tr(I - H)
= sigma^2 (n - 1)
"""'''
WRONG_SLOPE = '''def origin_slope(x, y):
    """The method-of-moments slope of a line through the origin."""
    return np.mean(y) / np.mean(x)'''
CELLS = {
    "derivation": [DERIVATION, 'check("rss_derivation", rss_derivation)'],
    "lesson": ["explore.three_criteria()", WRONG_SLOPE, 'check("origin_slope", origin_slope)'],
}


def save(page, name, first, last, margin):
    """Save the part of the page from the top of the element `first` to the bottom of `last`."""
    top, bottom = first.bounding_box(), last.bounding_box()
    clip = {"x": top["x"] - margin, "y": top["y"] - margin, "width": top["width"] + 2 * margin}
    picture = page.screenshot(clip=clip | {"height": bottom["y"] + bottom["height"] - top["y"] + 2 * margin})
    Image.open(io.BytesIO(picture)).save(IMAGES / f"{name}.png", optimize=True)


def take_notebooks(page, folder):
    shutil.copytree(ROOT / "notebooks" / "keys", folder / "keys")
    with jupyterlab(folder) as server:
        for name, sources in CELLS.items():
            # The first cell and the last stay out of the picture, and the last takes the cursor.
            cells = [nbformat.v4.new_code_cell(source) for source in [SET_UP, *sources, ""]]
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / f"{name}.ipynb")
            notebook = Notebook.open(page, server, f"{name}.ipynb")
            notebook.run_all()
            notebook.wait_for_pictures()
            save(page, name, notebook.cell(1), notebook.cell(len(sources)), margin=-2)


def take_report(page, folder):
    course = folder / "course"
    with Runner() as runner:
        for lesson in "01", "02", "03":
            download, sheet = write_sample_class(folder / lesson, ROOT, lesson, 9)
            grade(download, course, runner, Options(roster=sheet))
    page.goto((course / "results" / "report.html").as_uri())
    save(page, "report", page.locator("h1"), page.locator(".axis").first, margin=16)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chromium(width=1170, height=1600, scale=1.5) as page:
        take_notebooks(page, Path(scratch))
        take_report(page, Path(scratch))
