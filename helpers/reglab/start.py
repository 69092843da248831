"""`reglab start`: a student's own copy of the lessons, open in JupyterLab."""

import os
from collections.abc import Iterator
from pathlib import Path

from reglab.errors import Refusal
from reglab.files import HANDOUT_MANIFEST, course_root, write_atomic, write_if_changed

FIRST_PAGE = "00_start_here.ipynb"
WORK_FOLDER = Path("regression-lab")


def start_course(folder: Path, solutions: bool, browser: bool) -> None:
    """Bring the work folder up to date, and serve it."""
    around = enclosing_work_folder(folder)
    place, folder = (around.parent, around) if around else (Path.cwd(), folder.expanduser().absolute())
    # In a handout, this week's notebooks are newer than the installed copy's.
    added = copy_lessons(place if (place / HANDOUT_MANIFEST).exists() else course_root(), folder, solutions)
    print(f"Your work is in {folder} (new notebooks: {len(added)}). Press Ctrl+C twice here to stop.", flush=True)
    serve(folder, f"/lab/tree/{FIRST_PAGE}", browser)


def enclosing_work_folder(asked: Path) -> Path | None:
    """The work folder that the command was run inside, if `asked` would only make a blank copy within it."""
    if asked.exists():
        return None
    for folder in Path.cwd(), *Path.cwd().parents:
        # The course's own notebooks/ looks like a work folder, and is none.
        is_unnamed = asked == WORK_FOLDER and folder.name != "notebooks" and (folder / FIRST_PAGE).exists()
        if (is_unnamed or asked == Path(folder.name)) and (folder / "keys").is_dir():
            return folder
    return None


def copy_lessons(root: Path, folder: Path, solutions: bool) -> list[Path]:
    """Add the notebooks that `folder` lacks, and give their paths. Only keys and data are ever replaced."""
    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder} is a file. Name a folder for your work, as in `reglab start my-work`.")
    if solutions and not any((root / "solutions").glob("*.py")):
        raise Refusal("This copy of the course has no worked solutions. Run `reglab start` without --solutions.")
    lessons = {folder / path.name: path.read_bytes() for path in sorted((root / "notebooks").glob("*.ipynb"))}
    if solutions:
        lessons |= {folder / "worked" / name: content for name, content in _worked_editions(root)}
    for path in filter(
        Path.is_file,
        [*root.glob("notebooks/keys/*/*"), *root.glob("notebooks/data/**/*"), *root.glob("notebooks/*.html")],
    ):
        write_if_changed(folder / path.relative_to(root / "notebooks"), path.read_bytes())
    missing = [path for path in lessons if not os.path.lexists(path)]
    for path in missing:
        write_atomic(path, lessons[path])
    return missing


def _worked_editions(root: Path) -> Iterator[tuple[str, bytes]]:
    # Loaded only when asked for, so that a plain start is quick.
    from reglab.authoring.lesson_files import lesson_names, read_lesson
    from reglab.authoring.lesson_map import contents_for
    from reglab.authoring.notebooks import notebook, notebook_bytes

    course = lesson_names(root)
    for name in course:
        lesson = read_lesson(root, name)
        yield f"{name}.ipynb", notebook_bytes(notebook(lesson, "worked", course, contents_for(root, lesson, course)))


def serve(folder: Path, address: str, browser: bool, *options: str) -> None:
    """Run JupyterLab on `folder`, opening at `address`, until it is stopped."""
    # Otherwise a "python3" kernel in the user's home, which lacks reglab, could be chosen over this one.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.chdir(folder)
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url={address}",
            "--allow-root",  # Containers often have no other user.
            *options,
            *([] if browser else ["--no-browser"]),
        ]
    )
