"""The verb that shows a student their own numbers, and the hidden test that nbgrader runs on them."""

from pathlib import Path
from typing import Any

from reglab.checking import notebook
from reglab.checking.attempt import attempt
from reglab.checking.card import show_card
from reglab.checking.judge import judge
from reglab.checking.key_files import SECRET_KEYS
from reglab.checking.own_numbers import find_draw, plain_id
from reglab.checking.verdict import points


def my_problem(name: str, student_id: object) -> None:
    """Show the problem called `name`, with the numbers that belong to this id."""
    found = find_draw(notebook.key_folders_here(), notebook.notebook_name(), name, student_id)
    if not found:
        return show_card(
            "waiting", "Your numbers were not found. Keep this notebook beside the `keys` folder that came with it."
        )
    prompt, notebook.drawn_keys[name] = found
    if not plain_id(student_id):
        return show_card("waiting", "Type your id in the cell `student_id = ...` above, run it, then run this one.")
    show_card("practice", "", heading=f"For the id {plain_id(student_id)}", body=prompt)


def hidden_test(name: str, answer: Any, assignment: str, student_id: object) -> float:
    """The points that an answer earns on the student's own draw."""
    found = find_draw((folder / SECRET_KEYS for folder in Path.cwd().parents), assignment, name, student_id)
    if not found:
        raise FileNotFoundError("Hidden tests run only inside a course folder made by `reglab course`.")
    return float(points(judge(found[1], attempt(answer, found[1].task)), found[1]))
