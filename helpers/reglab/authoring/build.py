"""`reglab build`: the student notebooks and the practice keys, from the solutions and the records."""

import itertools
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reglab.authoring import review
from reglab.authoring.keys import PRACTICE_SEED, make_key
from reglab.authoring.lesson import Lesson, Passage
from reglab.authoring.lesson_files import lesson_names, read_lesson
from reglab.authoring.notebooks import notebook, notebook_bytes
from reglab.checking.key_files import BLANK_NOTEBOOK, key_paths, key_text
from reglab.errors import Refusal
from reglab.files import write_if_changed

KEYS = Path("notebooks", "keys")


def build(root: Path, wanted: list[str] | None = None, check: bool = False) -> list[Path]:
    """Bring the generated files up to date, or with `check` only look. Gives those that were stale."""
    names = lesson_names(root, wanted)
    lessons = [read_lesson(root, name) for name in names]
    outputs = dict(_outputs(root, lessons))
    if not wanted and (root / "solutions" / f"{review.SOURCE}.py").exists():
        outputs |= {root / "notebooks" / name: text for name, text in review.review_files(root, lessons).items()}
    folders = [root / KEYS / name for name in names] if wanted else (root / KEYS).glob("*")
    present = [path for folder in folders for path in folder.glob("*.json")]
    present += [] if wanted else (root / "notebooks").glob("[0-9][0-9]_*.ipynb")
    obsolete = [path for path in present if path not in outputs]
    stale = [path for path, content in outputs.items() if not _current(path, content)]
    if not check:
        for path in stale:
            write_if_changed(path, outputs[path])
        for path in obsolete:
            path.unlink()
    return [path.relative_to(root) for path in stale + obsolete]


def contents_for(root: Path, lesson: Lesson, course: list[str]) -> str:
    """The map of lessons and the index of topics, if this lesson has a place for them."""
    if not any(isinstance(item, Passage) and "<!-- lesson map -->" in item.source for item in lesson.items):
        return ""
    rows = ["| | Lesson | What it settles | Minutes | Needs |", "|:--|:--|:--|--:|:--|"]
    index: dict[str, list[str]] = {}
    for other in (read_lesson(root, name) for name in course if name != lesson.name):
        about, number = other.about, other.name[:2]
        needs = ", ".join(f"{need:0>2}" for need in about["needs"])
        link = f"[{other.title}]({other.name}.ipynb)<br>`{other.name[3:]}`"
        rows.append(f"| {number} | {link} | {about['summary']} | {about['minutes']} | {needs} |")
        for topic, heading in about["topics"].items():
            anchor = heading.replace(" ", "-").replace("(", "%28").replace(")", "%29")
            index.setdefault(topic, []).append(f"[{number}]({other.name}.ipynb#{anchor})")
    by_letter = itertools.groupby(sorted(index, key=str.casefold), lambda topic: topic[0].casefold())
    lines = [" · ".join(f"{topic} {', '.join(index[topic])}" for topic in topics) for _, topics in by_letter]
    return "\n".join([*rows, "", "**Index of topics**", "", *(f"- {line}" for line in lines)])


def _outputs(root: Path, lessons: list[Lesson]) -> Iterator[tuple[Path, bytes]]:
    course, names = lesson_names(root), [lesson.name for lesson in lessons]
    owners = {path.stem: path.parent.name for path in key_paths(root / KEYS)}
    owners = {name: owner for name, owner in owners.items() if owner in course and owner not in names}
    for lesson in lessons:
        check_header(lesson)
        student = notebook(lesson, "student", course, contents_for(root, lesson, course))
        yield root / "notebooks" / f"{lesson.name}.ipynb", notebook_bytes(student)
        yield root / KEYS / lesson.name / BLANK_NOTEBOOK, json.dumps(student, sort_keys=True).encode() + b"\n"
        for exercise in lesson.exercises:
            if owners.setdefault(exercise.name, lesson.name) != lesson.name:
                raise Refusal(f"{exercise.where}: {owners[exercise.name]} already has a {exercise.name!r}")
            key = make_key(exercise, PRACTICE_SEED)
            yield root / KEYS / lesson.name / f"{exercise.name}.json", key_text(key).encode()


def check_header(lesson: Lesson) -> None:
    """Refuse a lesson whose header lacks what the map of lessons needs."""
    where = f"solutions/{lesson.name}.py:1"
    if missing := {"summary", "minutes", "needs", "topics"} - set(lesson.about):
        raise Refusal(f"{where}: the header's lesson entry lacks {', '.join(sorted(missing))}")
    text = "\n".join(item.source for item in lesson.items if isinstance(item, Passage))
    for topic, heading in lesson.about["topics"].items():
        if heading not in re.findall(r"^#+ (.+)$", text, re.MULTILINE):
            raise Refusal(f"{where}: the topic {topic!r} points to {heading!r}, which is not a heading")


def _current(path: Path, content: bytes) -> bool:
    if path.suffix == ".html":
        return path.exists() and path.read_bytes() == content
    return path.exists() and _alike(json.loads(path.read_bytes()), json.loads(content))


def _alike(old: Any, new: Any) -> bool:
    """Equal, but for the last digits of floats, which differ between machines."""
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-9) or (math.isnan(old) and math.isnan(new))
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_alike(old[name], new[name]) for name in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_alike, old, new))
    return bool(old == new)
