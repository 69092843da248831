"""Grading the example homework with its own-number problems, against the same homework without them.

python benchmarks/own_numbers.py [--students 300]
"""

import argparse
import json
import random
import re
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from timing import timed

from reglab.authoring.sample_answers import answer_cells
from reglab.checking.kinds.problem import right_answer
from reglab.staff.course_folder import open_course
from worked import LESSONS, ROOT, lesson

MOST_TIMES_AS_LONG = 1.5


def write_class(folder, assignment, students):
    """Model-written notebooks: a fifth of the answers are wrong, and the exercises' are the same in both classes."""
    exercises = {e.name: e for name in LESSONS for e in lesson(name[:2]).exercises}
    for number in range(students):
        student, blank = f"s{number:04}", json.loads(assignment.blank)
        problems = {key.name: key for key in assignment.for_student(student).keys if key.name in assignment.draws}
        for cell in blank["cells"]:
            name, rng = cell["id"], random.Random(f"{student} {cell['id']}")
            if "".join(cell["source"]).startswith("student_id"):
                cell["source"] = f"student_id = {student!r}"
            elif name in problems:
                parts = right_answer(problems[name])
                slipped = [part * 1.3 if isinstance(part, float) and rng.random() < 0.2 else part for part in parts]
                cell["source"] = f"{name} = {slipped!r}"
            elif name in exercises:
                right, wrong = answer_cells(exercises[name])
                cell["source"] = rng.choice(wrong if wrong and rng.random() < 0.2 else right)
        path = folder / student / "homework.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(blank), encoding="utf-8")
    return folder


def seconds_to_grade(folder, text, students):
    file = folder / "course" / "assignments" / "week.toml"
    file.parent.mkdir(parents=True)
    file.write_text(text, encoding="utf-8")
    timed("reglab", "course", folder / "course", "week")
    with open_course(folder / "course") as course:
        work = write_class(folder / "work", course.book.assignment("week"), students)
    graded = timed("reglab", "grade", work, "--course", folder / "course")
    print(graded.result.stdout.splitlines()[0])
    return graded.seconds


def main(students=300):
    own = (ROOT / "assignments" / "homework.toml").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        without = seconds_to_grade(Path(scratch, "without"), re.sub(r"(?m)^problems = .*", "", own), students)
        with_own = seconds_to_grade(Path(scratch, "with"), own, students)
    print(f"{students} students: {with_own:.1f} s with own numbers, {without:.1f} s without: {with_own / without:.2f}×")
    return with_own / without <= MOST_TIMES_AS_LONG


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    sys.exit(0 if main(parser.parse_args().students) else "The target was missed.")
