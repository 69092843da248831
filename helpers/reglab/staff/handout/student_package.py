"""The student's half of the package as an installable project, from a checkout or from an installed wheel."""

from collections.abc import Sequence

from reglab.files import PACKAGE, course_root

# An allow-list, so that nothing new reaches students until it is named here.
STUDENT_HALF = [
    "__init__.py", "__main__.py", "cli.py", "errors.py", "files.py", "start.py",
    "checking", "data", "explore", "keep_work", "problems", "runner",
]  # fmt: skip


def student_package(readme: str, also: Sequence[str] = ()) -> dict[str, bytes]:
    """The content of each file, by its path. `pip install -r binder/requirements.txt` installs it."""
    root = course_root()
    project = [root / "pyproject.toml", root / "LICENSE", *sorted((root / "binder").glob("[!.]*"))]
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in project}
    for top in (PACKAGE / name for name in [*STUDENT_HALF, *also]):
        for path in [top, *sorted(top.rglob("*"))]:
            inside = path.relative_to(PACKAGE)
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in inside.parts):
                files[f"helpers/reglab/{inside.as_posix()}"] = path.read_bytes()
    return {**files, "README.md": readme.encode()}
