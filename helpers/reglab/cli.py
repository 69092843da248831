"""The `reglab` command: argument parsing only. Each command imports what it needs, so that all start fast."""

import re
import sys
import traceback
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from reglab.errors import Refusal
from reglab.files import course_root

NEEDS_ATTENTION, COULD_NOT_RUN = 1, 2
CourseFolder = Annotated[Path, Option("--course", help="The course folder.", file_okay=False)]
Timeout = Annotated[float, Option(min=0.1, help="CPU seconds for each cell or answer; four times that in all.")]

commands = typer.Typer(
    help="Regression Lab: work the lessons, or grade a class.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@commands.callback()
def require_full_course(context: typer.Context) -> None:
    if context.invoked_subcommand not in ("start", "check") and not (course_root() / "solutions").is_dir():
        raise Refusal(
            f"`reglab {context.invoked_subcommand}` needs the full course, and this is a class handout, which has "
            "only `reglab start` and `reglab check`. Install the full course in another environment."
        )


@commands.command()
def start(
    folder: Annotated[Path, Argument(help="Your work folder.")] = Path("regression-lab"),
    solutions: Annotated[bool, Option("--solutions", help="Add the worked notebooks, in worked/.")] = False,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
) -> None:
    """Copy the lessons to a work folder, never over your work, and open JupyterLab."""
    from reglab.start import start_course

    start_course(folder, solutions, browser)


@commands.command()
def build(
    lessons: Annotated[list[str] | None, Argument(help="Lessons to build, such as 02. All by default.")] = None,
    check: Annotated[bool, Option("--check", help="Write nothing; fail if anything is stale.")] = False,
) -> None:
    """Make notebooks/ and the practice keys from solutions/ and autograde_tests/."""
    from reglab.authoring.build import build as build_course

    root = Path.cwd() if Path("solutions").is_dir() else course_root()
    if not (root / "helpers").is_dir():
        raise Refusal("`reglab build` rewrites the project's own files: run it at the top of a checkout.")
    stale = build_course(root, lessons, check)
    for path in stale:
        print("stale:" if check else "updated:", path)
    if check and stale:
        raise typer.Exit(NEEDS_ATTENTION)


@commands.command()
def course(
    folder: Annotated[Path, Argument(help="The course folder.")],
    lessons: Annotated[list[str] | None, Argument(help="Lessons to set, such as 02. All by default.")] = None,
) -> None:
    """Make or update a standard nbgrader course folder, with one assignment for each lesson."""
    from reglab.staff.course import Course, make_course

    names = make_course(Course(folder), lessons)
    print(f"Lessons up to date in {folder}: {len(names)}. Hand out release/, and keep the rest to yourself.")


@commands.command()
def grade(
    path: Annotated[Path, Argument(help="A zip, a folder or one notebook.", exists=True)],
    folder: CourseFolder,
    roster: Annotated[Path | None, Option(help="Your exported grade sheet.", exists=True, dir_okay=False)] = None,
    column: Annotated[list[str] | None, Option(help="The sheet's column: HEADER, or LESSON=HEADER.")] = None,
    due: Annotated[str | None, Option(help="Record lateness against this, as in '2027-02-01 17:00'.")] = None,
    timeout: Timeout = 30,
    memory: Annotated[int, Option(min=64, help="Megabytes for each submission.")] = 1024,
    jobs: Annotated[int | None, Option(min=1, help="Submissions at a time. One for each core by default.")] = None,
    reveal: Annotated[bool | None, Option("--reveal/--conceal", help="Explain single answers in feedback.")] = None,
    sandbox: Annotated[bool, Option(help="Confine students' code. Turn off only for code that you trust.")] = True,
) -> None:
    """Grade submissions. Exits with 0 if all are graded, 1 if some need attention, 2 if it could not run."""
    from reglab.runner.sandbox import Limits, Runner

    # The runner warms up while the rest is imported.
    limits = Limits(timeout, 4 * timeout, memory)
    with Runner(limits, sandbox, hidden=[folder, path, *filter(None, [roster])]) as runner:
        from reglab.staff.course import Course
        from reglab.staff.grade import Options
        from reglab.staff.grade import grade as grade_all
        from reglab.staff.lms import parse_due
        from reglab.staff.terminal import print_summary

        named = (re.fullmatch(r"(?:(\d\d\w*)=)?(.*)", text, re.DOTALL) for text in column or [])
        columns = {found[1] or "": found[2] for found in named if found}
        options = Options(roster, columns, parse_due(due) if due else None, jobs, reveal)
        summary = grade_all(path, Course(folder), runner, options)
    print_summary(summary, folder)
    raise typer.Exit(NEEDS_ATTENTION if summary.triage else 0)


@commands.command()
def mark(
    folder: CourseFolder,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
    publish: Annotated[bool, Option("--publish", help="Only update results/, as after marking in Formgrader.")] = False,
) -> None:
    """Mark written answers in JupyterLab, then update the sheets and feedback. No student's code is run."""
    from reglab.staff.marking.launch import mark as mark_answers
    from reglab.staff.terminal import print_summary

    print_summary(mark_answers(folder, browser, publish), folder)


@commands.command()
def check(
    notebook: Annotated[Path, Argument(help="Your saved notebook.", exists=True, dir_okay=False)],
    timeout: Timeout = 30,
) -> None:
    """Run your saved notebook as the grader will, on the practice inputs, and say what it finds."""
    from reglab.runner.sandbox import Limits, Runner

    with Runner(Limits(timeout, 4 * timeout), confined=False) as runner:
        from reglab.runner.check_command import check_notebook, print_check

        ready = print_check(*check_notebook(notebook, runner))
    raise typer.Exit(0 if ready else NEEDS_ATTENTION)


@commands.command()
def sample(
    folder: Annotated[Path, Argument(help="Where to write the sample class.")],
    lesson: Annotated[str, Option(help="The lesson that it has worked.")] = "02",
    students: Annotated[int, Option(min=3, max=10_000)] = 30,
) -> None:
    """Write a model-written class, as a Canvas download and grade sheet, to try the grader on."""
    from reglab.staff.sample import write_sample_class

    download, sheet = write_sample_class(folder, course_root(), lesson, students)
    print(f"Next: reglab grade {download} --course {folder / 'course'} --roster {sheet}")


@commands.command()
def handout(
    folder: Annotated[Path, Argument(help="The class's repository: a new folder, or a handout to update.")],
    lessons: Annotated[list[str] | None, Argument(help="Lessons to add, such as 02. All, in a new handout.")] = None,
    practice: Annotated[bool, Option("--practice", help="Keep the keys of single answers.")] = False,
    url: Annotated[str, Option(help="The address that you will publish it at, for launch links.")] = "",
    hub: Annotated[str, Option(help="Your JupyterHub's address, for its launch link.")] = "",
) -> None:
    """Write a repository for Binder or a JupyterHub, with the chosen lessons and no solutions."""
    from reglab.authoring.handout import write_handout

    handed = write_handout(folder, course_root(), lessons, practice, url, hub)
    numbers = ", ".join(name[:2] for name in handed.lessons)
    print(f"Lessons in {folder}: {numbers}. Keys withheld: {len(handed.withheld)}. Commit the folder and publish it.")
    for name in handed.kept:
        print(f"Your own {name} was kept. Delete it and run this again to get the current one.")
    if handed.links:
        print(f"Binder: {handed.links.binder}\nJupyterHub: {handed.links.hub}")


@commands.command()
def gradescope(
    lesson: Annotated[str, Argument(help="The lesson, such as 02.")],
    folder: CourseFolder,
    out: Annotated[Path | None, Option(help="The zip. In the course's secret/ by default.", dir_okay=False)] = None,
    visibility: Annotated[str, Option(help="after_published, after_due_date or visible.")] = "after_published",
) -> None:
    """Write a lesson's Gradescope autograder, on the course's secret keys."""
    from reglab.staff.course import Course
    from reglab.staff.gradescope import write_autograder

    path, assignment = write_autograder(Course(folder), lesson, out, visibility)
    print(f"Upload {path} to Gradescope, and keep it from students.")
    print(f"Autograder points: {assignment.worth(written=False):g}. To mark there: {assignment.worth(written=True):g}.")


def app() -> None:
    # jsonschema would spend two seconds compiling this optional grammar, which no notebook schema uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        commands()
    except (Refusal, OSError) as error:
        print(f"reglab: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_RUN)
    except Exception:
        # Python's own status for a crash is 1, which here would say that the work was done.
        traceback.print_exc()
        sys.exit(COULD_NOT_RUN)
