"""CPU seconds of every `reglab` command but `grade` and `site`, on a small course and a large one.

    python benchmarks/commands.py [STUDENTS [FOLDER]]

The large course has every lesson and 300 students, whose graded work is copied from three model-written notebooks
for each. A time includes the command's child processes. Those of the two servers end when they first answer.
"""

import contextlib
import csv
import re
import resource
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

import psutil
from msgspec.structs import replace

from reglab.authoring.lesson_files import lesson_names
from reglab.files import course_root, write_atomic
from reglab.runner.sandbox import Runner
from reglab.staff.course_folder import open_course
from reglab.staff.grade import Options, grade
from reglab.staff.gradebook import Mark
from reglab.staff.lms import Sender
from reglab.staff.results.sheets import keep_export
from reglab.staff.sample import sample_notebooks

REGLAB = Path(sysconfig.get_path("scripts"), "reglab")
LESSONS = lesson_names(course_root())
SMALL, GRADED = 30, 3


def cpu_seconds(*arguments):
    """Run a command to its end."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([REGLAB, *map(str, arguments)], capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.returncode in (0, 1), done.stderr
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def until_serving(*arguments):
    """Run a command until the address that it prints gives a page."""
    command = [REGLAB, *map(str, arguments), "--no-browser"]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            address = next(m[0] for line in server.stdout if (m := re.search(r"http://127\S+token=\w+", line)))
            while server.poll() is None:
                with contextlib.suppress(OSError), urlopen(address):
                    return sum(sum(each.cpu_times()[:4]) for each in [server, *server.children(recursive=True)])
                time.sleep(0.05)
            raise RuntimeError(f"{command} stopped before it answered.")
        finally:
            server.kill()


def fill_course(folder, names, students):
    """Grade a few notebooks of each lesson, copy them to a whole class, mark them, and give the course a sheet."""
    handed_in, ids = folder.with_name(f"{folder.name}-in") / "submitted", [str(1000 + n) for n in range(students)]
    for name in names:
        for student, content in zip(ids, sample_notebooks(course_root(), name, GRADED), strict=False):
            write_atomic(handed_in / student / name / f"{name}.ipynb", content)
    with Runner(confined=False) as runner:
        grade(handed_in, folder, runner, Options())
    with open_course(folder) as course, course.book.transaction():
        for name in names:
            copy_to_class(course, course.book.assignment(name), ids)
        with (sheet := handed_in.with_name("sheet.csv")).open("w", newline="") as file:
            header = ["Student", "ID", "Section", *(f"{name} ({7000 + n})" for n, name in enumerate(names))]
            rows = ([f"Sample, Student {student}", student, "A", *[""] * len(names)] for student in ids)
            csv.writer(file).writerows([header, ["Points Possible", "", "", *[10] * len(names)], *rows])
        keep_export(course, sheet.name, sheet.read_bytes(), names)


def copy_to_class(course, assignment, ids):
    name, graded, copies = assignment.name, list(course.book.submissions(assignment.name)), []
    for number, student in enumerate(ids):
        original, sender = graded[number % GRADED], Sender("canvas", student, f"Sample, Student {student}")
        copies.append(replace(original, student=student, sender=sender, feedback_name=f"sample_{student}_1_.html"))
        for step in ("submitted", "autograded") if number >= GRADED else ():
            (path := course.notebook_path(step, student, name)).parent.mkdir(parents=True)
            path.hardlink_to(course.notebook_path(step, original.student, name))
    course.book.save_results(assignment, copies)
    for student in ids:
        for exercise in assignment.written:
            course.book.set_mark(name, student, exercise, Mark(0.5))


def times(top, names, students):
    """Each command's name and time, in the order of a term."""
    top.mkdir(parents=True)
    course, last = ["--course", top / "course"], names[-1]
    yield "--help", cpu_seconds("--help")
    yield "start, until it serves", until_serving("start", top / "work")
    yield "check, a blank notebook", cpu_seconds("check", top / "work" / f"{last}.ipynb")
    yield "build --check", cpu_seconds("build", "--check", *names)
    yield "sample", cpu_seconds("sample", top / "sample", "--students", students)
    yield "course, a new folder", cpu_seconds("course", top / "course", *names)
    fill_course(top / "course", names, students)
    yield "mark --publish, every page new", cpu_seconds("mark", *course, "--publish")
    yield "mark --publish, nothing new", cpu_seconds("mark", *course, "--publish")
    yield "mark, until it serves", until_serving("mark", *course)
    yield "course, nothing new", cpu_seconds("course", top / "course", *names)
    yield "handout, a new folder", cpu_seconds("handout", top / "handout", *course)
    yield "reveal, one assignment", cpu_seconds("reveal", last, *course)
    yield "handout, after that", cpu_seconds("handout", top / "handout", *course)
    yield "gradescope", cpu_seconds("gradescope", last, *course)
    yield "copy", cpu_seconds("copy", "quiz", *course)
    yield "course, a quiz with own numbers", cpu_seconds("course", top / "course", "quiz")
    yield "print, a version for each student", cpu_seconds("print", "quiz", *course, "--versions", min(students, 500))


def main(students=300, folder=None):
    top, students = Path(folder or tempfile.mkdtemp()), int(students)
    print(f"| Command | 1 assignment, {SMALL} students | {len(LESSONS)} assignments, {students} students |")
    print("|---|---|---|")
    courses = times(top / "small", LESSONS[2:3], SMALL), times(top / "large", LESSONS, students)
    for (name, small), (_, large) in zip(*courses, strict=True):
        print(f"| {name} | {small:.2f} | {large:.2f} |", flush=True)
    if not folder:
        shutil.rmtree(top)


if __name__ == "__main__":
    main(*sys.argv[1:])
