"""The `reglab` command: argument parsing only. Each command imports what it needs, so that all start fast."""

import gc
import sys
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from reglab.errors import Refusal
from reglab.files import course_root
from reglab.start import WORK_FOLDER, start_course

if TYPE_CHECKING:
    from reglab.runner.sandbox import Runner

NEEDS_ATTENTION, COULD_NOT_RUN, INTERRUPTED = 1, 2, 130
CourseFolder = Annotated[Path, Option("--course", help="The course folder.", file_okay=False)]
TIMEOUT = "CPU seconds for each cell or answer; four times that in all."

commands = typer.Typer(
    help="Regression Lab: work the lessons, or grade a class.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@commands.callback()
def require_full_course(context: typer.Context) -> None:
    """Refuse the staff's commands in a class handout."""
    if context.invoked_subcommand not in ("start", "check") and not (course_root() / "solutions").is_dir():
        raise Refusal(
            f"`reglab {context.invoked_subcommand}` needs the full course, and this is a class handout, which has "
            "only `reglab start` and `reglab check`. Install the full course in another environment."
        )


@commands.command()
def start(
    folder: Annotated[Path, Argument(help="Your work folder.")] = WORK_FOLDER,
    solutions: Annotated[bool, Option("--solutions", help="Add the worked notebooks, in worked/.")] = False,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
) -> None:
    """Copy the lessons to a work folder, never over your work, and open JupyterLab."""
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
    folder: Annotated[Path, Argument(help="The course folder.", file_okay=False)],
    names: Annotated[
        list[str] | None, Argument(help="Lessons such as 02, or files in assignments/ such as hw3.")
    ] = None,
) -> None:
    """Set or update assignments, in a standard nbgrader course folder. With no names, every lesson and file."""
    with _trying_out() as runner:
        from reglab.staff.assignments import commands as assignments

        assignments.set_and_report(folder, names or [], runner)


@commands.command()
def copy(
    name: Annotated[str, Argument(help="A lesson such as 03, or an example: homework, section or quiz.")],
    folder: CourseFolder,
) -> None:
    """Copy a lesson or an example assignment into your course folder, where you can change it."""
    from reglab.staff.assignments.material import Material
    from reglab.staff.course_folder import keep_out_of_git, refuse_mistyped

    refuse_mistyped(folder)
    paths = " and ".join(str(folder / path) for path in Material(folder).copy(name))
    keep_out_of_git(folder)
    print(f"Edit {paths} as you like. Then run: reglab course {folder} {name}")


@commands.command()
def reveal(
    name: Annotated[str, Argument(help="The assignment.")],
    folder: CourseFolder,
    conceal: Annotated[bool, Option("--conceal", help="Withhold its answers again.")] = False,
) -> None:
    """Release one assignment's answers and solutions, in its feedback and in later handouts."""
    from reglab.staff.assignments import commands as assignments

    assignments.reveal_and_report(folder, name, not conceal)


@commands.command()
def grade(
    path: Annotated[Path, Argument(help="A zip, a folder or one notebook.", exists=True)],
    folder: CourseFolder,
    assignment: Annotated[list[str] | None, Option(help="What to grade. By default, what most students did.")] = None,
    roster: Annotated[Path | None, Option(help="Your exported grade sheet.", exists=True, dir_okay=False)] = None,
    column: Annotated[list[str] | None, Option(help="The sheet's column: HEADER, or NAME=HEADER.")] = None,
    in_points: Annotated[
        bool, Option("--in-points", help="Say that a column of an unknown kind takes points.")
    ] = False,
    groups: Annotated[Path | None, Option(help="A CSV file of ids and groups.", exists=True, dir_okay=False)] = None,
    no_groups: Annotated[bool, Option("--no-groups", help="Forget the groups that were given before.")] = False,
    remove: Annotated[list[str] | None, Option(help="Remove this student's submission and its marks.")] = None,
    due: Annotated[str | None, Option(help="Record lateness against this, as in '2027-02-01 17:00'.")] = None,
    timeout: Annotated[float | None, Option(min=0.1, help=f"{TIMEOUT} 30 at first.")] = None,
    memory: Annotated[int | None, Option(min=64, help="Megabytes for each submission. 1024 at first.")] = None,
    reveal: Annotated[bool | None, Option("--reveal/--conceal", help="Release this assignment's answers.")] = None,
    accept: Annotated[list[str] | None, Option(help="Let this student's held grade through, or all.")] = None,
    jobs: Annotated[int | None, Option(min=1, help="Submissions at a time. By default, the cores plus 2.")] = None,
    sandbox: Annotated[bool, Option(help="Confine students' code. Turn off only for code that you trust.")] = True,
) -> None:
    """Grade one assignment, which remembers its options. Exits with 1 if something needs a human, and 2 on failure."""
    from reglab.runner.sandbox import Runner

    # The runner warms up while the rest is imported.
    with Runner(confined=sandbox, hidden=[folder, path, *filter(None, [roster])]) as runner:
        from reglab.staff.grade import Options
        from reglab.staff.grade import grade as grade_download
        from reglab.staff.results.summary import print_summary
        from reglab.staff.times import parse_due

        given = {"due": due and parse_due(due), "timeout": timeout, "memory": memory, "answers_released": reveal}
        settings = {name: value for name, value in given.items() if value not in (None, "")}
        settings |= {"in_points": True} if in_points else {}
        options = Options(
            assignment or [], roster, column or [], settings, accept or [], jobs, groups, no_groups, remove or []
        )
        summary = grade_download(path, folder, runner, options)
    print_summary(summary, folder)
    raise typer.Exit(NEEDS_ATTENTION if summary.triage else 0)


