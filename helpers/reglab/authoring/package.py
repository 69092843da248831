"""An installable copy of the project with no lessons and no keys, from a checkout or from an installed wheel."""

import re
from pathlib import Path

from reglab.files import course_root

PACKAGE = Path(__file__).parent.parent
# The sample class is left out because it may quote answers.
LEFT_OUT = re.compile(r"course/|checking/keys/|grading/sample|(.*/)?(\.|__pycache__/)")


def installable_copy(readme: str) -> dict[str, bytes]:
    """The content of each file, by its path. `pip install -r binder/requirements.txt` installs it."""
    root = course_root()
    project = [root / "pyproject.toml", root / "LICENSE", *sorted((root / "binder").glob("[!.]*"))]
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in project}
    for path in sorted(PACKAGE.rglob("*")):
        name = path.relative_to(PACKAGE).as_posix()
        if not LEFT_OUT.match(name) and path.is_file():
            files[f"helpers/reglab/{name}"] = path.read_bytes()
    return {**files, "README.md": readme.encode()}


def is_script(content: bytes) -> bool:
    """Whether a file should be executable. Its own mode may not have survived installation."""
    return content.startswith(b"#!")
