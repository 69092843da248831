"""`reglab sample`: a model-written class to try the grader on, as Canvas would deliver it."""

import random
import zipfile
from collections.abc import Iterator
from pathlib import Path

from reglab.authoring.lesson_files import lesson_names, read_lesson
from reglab.authoring.notebooks import notebook, notebook_bytes
from reglab.authoring.sample_answers import answer_cells
from reglab.errors import Refusal
from reglab.staff.safe_text import write_csv


def sample_notebooks(root: Path, lesson_name: str, count: int, seed: int = 0) -> Iterator[bytes]:
    """Different notebooks, whose answers are the records' right ones, their named mistakes, or blank."""
    lesson, rng = read_lesson(root, lesson_name), random.Random(seed)
    choices = {exercise.name: answer_cells(exercise) for exercise in lesson.exercises}
    blank = notebook(lesson, "student", lesson_names(root))
    for number in range(1, count + 1):
        skill, answers = rng.uniform(0.5, 1), {}
        for exercise in (exercise for exercise in lesson.exercises if not exercise.extra):
            right, wrong = choices[exercise.name]
            if exercise.kind.by_hand:
                sentences = exercise.worked.split(". ")
                start = ". ".join(sentences[: rng.randint(1, len(sentences))]).removesuffix(".")
                answers[exercise.name] = f"{start}.\n\n*(Model-written sample {number}.)*"
            elif rng.random() < skill:
                answers[exercise.name] = rng.choice(right)
            elif wrong and rng.random() < 0.85:
                # The first mistakes in a record are the likeliest.
                answers[exercise.name] = rng.choices(wrong, [0.6**rank for rank in range(len(wrong))])[0]
        cells = [{**cell, "source": answers.get(cell["id"], cell["source"])} for cell in blank["cells"]]
        yield notebook_bytes({**blank, "cells": cells})


def write_sample_class(folder: Path, root: Path, lesson: str, count: int) -> tuple[Path, Path]:
    """The download and the grade sheet. The last student on the sheet is absent, and one hands in a PDF."""
    (name, *_), download, sheet = lesson_names(root, [lesson]), folder / "submissions.zip", folder / "sheet.csv"
    if download.exists() or sheet.exists():
        raise Refusal(f"{folder} already holds a submissions.zip or a sheet.csv. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(sample_notebooks(root, name, count - 2), 1):
            late = "_LATE" if number % 10 == 0 else ""
            archive.writestr(f"samplestudent{late}_{1000 + number}_{500000 + number}_{name}.ipynb", content)
        archive.writestr(f"samplestudent_{999 + count}_{499999 + count}_homework.pdf", b"%PDF-1.7\n")
    rows = [(f"Sample, Student {number}", 1000 + number, "Sample section", "") for number in range(1, count + 1)]
    header = ("Student", "ID", "Section", f"Lesson {name[:2]} (7001)")
    write_csv(sheet, header, [("    Points Possible", "", "", 10), *rows])
    return download, sheet
