"""What runs inside Gradescope: one submission in, results.json out.

Gradescope requires a score, and shows a student nothing of a run that writes none. So a held grade is written as 0,
with the reason, and no exercise has a score until a TA lets that notebook through.
"""

import hashlib
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from reglab.checking.judge import concealed, withheld
from reglab.checking.key import Key
from reglab.checking.own_numbers import is_one_of
from reglab.checking.verdict import points
from reglab.checking.verdict_display import verdict_text
from reglab.errors import Refusal
from reglab.files import write_atomic
from reglab.runner.notebook_file import MAX_BYTES, Notebook, read_notebook
from reglab.runner.recognise import Recogniser, different_copies
from reglab.runner.run_notebook import NotebookResult, RunPlan, run_notebook
from reglab.runner.sandbox import Runner
from reglab.staff.assignments.assignment import Assignment, Settings
from reglab.staff.assignments.builds import exercises_to_grade
from reglab.staff.run_submission import Ran, attempted_problems, run_submission

ASSIGNMENT = "assignment.msgpack"
# With the grader and the warm interpreter, this fits Gradescope's default of 768 MB.
MEMORY_MB = 400
MAX_FILES = 20
CODE_LENGTH = 12
METADATA = "submission_metadata.json"
# The metadata holds the results of the student's earlier submissions.
PRIVATE = ("source", "results", "submission", METADATA)

Json = dict[str, Any]


class Autograder(msgspec.Struct, frozen=True):
    """All that the zip knows of its assignment."""

    assignment: Assignment
    settings: Settings
    visibility: str
    accepted: list[str] = []
    """The codes of the held notebooks that a TA has let through."""

    def worth(self, written: bool) -> float:
        """The points that a person marks, or those that the autograder gives."""
        return sum(key.points for key in self.assignment.keys if (key.name in self.assignment.written) == written)


def main(root: Path) -> None:
    """Write results.json for the submission under `root`, or nothing if its code cannot be confined."""
    autograder = msgspec.msgpack.decode((root / "source" / ASSIGNMENT).read_bytes(), type=Autograder)
    with Runner(hidden=[root / name for name in PRIVATE]) as runner:
        results = grade_submission(root / "submission", autograder, runner)
    write_atomic(root / "results" / "results.json", json.dumps(results, indent=1, allow_nan=False).encode())


def grade_submission(folder: Path, autograder: Autograder, runner: Runner) -> Json:
    """The content of results.json for the files in `folder`."""
    assignment, visibility = autograder.assignment, autograder.visibility
    try:
        content = _the_notebook(folder, assignment)
    except Refusal as problem:
        advice = f"Nothing was graded. Hand in one notebook: your saved copy of {assignment.name}.ipynb."
        return _results([_test("Your notebook", [advice, str(problem)], "visible", status="failed")], "visible")
    notebook, code = read_notebook(content), hashlib.sha256(content).hexdigest()[:CODE_LENGTH]
    plan = assignment.run_plan(replace(autograder.settings.limits, memory_mb=MEMORY_MB))
    ran = run_submission(notebook, assignment, plan, runner)
    id_doubt, accepted = _id_doubt(ran, folder.with_name(METADATA)), code in autograder.accepted
    to_mend = [] if accepted else list(filter(None, [id_doubt, *_doubts_to_tell(notebook, ran, plan, runner)]))
    doubt = "" if accepted else " ".join(filter(None, [id_doubt, ran.doubt]))
    tests = [
        _exercise(key, ran.result, autograder) for key in ran.assignment.keys if key.name not in assignment.written
    ]
    if doubt:
        tests = _held(tests, doubt, f"reglab gradescope {assignment.name} --course COURSE --accept {code}", visibility)
    if remarks := [*ran.result.notes, *ran.result.errors]:
        tests.append(_test("Problems in running your notebook", remarks, visibility, status="failed"))
    return _results([_receipt(notebook, ran, to_mend), *tests], visibility)


def _doubts_to_tell(notebook: Notebook, ran: Ran, plan: RunPlan, runner: Runner) -> list[str]:
    """What `reglab check` would doubt. Whether the scored run is in doubt can depend on secret inputs and answers."""
    graded = exercises_to_grade(notebook, ran.assignment)
    as_handed_out = replace(plan, practice=[withheld(key) for key in ran.assignment.practice], secret=None)
    return [graded.hold, run_notebook(notebook, graded.exercises, as_handed_out, runner).hold]


def _id_doubt(ran: Ran, metadata: Path) -> str:
    if not attempted_problems(ran.result, ran.assignment):
        return ""
    users = json.loads(metadata.read_bytes()).get("users", []) if metadata.exists() else []
    if is_one_of(ran.typed_id, [str(user.get(field) or "") for user in users for field in ("sid", "email")]):
        return ""
    return "Its student_id must be your id or email on Gradescope, and its problems worked with that id's numbers."


def _receipt(notebook: Notebook, ran: Ran, to_mend: list[str]) -> Json:
    """What the student is shown at once, which says nothing that they could not find out for themselves."""
    assignment, outcomes = ran.assignment, ran.result.outcomes
    lines = [f"Your notebook was read as {assignment.name}.", exercises_to_grade(notebook, assignment).note]
    for key in (key for key in assignment.keys if key.name in assignment.written):
        answered = key.name in outcomes and outcomes[key.name].answer
        state = "will be marked by a person" if answered else "has no written answer"
        lines.append(f"Exercise {key.position} ({key.title}) {state}.")
    if to_mend:
        advice = (
            "Mend it, restart the kernel, run all cells, save, and hand it in again. If you cannot, tell your TA: "
            "a held grade shows as 0 until they let it through."
        )
        lines = ["As it stands, expect this notebook's grade to be held.", *to_mend, advice, *lines]
    return _test("Your notebook", lines, "visible", status="failed" if to_mend else "passed")


def _held(exercises: list[Json], doubt: str, command: str, visibility: str) -> list[Json]:
    """The exercises without their scores, after a notice that says why and how a TA settles it."""
    earned, most = (sum(test[field] for test in exercises) for field in ("score", "max_score"))
    lines = [
        f"This 0 is not a grade. {doubt}",
        f"For the TA: as it ran here, it earns {earned:g} of {most:g}. To give that, run `{command}`, "
        "upload the new zip, and rerun the autograder on this submission.",
    ]
    unscored = [_test(test["name"], [test["output"]], visibility, status=test["status"]) for test in exercises]
    return [_test("HELD: a TA must look at this", lines, visibility, status="failed"), *unscored]


def _the_notebook(folder: Path, assignment: Assignment) -> bytes:
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    names = [name for name in names if not any(part.startswith((".", "__MACOSX")) for part in name.parts)]
    names = [name for name in names if name.suffix == ".ipynb"] or names
    if len(names) > MAX_FILES:
        raise Refusal(f"The submission has more than {MAX_FILES} files to choose from.")
    recogniser, copies, problems = Recogniser({assignment.name: read_notebook(assignment.blank)}), [], []
    for name in names:
        try:
            found = recogniser.recognise(read_notebook(_read(folder / name)))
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


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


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
