"""What runs inside Gradescope: one submission in, results.json out."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from reglab.checking.judge import concealed
from reglab.checking.key import Key
from reglab.checking.own_numbers import is_one_of, typed_id
from reglab.checking.verdict import points
from reglab.checking.verdict_display import verdict_text
from reglab.errors import Refusal
from reglab.files import write_atomic
from reglab.runner.notebook_file import MAX_BYTES, Notebook, read_notebook
from reglab.runner.recognise import Recogniser, different_copies
from reglab.runner.run_notebook import NotebookResult, run_notebook
from reglab.runner.sandbox import Runner
from reglab.staff.assignments.assignment import Assignment, Settings
from reglab.staff.assignments.builds import exercises_to_grade

ASSIGNMENT = "assignment.msgpack"
# With the grader and the warm interpreter, this fits Gradescope's default of 768 MB.
MEMORY_MB = 400
MAX_FILES = 20
METADATA = "submission_metadata.json"
# The metadata holds the results of the student's earlier submissions.
PRIVATE = ("source", "results", "submission", METADATA)

Json = dict[str, Any]


class Autograder(msgspec.Struct, frozen=True):
    assignment: Assignment
    settings: Settings
    visibility: str

    def worth(self, written: bool) -> float:
        """The points that a person marks, or those that the autograder gives."""
        return sum(key.points for key in self.assignment.keys if (key.name in self.assignment.written) == written)


def main(root: Path) -> None:
    """If the code cannot be confined, no results are written: that is a failed autograder, and not a zero."""
    autograder = msgspec.msgpack.decode((root / "source" / ASSIGNMENT).read_bytes(), type=Autograder)
    with Runner(hidden=[root / name for name in PRIVATE]) as runner:
        results = grade_submission(root / "submission", autograder, runner)
    write_atomic(root / "results" / "results.json", json.dumps(results, indent=1, allow_nan=False).encode())


def grade_submission(folder: Path, autograder: Autograder, runner: Runner) -> Json:
    """The content of results.json for the files in `folder`."""
    assignment, visibility = autograder.assignment, autograder.visibility
    try:
        notebook = _the_notebook(folder, assignment)
        assignment = assignment.for_student(_own_id(notebook, folder.with_name(METADATA)) if assignment.draws else "")
    except Refusal as problem:
        advice = f"Nothing was graded. Hand in one notebook: your saved copy of {assignment.name}.ipynb."
        return _results([_test("Your notebook", [advice, str(problem)], "visible", status="failed")], "visible")
    graded, limits = exercises_to_grade(notebook, assignment), replace(autograder.settings.limits, memory_mb=MEMORY_MB)
    result = run_notebook(notebook, graded.exercises, assignment.run_plan(limits), runner)
    # This is shown at once, so it says nothing of whether an answer is right.
    receipt = [f"Your notebook was read as {assignment.name}.", graded.note]
    tests = []
    for key in assignment.keys:
        if key.name in assignment.written:
            answered = key.name in result.outcomes and result.outcomes[key.name].answer
            state = "will be marked by a person" if answered else "has no written answer"
            receipt.append(f"Exercise {key.position} ({key.title}) {state}.")
        else:
            tests.append(_exercise(key, result, autograder))
    if remarks := [*filter(None, [result.hold]), *result.notes, *result.errors]:
        tests.append(_test("Problems in running your notebook", remarks, visibility, status="failed"))
    return _results([_test("Your notebook", receipt, "visible", status="passed"), *tests], visibility)


def _the_notebook(folder: Path, assignment: Assignment) -> Notebook:
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    names = [name for name in names if not any(part.startswith((".", "__MACOSX")) for part in name.parts)]
    names = [name for name in names if name.suffix == ".ipynb"] or names
    if len(names) > MAX_FILES:
        raise Refusal(f"The submission has more than {MAX_FILES} files to choose from.")
    recogniser, copies, problems = Recogniser({assignment.name: read_notebook(assignment.blank)}), [], []
    for name in names:
        try:
            found = recogniser.recognise(_read(folder / name))
            if assignment.name not in found.names:
                raise Refusal(f"The notebook is of another assignment, {found.names[0]}.")
            copies.append((name, found))
        except Refusal as problem:
            problems.append(f"{name}: {problem}")
    different = different_copies(copies)
    if len(different) > 1:
        raise Refusal(f"{' and '.join(map(str, different))} are different copies of this assignment.")
    if not different:
        raise Refusal("\n".join(problems) or "The submission is empty.")
    return _read(folder / different[0])


def _own_id(notebook: Notebook, metadata: Path) -> str:
    """Gradescope cannot hold a grade, so a student whose id is not theirs is told at once, and can hand in again."""
    typed = typed_id(cell.source for cell in notebook.cells if cell.cell_type == "code")
    users = json.loads(metadata.read_bytes()).get("users", []) if metadata.exists() else []
    own = [str(user.get(field) or "") for user in users for field in ("sid", "email")]
    if not is_one_of(typed, own):
        raise Refusal(
            "Its student_id must be your id or email on Gradescope. Mend it, and work the numbers that it shows."
        )
    return typed


def _read(path: Path) -> Notebook:
    with path.open("rb") as file:
        return read_notebook(file.read(MAX_BYTES + 1))


def _exercise(key: Key, result: NotebookResult, autograder: Autograder) -> Json:
    text, earned = "Your copy of the assignment does not have this exercise. Please speak to your TA.", 0.0
    if outcome := result.outcomes.get(key.name):
        verdict, earned = concealed(outcome.verdict, key), points(outcome.verdict, key)
        text = verdict_text(verdict, heading="Not right" if verdict.status == "wrong" else "")
    scores = {"score": earned, "max_score": key.points, "status": "passed" if earned == key.points else "failed"}
    return _test(f"Exercise {key.position}. {key.title}", [text], autograder.visibility, **scores)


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
