"""One late notebook in a course that has graded a class already, beside version 1 on a course of its own.

python benchmarks/late_notebook.py [--students 300] [LESSON ...]
"""

import argparse
import compileall
import statistics
import sys
import tempfile
from pathlib import Path
from time import perf_counter

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from timing import timed

from reglab.authoring.lesson_files import lesson_names
from version_1 import install_version_1
from worked import ROOT

LATE = 15
WRITE_CLASS = """
from pathlib import Path
from reglab.files import course_root
from reglab.grading.sample import sample_notebooks
folder, lesson, count = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
for number, content in enumerate(sample_notebooks(course_root(), lesson, count, 5)):
    (folder / f"s{number:04}" / lesson).mkdir(parents=True)
    (folder / f"s{number:04}" / lesson / f"{lesson}.ipynb").write_bytes(content)
"""


def race(lesson, students):
    """The seconds of ours and of version 1 for each late notebook. Both grade the same files, in turn."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        version_1, work = install_version_1(folder), folder / "work"
        # As after an installation, even where PYTHONDONTWRITEBYTECODE is set.
        for root in ROOT, folder / "release":
            compileall.compile_dir(root / "helpers", quiet=1)
        version_1(work, lesson, str(students + LATE), script=WRITE_CLASS)
        downloads = [work, *(folder / f"late{number}" for number in range(LATE))]
        for download, student in zip(downloads[1:], sorted(work.iterdir()), strict=False):
            download.mkdir()
            student.rename(download / student.name)
        laps = []
        for download in downloads:
            ours, began = timed("reglab", "grade", download, "--course", folder / "ours").seconds, perf_counter()
            version_1("grade", download, "--course", folder / "theirs")
            laps.append((ours, perf_counter() - began))
        for course in "ours", "theirs":
            assert len(list((folder / course / "autograded").iterdir())) == students + LATE
    return laps[1:]


def main(lessons=("02", "04", "07", "14"), students=300):
    for lesson in lesson_names(ROOT, lessons):
        laps = race(lesson, students)
        ours, theirs = map(statistics.median, zip(*laps, strict=True))
        print(f"One late {lesson}: {ours:.2f} s, against {theirs:.2f} s in version 1 ({ours / theirs:.2f})")
        # A notebook that uses SciPy waits for it to load, so the median can hide two kinds.
        print("  Each notebook's ratio:", *(f"{new / old:.2f}" for new, old in laps), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=["02", "04", "07", "14"])
    parser.add_argument("--students", type=int, default=300)
    main(**vars(parser.parse_args()))
