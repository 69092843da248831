"""Say which assignment a download is for, and which of its files are work on something else."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from reglab.errors import Refusal
from reglab.runner.notebook_file import read_notebook
from reglab.runner.recognise import Recognised, Recogniser
from reglab.runner.sandbox.protocol import Library, libraries_named
from reglab.runner.unused_imports import without_unused_imports
from reglab.staff.lms import Submitted


@dataclass(frozen=True)
class File:
    """One file of a download, and what it turned out to be."""

    submitted: Submitted
    digest: str
    found: Recognised | None
    unreadable: str = ""
    """Why nothing was found in it."""
    libraries: frozenset[Library] = frozenset()
    """The large libraries that its code seems to import."""


def examine(submitted: Submitted, recogniser: Recogniser) -> File:
    """Read a file just far enough to know what it is."""
    content = b""
    try:
        content = submitted.read()
        notebook = read_notebook(content)
        code = without_unused_imports([cell.source for cell in notebook.cells if cell.cell_type == "code"])
        libraries = libraries_named("\n".join(code))
        return File(submitted, hashlib.sha256(content).hexdigest(), recogniser.recognise(notebook), "", libraries)
    except Refusal as refusal:
        return File(submitted, hashlib.sha256(content).hexdigest(), None, str(refusal))


def sort_download(
    files: list[File], named: list[str], known: Collection[str]
) -> tuple[dict[str, list[File]], list[File]]:
    """The files of each assignment that is to be graded, and the strays. `named` are those that the TA asked for."""
    folders: dict[str, list[File]] = defaultdict(list)
    for file in files:
        folders[file.submitted.assignment].append(file)
    chosen: dict[str, list[File]] = {name: [] for name in named}
    strays = []
    for folder, held in folders.items():
        if named and folder in known and folder not in named:
            continue
        wanted = [folder] if folder in known else named or [_most_worked_on(held, known)]
        # An unreadable file goes with the others, so it is not this assignment's if none of them is.
        read = {name for file in held if file.found for name in file.found.names}
        assumed = wanted if len(wanted) == 1 and (not read or wanted[0] in read or folder in known) else []
        for file in held:
            its = file.found.names if file.found else _named_by_path(file, known) or assumed
            for name in (name for name in its if name in wanted):
                chosen.setdefault(name, []).append(file)
            if not set(its) & set(wanted):
                strays.append(file)
    return chosen, strays


def _named_by_path(file: File, known: Collection[str]) -> list[str]:
    name = file.submitted.origin.rpartition("/")[2].lower()
    return [assignment for assignment in known if name.endswith(f"{assignment.lower()}.ipynb")][:1]


def _most_worked_on(files: list[File], known: Collection[str]) -> str:
    by_student: dict[str, list[File]] = defaultdict(list)
    for file in files:
        by_student[file.submitted.sender.id].append(file)
    ballots = [{name for file in own if file.found for name in file.found.worked} for own in by_student.values()]
    if not any(ballots):
        ballots = [{name for file in own if file.found for name in file.found.names} for own in by_student.values()]
    if not any(ballots):
        ballots = [{name for file in own for name in _named_by_path(file, known)} for own in by_student.values()]
    votes, voters = Counter(name for ballot in ballots for name in ballot), sum(map(bool, ballots))
    leaders = [name for name, count in votes.items() if 2 * count > voters]
    if len(leaders) != 1:
        counts = ", ".join(f"{name} ({count} of {voters} students)" for name, count in votes.most_common(6))
        holds = f"It holds {counts}." if counts else f"No file in it could be read. {files[0].unreadable}"
        raise Refusal(f"It is not evident which assignment this is. {holds} Name it with --assignment NAME.")
    if leaders[0] not in known:
        raise Refusal(
            f"These notebooks are of {leaders[0]}, which is not set in this course folder. "
            "Give the --course folder in which it was set."
        )
    return leaders[0]
