"""`reglab grade` against stock nbgrader, on the same model-written class, in one run.

python benchmarks/grading.py [--students 300] [--peer 4] [--pairs] [--scale] [LESSON ...]
"""

import argparse
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from timing import timed

from classroom import stock_gradebook
from reglab.authoring.lesson_files import lesson_names
from reglab.staff.sample import sample_notebooks
from worked import ROOT


@dataclass
class Race:
    lesson: str
    students: int
    ours: float
    megabytes: float
    one: float
    check: float
    stock_each: float
    paired_each: float | None

    @property
    def ratio(self):
        return self.stock_each * self.students / self.ours


def write_class(folder, lesson, count, seed):
    for number, content in enumerate(sample_notebooks(ROOT, lesson, count, seed)):
        path = folder / f"s{number:04}" / lesson / f"{lesson}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_bytes(content)
    return folder


def scores(course, lesson, students):
    with stock_gradebook(course) as book:
        found = (book.find_submission_notebook(lesson, lesson, student) for student in students)
        return [{grade.name: grade.auto_score for grade in notebook.grades} for notebook in found]


def stock_course(folder, ours, lesson, students):
    """A course with the same secret seed, so that the scores can be compared."""
    (folder / "secret").mkdir(parents=True)
    shutil.copy(ours / "secret" / "seed", folder / "secret")
    timed("reglab", "course", folder, lesson)
    for student in students:
        shutil.copytree(ours / "submitted" / student, folder / "submitted" / student)
    return folder


def stock(course, lesson):
    return sum(timed("nbgrader", step, lesson, cwd=course).seconds for step in ("autograde", "generate_feedback"))


def stock_each(courses, lesson, sampled, students):
    """Seconds for each submission of a whole class. A second run, with nothing to do, shows the start-up."""
    laps = []
    for _ in range(2):
        began = perf_counter()
        with ThreadPoolExecutor(len(courses)) as pool:
            list(pool.map(stock, courses, [lesson] * len(courses)))
        laps.append(perf_counter() - began)
    working, idle = laps
    return (working - idle) / sampled + idle / students


def race(lesson, students=300, peer=4, pairs=False, seed=2027):
    """Ours starts from nothing: no course folder, keys or gradebook. nbgrader's course is made off the clock."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        work, course = write_class(folder / "submitted", lesson, students, seed), folder / "ours"
        ours = timed("reglab", "grade", work, "--course", course, memory=True)
        single = next(work.rglob("*.ipynb"))
        one = timed("reglab", "grade", single, "--course", folder / "one").seconds
        check = timed("reglab", "check", single).seconds
        sample = [f"s{number:04}" for number in range(peer)]
        each = stock_each([stock_course(folder / "stock", course, lesson, sample)], lesson, peer, students)
        assert scores(folder / "stock", lesson, sample) == scores(course, lesson, sample), "the graders disagree"
        paired = None
        if pairs:
            halves = [stock_course(folder / f"half{n}", course, lesson, sample[n::2]) for n in range(2)]
            paired = stock_each(halves, lesson, peer, students)
    return Race(lesson, students, ours.seconds, ours.megabytes, one, check, each, paired)


def scale(lesson, sizes=(300, 3000)):
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            work = write_class(Path(scratch, "submitted"), lesson, size, seed=size)
            first, again = (timed("reglab", "grade", work, "--course", Path(scratch, "c"), memory=True) for _ in "12")
            yield f"{size} students: {first.seconds:.1f} s, {first.megabytes:.0f} MB; unchanged, {again.seconds:.1f} s"


HEADER = """| Lesson | Class (s) | Peak (MB) | One (s) | `check` (s) | nbgrader (s each) | Ratio |
|:--|--:|--:|--:|--:|--:|--:|"""


def row(r):
    paired = f" ({r.paired_each:.2f} s each, two at a time)" if r.paired_each else ""
    figures = f"{r.ours:.1f} | {r.megabytes:.0f} | {r.one:.1f} | {r.check:.1f} | {r.stock_each:.2f}{paired}"
    return f"| {r.lesson[:2]} | {figures} | {r.ratio:.0f}× |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=["02"])
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--peer", type=int, default=4, help="how many of them nbgrader grades")
    parser.add_argument("--pairs", action="store_true", help="also run nbgrader two at a time")
    parser.add_argument("--scale", action="store_true", help="time 300 against 3,000 instead")
    options = parser.parse_args()
    names = lesson_names(ROOT, options.lessons)
    if options.scale:
        print(*scale(names[0]), sep="\n")
    else:
        print(HEADER)
        for name in names:
            print(row(race(name, options.students, options.peer, options.pairs)), flush=True)
