"""Grading and publishing a class whose written answers are phone photographs, against the same class in words.

python benchmarks/photographs.py [--students 300] [LESSON]

The photographs are synthetic: rows of pen strokes on grainy paper, 12 megapixels and about 4 MB each.
"""

import argparse
import base64
import io
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from timing import timed

from reglab.authoring.lesson_files import lesson_names
from reglab.staff.sample import sample_notebooks
from worked import ROOT

MOST_TIMES_AS_LONG, MOST_MEGABYTES = 5, 1024
WIDTH, HEIGHT, BYTES = 4032, 3024, 4_000_000
ORIENTATION, ON_ITS_SIDE = 0x0112, 6


def photograph(rng):
    paper = np.linspace(170, 225, WIDTH)[:, None] + rng.normal(0, 7, (HEIGHT, WIDTH, 1)) + [6, 0, -10]
    page = Image.fromarray(paper.clip(0, 255).astype(np.uint8))
    for row in range(200, WIDTH - 200, 140):
        along = np.arange(200, HEIGHT - 200, 14)
        stroke = np.column_stack([row + rng.normal(0, 18, along.size), along + rng.normal(0, 9, along.size)])
        ImageDraw.Draw(page).line(stroke.ravel().tolist(), fill=(25, 30, 90), width=5)
    exif = Image.Exif()
    exif[ORIENTATION] = ON_ITS_SIDE
    for quality in range(84, 101):
        saved = io.BytesIO()
        page.save(saved, "JPEG", quality=quality, exif=exif)
        if saved.tell() >= BYTES:
            break
    return saved.getvalue()


def with_photograph(content, jpeg, student):
    notebook = json.loads(content)
    cell = next(c for c in notebook["cells"] if c["cell_type"] == "markdown" and "nbgrader" in c["metadata"])
    cell["source"] = f"![page {student}](attachment:page.jpg)"
    # Bytes after a JPEG's end are ignored, and make every student's file a different one.
    cell["attachments"] = {"page.jpg": {"image/jpeg": base64.b64encode(jpeg + b"%d" % student).decode()}}
    return json.dumps(notebook).encode()


def grade_class(folder, lesson, notebooks):
    for number, content in enumerate(notebooks):
        path = folder / "work" / f"s{number:04}" / f"{lesson}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_bytes(content)
    return timed("reglab", "grade", folder / "work", "--course", folder / "course", memory=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", nargs="?", default="02")
    parser.add_argument("--students", type=int, default=300)
    options = parser.parse_args()
    (lesson,) = lesson_names(ROOT, [options.lesson])
    notebooks = list(sample_notebooks(ROOT, lesson, options.students))
    jpeg = photograph(np.random.default_rng(0))
    with tempfile.TemporaryDirectory() as scratch:
        plain = grade_class(Path(scratch, "plain"), lesson, notebooks)
        illustrated = (with_photograph(content, jpeg, number) for number, content in enumerate(notebooks))
        photographs = grade_class(Path(scratch, "photographs"), lesson, illustrated)
        pages = Path(scratch, "photographs", "course", "results", "feedback").rglob("*.html")
        showing = sum(b"data:image/jpeg" in page.read_bytes() for page in pages)
    ratio = photographs.seconds / plain.seconds
    print(f"{options.students} students, each with a photograph of {len(jpeg) / 1e6:.1f} MB; {showing} pages show it")
    print(f"in words:    {plain.seconds:6.1f} s  {plain.megabytes:5.0f} MB")
    print(f"photographs: {photographs.seconds:6.1f} s  {photographs.megabytes:5.0f} MB  {ratio:.1f} times as long")
    met = showing == options.students and ratio <= MOST_TIMES_AS_LONG and photographs.megabytes < MOST_MEGABYTES
    sys.exit(0 if met else "The target was missed.")


if __name__ == "__main__":
    main()
