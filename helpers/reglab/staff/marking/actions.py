"""The slow things that the page can ask for. Each holds the course folder against other commands while it runs."""

from pathlib import Path

from reglab.errors import Refusal
from reglab.runner.sandbox import Runner
from reglab.staff.course_folder import open_course
from reglab.staff.grade import run_what_changed
from reglab.staff.intake import choose_candidate
from reglab.staff.marking.messages import Chosen
from reglab.staff.results.publish import Summary, publish


def update_results(folder: Path, assignments: list[str] | None = None) -> Summary:
    """Bring the sheets, feedback and report up to date with the marks, for these assignments or for all."""
    with open_course(folder, create=False) as course:
        return publish(course, assignments)


def grade_chosen(folder: Path, chosen: Chosen, confined: bool) -> Summary:
    """Make one of a student's notebooks count, run it, and update the results."""
    # The runner comes first, so that a machine that cannot confine code refuses before anything has changed.
    with Runner(confined=confined, hidden=[folder]) as runner, open_course(folder, create=False) as course:
        if not (assignment := course.book.assignment(chosen.assignment)):
            raise Refusal(f"{chosen.assignment} is not set in this course.")
        choose_candidate(course, chosen.assignment, chosen.student, chosen.digest)
        run_what_changed(course, assignment, runner, 1)
        return publish(course, [chosen.assignment])