@commands.command()
def mark(
    folder: CourseFolder,
    browser: Annotated[bool, Option(help="Open a browser.")] = True,
    publish: Annotated[bool, Option("--publish", help="Only update results/, as after marking in Formgrader.")] = False,
    ip: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int | None, Option(min=1, max=65535, help="The port. The first free one from 8888 by default.")
    ] = None,
    sandbox: Annotated[bool, Option(help="Confine the notebook that is run when you choose between two.")] = True,
) -> None:
    """Mark written answers, override scores and settle held work in the browser; then update sheets and feedback."""
    from reglab.staff.marking.launch import mark as mark_answers
    from reglab.staff.results.summary import print_summary

    print_summary(mark_answers(folder, browser, publish, ip=ip, port=port, confined=sandbox), folder)


@commands.command()
def check(
    notebook: Annotated[Path, Argument(help="Your saved notebook.", exists=True, dir_okay=False)],
    timeout: Annotated[float, Option(min=0.1, help=TIMEOUT)] = 30,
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
    names: Annotated[list[str] | None, Argument(help="Assignments or lessons to add. All, in a new handout.")] = None,
    course: Annotated[Path | None, Option(help="The course folder, for its assignments.", file_okay=False)] = None,
    practice: Annotated[bool, Option("--practice", help="Without --course: release every answer.")] = False,
    url: Annotated[str, Option(help="The address that you will publish it at, for launch links.")] = "",
    hub: Annotated[str, Option(help="Your JupyterHub's address, for its launch link.")] = "",
) -> None:
    """Write a repository for Binder or a JupyterHub, with no answer that has not been released."""
    with _trying_out() as runner:
        from reglab.staff.assignments import commands as assignments
        from reglab.staff.handout.write import Request

        assignments.hand_out_and_report(folder, Request(names or [], practice, url, hub), course, runner)


@commands.command()
def site(
    folder: Annotated[Path, Argument(help="Where to write it: a new folder, or a site to update.", file_okay=False)],
    handout: Annotated[Path | None, Option(help="Show this handout, and no withheld answer.", file_okay=False)] = None,
    url: Annotated[str, Option(help="The repository's address, for Binder links.")] = "",
) -> None:
    """Write the course as a static website, whose figures move without Python."""
    from reglab.staff.handout.website import write_website

    print(f"Open {write_website(folder, handout, url)} in a browser.")


@commands.command()
def gradescope(
    name: Annotated[str, Argument(help="The assignment, or a lesson such as 02.")],
    folder: CourseFolder,
    out: Annotated[Path | None, Option(help="The zip. In the course's secret/ by default.", dir_okay=False)] = None,
    visibility: Annotated[str | None, Option(help="after_published (at first), after_due_date or visible.")] = None,
    accept: Annotated[list[str] | None, Option(help="Let through the held submission that shows this code.")] = None,
) -> None:
    """Write an assignment's Gradescope autograder, on the course's secret keys."""
    with _trying_out() as runner:
        from reglab.staff.assignments.commands import opened
        from reglab.staff.gradescope.autograder_zip import write_autograder

        with opened(folder, name, runner) as (course, assignment):
            path, autograder = write_autograder(course, assignment, out, visibility, accept or [])
    print(f"Upload {path} to Gradescope, and keep it from students.")
    print(f"Autograder points: {autograder.worth(written=False):g}. To mark there: {autograder.worth(written=True):g}.")
    print("Before you publish, open each submission that scores 0: a held one says HELD, and how to let it through.")


@commands.command("print")
def print_pages(
    name: Annotated[str, Argument(help="The assignment.")],
    folder: CourseFolder,
    versions: Annotated[int, Option(min=1, max=500, help="How many, each with its own numbers.")] = 1,
) -> None:
    """Write an assignment as pages to print, with a separate key for each version."""
    with _trying_out() as runner:
        from reglab.staff.assignments.commands import opened
        from reglab.staff.assignments.printing import not_on_paper, write_paper

        with opened(folder, name, runner) as (_, assignment):
            place = write_paper(folder, assignment, versions)
    print(
        f"Open {place / 'version-1.html'} in a browser and print it. Keep key-1.html to yourself. Versions: {versions}."
    )
    for sentence in not_on_paper(assignment):
        print(sentence)
    if versions > 1 and not assignment.draws:
        print(
            "They all have the same questions. To give each its own numbers, add `problems` to the assignment's file."
        )


def _trying_out() -> "Runner":
    """A runner for the instructor's own notebooks. Where it can, it confines them as it will the students'."""
    from reglab.runner.sandbox import Runner

    try:
        runner = Runner()
    except Refusal:
        runner = Runner(confined=False)
    runner.load(["scipy", "scipy.stats"])
    return runner


def app() -> None:
    """Run the command line, and report a refusal without a traceback."""
    # jsonschema would spend two seconds compiling this optional grammar, which no notebook schema uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Python looks for cycles far more often than a command needs, at a tenth of its time.
    gc.set_threshold(50_000)
    try:
        commands()
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            print("reglab: Interrupted. Run the same command again to finish.", file=sys.stderr)
        raise
    except (Refusal, OSError) as error:
        print(f"reglab: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_RUN)
    except Exception:
        # Python's own status for a crash is 1, which here would say that the work was done.
        traceback.print_exc()
        sys.exit(COULD_NOT_RUN)
    finally:
        # Or else it would search all that is loaded for cycles, several times, as it exits.
        gc.freeze()
