"""`reglab print`: an assignment's numbered versions on paper, and their keys."""

from pathlib import Path

from reglab.authoring.paper import left_out, paper_pages
from reglab.files import write_if_changed
from reglab.staff.assignments.assignment import Assignment
from reglab.staff.assignments.student_files import withheld_notebook


def write_paper(folder: Path, assignment: Assignment, versions: int) -> Path:
    """Write the pages under paper/NAME/ in the course folder, and give that place."""
    place = folder / "paper" / assignment.name
    notebook = withheld_notebook(assignment.blank, [key.name for key in assignment.keys])
    pages: dict[str, bytes] = {}
    for version in range(1, versions + 1):
        # From the end of each pool, since the first draw is the one that a notebook with no id has.
        own = assignment.with_draws({name: -version % len(pool) for name, pool in assignment.draws.items()})
        quiz, key = paper_pages(notebook, own.keys, own.prompts, assignment.files, version)
        pages |= {f"version-{version}.html": quiz, f"key-{version}.html": key}
    for name, content in pages.items():
        write_if_changed(place / name, content)
    for stale in [*place.glob("version-[0-9]*.html"), *place.glob("key-[0-9]*.html")]:
        if stale.name not in pages:
            stale.unlink()
    return place


def not_on_paper(assignment: Assignment) -> list[str]:
    """A sentence on each thing that the assignment's notebook has and its pages lack."""
    notebook = withheld_notebook(assignment.blank, [key.name for key in assignment.keys])
    first = assignment.with_draws(dict.fromkeys(assignment.draws, -1))
    return left_out(notebook, first.keys, first.prompts, assignment.files)
