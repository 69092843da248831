"""The `reglab` command: argument parsing only. Each command imports what it needs, so that all start fast."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from reglab.errors import Refusal
from reglab.files import course_root

NEEDS_ATTENTION, COULD_NOT_RUN = 1, 2

commands = typer.Typer(
    help="Regression Lab: work the lessons, or grade a class.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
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


def app() -> None:
    try:
        commands()
    except (Refusal, OSError) as error:
        print(f"reglab: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_RUN)
