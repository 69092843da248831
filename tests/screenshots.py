"""See a notebook as its reader will: run a copy in JupyterLab and save it as pictures.

    python tests/screenshots.py NOTEBOOK OUTDIR [--dark]

NOTEBOOK is an .ipynb file, or a lesson such as solutions/02_one_estimator_three_ways.py, which is run in its worked
edition. OUTDIR gets page_NN.png, and for each explorable a sheet with every control at both ends. Errors and warnings
from cells, and maths that did not typeset, are printed and make the exit status 1.
"""

import argparse
import io
import itertools
import re
import shutil
import sys
import tempfile
from pathlib import Path

from filelock import FileLock
from PIL import Image

from browser import open_notebook
from reglab.authoring import notebooks
from reglab.authoring.keys import PRACTICE_SEED, make_key
from reglab.authoring.lesson_files import lesson_names, read_lesson
from reglab.authoring.lesson_map import contents_for
from reglab.checking.key_files import KEYS, key_text

PAGE_HEIGHT = 1490
OVERLAP = 60

# MathJax draws an unknown command in red and leaves an unmatched dollar sign as it is.
BAD_MATHS = """() => {
    const found = [...document.querySelectorAll("mjx-merror, mjx-mtext[style*='red']")].map(node =>
        node.dataset.mjxError ?? "unknown command in " + node.closest("mjx-container").textContent);
    for (const cell of document.querySelectorAll(".jp-RenderedMarkdown")) {
        const prose = cell.cloneNode(true);
        prose.querySelectorAll("mjx-container, code, pre").forEach(node => node.remove());
        found.push(...prose.textContent.match(/.{0,40}(\\$|\\\\[a-zA-Z]{2}).{0,40}/g) ?? []);
    }
    return found;
}"""


def save_pages(page, folder):
    scroller = page.locator(".jp-Notebook .jp-WindowedPanel-outer")
    box = scroller.bounding_box()
    last = page.locator(".jp-Notebook .jp-Cell").last.bounding_box()
    length = scroller.evaluate("node => node.scrollTop") + last["y"] + last["height"] - box["y"]
    for number, top in enumerate(range(0, int(length), int(box["height"]) - OVERLAP), 1):
        scroller.evaluate("(node, top) => node.scrollTop = top", top)
        page.screenshot(path=folder / f"page_{number:02}.png", clip=box)
        yield folder / f"page_{number:02}.png"


def views(notebook, panel):
    """Pictures of an explorable with each control at its two ends. Controls are put back afterwards."""

    def view():
        notebook.wait_for_pictures()
        return Image.open(io.BytesIO(panel.screenshot()))

    for control in panel.locator(".reglab-control").all():
        if (handle := control.get_by_role("slider")).count():
            start = handle.input_value()
            for key in "Home", "End":
                handle.press(key)
                yield view()
            handle.fill(start)
        elif (options := control.get_by_role("radio")).count():
            start = [option.is_checked() for option in options.all()].index(True)
            for option in options.first, options.last:
                option.press("Space")
                yield view()
            options.nth(start).press("Space")
        else:
            for _ in range(2):
                control.get_by_role("checkbox").press("Space")
                yield view()


def save_sheets(notebook, folder):
    for index, source in enumerate(notebook.sources()):
        if not (call := re.search(r"^explore\.(\w+)\(", source, re.MULTILINE)):
            continue
        for panel in notebook.cell(index).locator(".reglab-live").all():
            pictures = list(views(notebook, panel))
            width, height = (max(picture.size[axis] for picture in pictures) + 12 for axis in (0, 1))
            rows = len(pictures) // 2
            sheet = Image.new("RGB", (2 * width, rows * height), "grey")
            for picture, (row, column) in zip(pictures, itertools.product(range(rows), (0, 1)), strict=True):
                sheet.paste(picture, (column * width + 6, row * height + 6))
            sheet.save(path := folder / f"cell_{index}_{call[1]}.png")
            yield path


def copy_to(folder, path):
    """Put a notebook in `folder`. A lesson's file becomes its worked edition, with fresh keys beside it."""
    copy = folder / f"{path.stem}.ipynb"
    if path.suffix == ".ipynb":
        return shutil.copy(path, copy)
    root = path.resolve().parents[1]
    lesson, course = read_lesson(root, path.stem), lesson_names(root)
    worked = notebooks.notebook(lesson, "worked", course, contents_for(root, lesson, course))
    copy.write_bytes(notebooks.notebook_bytes(worked))
    (keys := folder / KEYS / lesson.name).mkdir(parents=True)
    for exercise in lesson.exercises:
        (keys / f"{exercise.name}.json").write_text(key_text(make_key(exercise, PRACTICE_SEED)), encoding="utf-8")
    return copy


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("outdir", type=Path)
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    options.outdir.mkdir(parents=True, exist_ok=True)

    # A browser and a server are heavy, so runs on one machine take turns.
    turn = FileLock(Path(tempfile.gettempdir()) / "reglab-screenshots.lock")
    with turn, tempfile.TemporaryDirectory() as folder:
        copy = copy_to(Path(folder), options.notebook)
        with open_notebook(copy, height=PAGE_HEIGHT) as notebook:
            if options.dark:
                notebook.set_theme("Dark")
            notebook.run_all()
            for path in itertools.chain(
                save_pages(notebook.page, options.outdir), save_sheets(notebook, options.outdir)
            ):
                print(path)
            problems = notebook.tracebacks() + [f"Maths: {m}" for m in notebook.page.evaluate(BAD_MATHS)]
    print("\n".join(problems) or "No errors, warnings or broken maths.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
