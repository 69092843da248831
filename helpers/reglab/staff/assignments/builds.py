"""Which exercises a notebook is graded out of, when it may come from an earlier build."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from reglab.runner.notebook_file import Notebook
from reglab.runner.recognise import names_in
from reglab.staff.assignments.assignment import Assignment, Build


@dataclass(frozen=True)
class Graded:
    """The exercises that one notebook is graded out of, and what to say of that."""

    exercises: list[str]
    note: str = ""
    hold: str = ""
    """Why the grade must wait for a TA, if it must."""
    build: Build = field(default_factory=dict)
    """The build that it is taken to be, unless it is held for that."""


def released_builds(lesson: str) -> list[Build]:
    """The builds of one of our lessons that earlier releases held."""
    return list(json.loads(Path(__file__).with_name("released_builds.json").read_bytes()).get(lesson, []))


def exercises_to_grade(notebook: Notebook, assignment: Assignment) -> Graded:
    """The exercises of the notebook's build. Anyone can edit that claim, so it must be one that was given out."""
    now, known = assignment.builds[-1], [key.name for key in assignment.secret]
    claimed, present = notebook.build.get("exercises"), names_in(notebook) & set(known)
    if not isinstance(claimed, dict):
        claimed = _likeliest_build(assignment, present)
    lacking = [name for name in now if name not in claimed and name not in present]
    if claimed == now or (claimed not in assignment.builds and not lacking):
        return Graded(list(now), build=now)
    if claimed not in assignment.builds:
        claim = f"This notebook says that it comes from a build without {_listed(lacking)}"
        return Graded(list(now), hold=f"{claim}, and this course gave out no such build.")
    if redrawn := [name for name in assignment.draws if claimed.get(name, now[name]) != now[name]]:
        return Graded(
            list(now), hold=f"The numbers of {_listed(redrawn)} have changed since this notebook was given out."
        )
    right = {name: answers for name, answers in assignment.answers_given_out.items() if name in now and name in claimed}
    rekeyed = [name for name, by in right.items() if by.get(claimed[name]) not in (None, by.get(now[name]))]
    hold = f"The prompt and the right answer of {_listed(rekeyed)} have changed since this notebook was given out."
    differences = {
        "It lacks {}, which is left out of its maximum.": lacking,
        "It has {}, which is no longer graded.": [name for name in claimed if name not in known],
        "The prompt of {} has changed since.": [name for name in now if claimed.get(name, now[name]) != now[name]],
    }
    said = [words.format(_listed(names)) for words, names in differences.items() if names]
    had = [name for name in known if name in claimed or (name in now and name in present)]
    return Graded(had, " ".join(["This notebook is from an earlier build.", *said]), hold if rekeyed else "", claimed)


def _likeliest_build(assignment: Assignment, present: set[str]) -> Build:
    """For a notebook that has lost its metadata: the newest build that has all of its exercises, and no more."""
    # Written answers are known only by their tags, which go with the metadata.
    coded = {key.name for key in assignment.secret} - assignment.written.keys()
    return min(
        reversed(assignment.builds),
        key=lambda build: (len(present - build.keys()), bool(build.keys() & coded - present)),
    )


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
