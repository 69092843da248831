"""What runs inside Gradescope: one submission in, results.json out."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import msgspec

from reglab.checking.judge import concealed
from reglab.checking.key import Key
from reglab.checking.verdict import LOOKS, points
from reglab.errors import Refusal
from reglab.files import write_atomic
from reglab.runner.find_answers import BlankNotebook, Plan, find_answers
from reglab.runner.notebook_file import MAX_BYTES, Notebook, read_notebook
from reglab.runner.recognise import recognise
from reglab.runner.run_notebook import NotebookResult, RunPlan, run_notebook
from reglab.runner.sandbox import Limits, Runner

ASSIGNMENT = "assignment.msgpack"
# With the grader and the warm interpreter, this fits Gradescope's default of 768 MB.
LIMITS = Limits(memory_mb=400)
MAX_FILES = 20
NOBODY = 65534
# The metadata holds the results of the student's earlier submissions.
PRIVATE = ("source", "results", "submission", "submission_metadata.json")

Json = dict[str, Any]


class Assignment(msgspec.Struct, frozen=True):
    lesson: str
    handout: bytes
    secret: list[Key]
    practice: list[Key]
    owners: dict[str, str]
    """The lesson of every exercise in the course."""
    visibility: str

    def worth(self, written: bool) -> float:
        return sum(key.points for key in self.secret if (key.task.kind == "written") == written)


def main(root: Path) -> None:
    """If the code cannot be confined, no results are written: that is a failed autograder, and not a zero."""
    assignment = msgspec.msgpack.decode((root / "source" / ASSIGNMENT).read_bytes(), type=Assignment)
    with _confining_runner([root / name for name in PRIVATE if (root / name).exists()]) as runner:
        results = grade_submission(root / "submission", assignment, runner)
    write_atomic(root / "results" / "results.json", json.dumps(results, indent=1, allow_nan=False).encode())


def _confining_runner(private: list[Path]) -> Runner:
    try:
        return Runner(LIMITS, hidden=private)
    except Refusal:
        if os.geteuid() != 0:
            raise Refusal("Student code was not run: confining it needs libseccomp, and Landlock or root.") from None
    print("Landlock cannot be used here, so student code runs as an unprivileged user, under seccomp.")
    for path in private:
        path.chmod(path.stat().st_mode & 0o700)
    return Runner(LIMITS, hidden=private, user=NOBODY)


def grade_submission(folder: Path, assignment: Assignment, runner: Runner) -> Json:
    try:
        notebook = _the_notebook(folder, assignment)
    except Refusal as problem:
        advice = f"Nothing was graded. Hand in one notebook: your saved copy of {assignment.lesson}.ipynb."
        return _results([_test("Your notebook", [advice, str(problem)], "visible", status="failed")], "visible")
    blank = BlankNotebook(read_notebook(assignment.handout), assignment.practice)
    plan = find_answers(notebook, blank, assignment.practice)
    assessment = run_notebook(notebook, plan.answers, RunPlan(blank, assignment.practice, assignment.secret), runner)
    tests = [_receipt(plan, assignment)]
    tests += [_exercise(key, assessment, assignment) for key in assignment.secret if key.task.kind != "written"]
    if remarks := [text for text in [*assessment.notes, *assessment.errors] if text not in plan.notes]:
        tests.append(_test("Problems in running your notebook", remarks, assignment.visibility, status="failed"))
    return _results(tests, assignment.visibility)


def _the_notebook(folder: Path, assignment: Assignment) -> Notebook:
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    names = [name for name in names if not any(part.startswith((".", "__MACOSX")) for part in name.parts)]
    names = [name for name in names if name.suffix == ".ipynb"] or names
    if len(names) > MAX_FILES:
        raise Refusal(f"The submission has more than {MAX_FILES} files to choose from.")
    found: dict[Path, Notebook] = {}
    problems = []
    for name in names:
        try:
            with (folder / name).open("rb") as file:
                notebook = read_notebook(file.read(MAX_BYTES + 1))
            if (lesson := recognise(notebook, assignment.owners)) != assignment.lesson:
                raise Refusal(f"The notebook is of another lesson, {lesson}.")
        except Refusal as problem:
            problems.append(f"{name}: {problem}")
            continue
        if notebook not in found.values():
            found[name] = notebook
        if len(found) > 1:
            raise Refusal(f"{' and '.join(map(str, found))} are different copies of this lesson.")
    if not found:
        raise Refusal("\n".join(problems) or "The submission is empty.")
    return next(iter(found.values()))


def _receipt(plan: Plan, assignment: Assignment) -> Json:
    """Shown at once, so it says only what can be seen without running the notebook."""
    lines = [f"Your notebook was read as {assignment.lesson}.", *plan.notes]
    for key in assignment.secret:
        if key.task.kind == "written":
            state = "will be marked by a person" if plan.answers.get(key.name) else "has no written answer"
            lines.append(f"Exercise {key.position} ({key.title}) {state}.")
    return _test("Your notebook", lines, "visible", status="passed")


def _exercise(key: Key, assessment: NotebookResult, assignment: Assignment) -> Json:
    lines, earned = ["Your copy of the lesson does not have this exercise. Please speak to your TA."], 0.0
    if outcome := assessment.outcomes.get(key.name):
        verdict, earned = concealed(outcome.verdict, key), points(outcome.verdict, key)
        word = "Not right" if verdict.status == "wrong" else LOOKS[verdict.status][1]
        lines = [f"{word}. {verdict.message}".strip(), verdict.evidence, *verdict.notes]
    scores = {"score": earned, "max_score": key.points, "status": "passed" if earned == key.points else "failed"}
    return _test(f"Exercise {key.position}. {key.title}", lines, assignment.visibility, **scores)


def _test(name: str, lines: list[str], visibility: str, **fields: Any) -> Json:
    # Gradescope shows "text" as it is, so nothing that a student wrote becomes markup.
    output = "\n\n".join(filter(None, lines)).encode(errors="replace").decode().replace("\0", "?")
    return {"name": name, "output": output, "output_format": "text", "visibility": visibility, **fields}


def _results(tests: list[Json], visibility: str) -> Json:
    score = round(sum(test.get("score", 0.0) for test in tests), 4)
    return {"score": score, "visibility": visibility, "stdout_visibility": "hidden", "tests": tests}


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except Refusal as refusal:
        sys.exit(f"reglab: {refusal}")
