"""Plan what to run of a notebook that a student has edited freely, and find its written answers."""

import functools
import re
from dataclasses import dataclass, field

from reglab.checking.key import Key
from reglab.checking.kinds import kind_of
from reglab.checking.saved_notebook import LOST_PICTURE
from reglab.runner.blank_notebook import BlankNotebook
from reglab.runner.cells import check_call
from reglab.runner.notebook_file import MAX_CODE_CHARACTERS, Cell, Notebook
from reglab.runner.written_answers import find_writing


@dataclass(frozen=True)
class Step:
    """A cell to run."""

    number: int
    """Its place in the notebook, from 1. A set-up cell that was put back has 0."""
    source: str
    own: bool
    """Whether the student wrote or changed it."""
    tag: str = ""


@dataclass
class Plan:
    """What to run of one notebook, and what was found in it without running."""

    steps: list[Step] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    """The text of each written answer. An answer in code has none here, since only running it can tell."""
    notes: list[str] = field(default_factory=list)
    other_text: list[str] = field(default_factory=list)


def find_answers(notebook: Notebook, blank: BlankNotebook, keys: list[Key]) -> Plan:
    """The cells that Run All would run, with what was plainly damaged put right, and the written answers."""
    cells = notebook.cells
    written = [key.name for key in keys if kind_of(key).by_hand]
    coded = [key.name for key in keys if key.name not in written]
    writing = find_writing(cells, blank, written)
    plan = Plan(answers=dict.fromkeys(coded, "") | writing.answers, other_text=writing.other_text)
    steps = [
        Step(number, cell.source, not blank.is_unchanged(cell), cell.tag)
        for number, cell in enumerate(cells, 1)
        if cell.cell_type == "code" and cell.source.strip() and cell.source not in blank.shows_only
        if cell.tag not in written
    ]
    deleted = [name for name in written if name not in writing.present and not writing.answers[name]]
    for name in coded:
        if not any(step.own and assigns(name, step.source) for step in steps):
            steps += _no_longer_code(name, cells, blank)
        mentions = (name in step.source if step.own else assigns(name, step.source) for step in steps)
        if not any(cell.tag == name for cell in cells) and not any(mentions):
            deleted.append(name)
    for name in deleted:
        plan.notes.append(f"The answer cell for `{name}` was deleted, and no answer was found elsewhere.")
    for name in writing.with_lost_pictures():
        plan.notes.append(f"The answer to `{name}` {LOST_PICTURE}")
    if blank.set_up and not any(step.source == blank.set_up for step in steps):
        if not any("reglab" in step.source for step in steps):
            plan.notes.append("The set-up cell is missing, so Run All would fail. It was put back for grading.")
        steps.append(Step(0, blank.set_up, own=False))
    plan.steps = sorted(steps, key=lambda step: step.number)
    return plan


def assigns(name: str, source: str) -> bool:
    """Whether a cell looks as if it defines the name. This is for cells that could not run, and so cannot tell."""
    return name in source and _assignment(name).search(source) is not None


@functools.cache
def _assignment(name: str) -> re.Pattern[str]:
    # It starts with the name and never backtracks, so it takes time in proportion to the text.
    return re.compile(rf"{name}(?<![\w.]{name})\b(?:(?<=def {name})|[\w ,]{{0,80}}+(?::[^=\n]{{1,80}}+)?=(?!=))")


def _no_longer_code(name: str, cells: list[Cell], blank: BlankNotebook) -> list[Step]:
    """The answer cell, if a slip of a key made it Markdown or raw. With no metadata, it stands above its check."""
    call = check_call(name)
    return [
        Step(number, cell.source, not blank.is_unchanged(cell), name)
        for number, (cell, below) in enumerate(zip(cells, [*cells[1:], None], strict=True), 1)
        if cell.cell_type != "code" and len(cell.source) <= MAX_CODE_CHARACTERS
        if cell.tag == name
        or (below and below.source.startswith(call) and assigns(name, cell.source) and not blank.is_unchanged(cell))
    ]
