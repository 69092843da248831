"""Make sure that the course's own cells run in the grader, before any failure is laid at a student's door."""

import re

from reglab.checking import evidence
from reglab.checking.key import Key
from reglab.errors import Refusal
from reglab.runner.blank_notebook import BlankNotebook
from reglab.runner.sandbox import Session


def require_course_cells_run(blank: BlankNotebook, keys: list[Key], session: Session) -> None:
    """Run the blank notebook, and refuse if a cell fails that does not wait for an answer."""
    names = {key.name for key in keys}
    for number, cell in enumerate(blank.notebook.cells, 1):
        if cell.cell_type != "code" or cell.source in blank.shows_only:
            continue
        result = session.run(cell.source)
        failure = result.excused[0] if result.excused else result.failure
        waits = failure and (failure.kind == "NameError" or names & set(re.findall(r"\w+", cell.source)))
        if result.stopped or (failure and (result.excused or not waits)):
            cause = evidence.failure(failure) if failure else result.stopped and result.stopped.message
            raise Refusal(
                f"Grading stopped, because cell {number} of the blank notebook fails in the grader, through no fault "
                f"of any student.\n{cause}\nCheck the limits, and that the libraries and data files are installed. "
                "Confined code cannot read some shared drives, such as /mnt/c under WSL: keep reglab on a Linux disk."
            )
