"""From a handed-in notebook to its result and any doubt about it, for `reglab grade` and Gradescope alike."""

import dataclasses

from msgspec.structs import replace

from reglab.checking.own_numbers import typed_id
from reglab.runner.notebook_file import Notebook
from reglab.runner.run_notebook import NotebookResult, RunPlan, run_notebook
from reglab.runner.sandbox import Limits, Runner
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.assignments.builds import Graded, exercises_to_grade


@dataclasses.dataclass(frozen=True)
class Ran:
    """What came of running one submission."""

    result: NotebookResult
    doubt: str
    """Why the result should not be trusted until a TA has looked; empty if it can be."""
    typed_id: str
    assignment: Assignment
    """The assignment with this student's own numbers."""


def run_submission(notebook: Notebook, assignment: Assignment, plan: RunPlan, runner: Runner) -> Ran:
    """Run a notebook on the exercises of its build and the numbers of its id, by the assignment's `plan`."""
    graded = exercises_to_grade(notebook, assignment)
    typed = typed_id(cell.source for cell in notebook.cells if cell.cell_type == "code") if assignment.draws else ""
    own = assignment.for_student(typed)
    if assignment.draws:
        plan = dataclasses.replace(plan, practice=own.practice, secret=own.secret)
    result = run_notebook(notebook, graded.exercises, plan, runner)
    result = replace(result, notes=[*filter(None, [graded.note]), *result.notes])
    hold = graded.hold or _better_before(notebook, graded, result, own, typed, plan.limits, runner)
    return Ran(result, " ".join(filter(None, [hold, result.hold])), typed, own)


def _better_before(
    notebook: Notebook,
    graded: Graded,
    result: NotebookResult,
    now: Assignment,
    typed: str,
    limits: Limits | None,
    runner: Runner,
) -> str:
    """A notebook does not say which data it was given, so an answer that lost points is tried on the earlier ones."""
    verdicts = {name: outcome.verdict for name, outcome in result.outcomes.items()}
    lost = {key.name for key in now.secret if key.points and key.name in verdicts}
    lost = {name for name in lost if verdicts[name].status not in ("correct", "blank", "to_mark")}
    for earlier in (each.for_student(typed) for each in reversed(now.earlier)):
        if changed := [
            name for name in lost & earlier.differs_in(now) if earlier.builds[-1].get(name) == graded.build.get(name)
        ]:
            then = run_notebook(notebook, graded.exercises, earlier.run_plan(limits), runner).outcomes
            if better := [f"`{name}`" for name in sorted(changed) if then[name].verdict.share > verdicts[name].share]:
                return f"The data or the right answer of {', '.join(better)} has changed, and this scored more before."
    return ""


def attempted_problems(result: NotebookResult, assignment: Assignment) -> bool:
    """Whether any problem with own numbers was answered, so that the id in the notebook matters."""
    return any(o.verdict.status != "blank" for name, o in result.outcomes.items() if name in assignment.draws)
