"""`reglab build`: the student notebooks and the practice keys, from the solutions and the records."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reglab.authoring import review
from reglab.authoring.faults import all_faults, noted_in
from reglab.authoring.keys import PRACTICE_SEED, make_key
from reglab.authoring.lesson import Lesson
from reglab.authoring.lesson_files import lesson_names, read_sound_parts
from reglab.authoring.lesson_map import contents_for, header_faults
from reglab.authoring.notebooks import notebook, notebook_bytes
from reglab.checking.key_files import BLANK_NOTEBOOK, key_paths, key_text
from reglab.files import write_if_changed

KEYS = Path("notebooks", "keys")


def build(root: Path, wanted: list[str] | None = None, check: bool = False) -> list[Path]:
    """Bring the generated files up to date, or with `check` only look, and give those that were stale."""
    names = lesson_names(root, wanted)
    lessons, keys = _lessons_and_keys(root, names)
    outputs = dict(_notebooks(root, lessons)) | keys
    if not wanted and (root / "solutions" / f"{review.SOURCE}.py").exists():
        outputs |= {root / "notebooks" / name: text for name, text in review.review_files(root, lessons).items()}
    folders = [root / KEYS / name for name in names] if wanted else (root / KEYS).glob("*")
    present = [path for folder in folders for path in folder.glob("*.json")]
    present += [] if wanted else (root / "notebooks").glob("[0-9][0-9]_*.ipynb")
    obsolete = [path for path in present if path not in outputs]
    stale = [path for path, content in outputs.items() if not _is_up_to_date(path, content)]
    if not check:
        for path in stale:
            write_if_changed(path, outputs[path])
        for path in obsolete:
            path.unlink()
    return [path.relative_to(root) for path in stale + obsolete]


def _lessons_and_keys(root: Path, names: list[str]) -> tuple[list[Lesson], dict[Path, bytes]]:
    """The named lessons and their keys' files, or a refusal with every fault in any of them."""
    others = set(lesson_names(root)) - set(names)
    owners = {path.stem: path.parent.name for path in key_paths(root / KEYS) if path.parent.name in others}
    lessons, keys = [], {}
    with all_faults() as faults:
        for name in names:
            with noted_in(faults):
                lessons.append(lesson := read_sound_parts(root, name, faults))
                faults += header_faults(lesson)
                for exercise in lesson.exercises:
                    if owners.setdefault(exercise.name, name) != name:
                        faults.append(f"{exercise.where}: {owners[exercise.name]} already has a {exercise.name!r}")
                    with noted_in(faults):
                        key = make_key(exercise, PRACTICE_SEED)
                        keys[root / KEYS / name / f"{exercise.name}.json"] = key_text(key).encode()
    return lessons, keys


def _notebooks(root: Path, lessons: list[Lesson]) -> Iterator[tuple[Path, bytes]]:
    course = lesson_names(root)
    for lesson in lessons:
        student = notebook(lesson, "student", course, contents_for(root, lesson, course, lessons))
        yield root / "notebooks" / f"{lesson.name}.ipynb", notebook_bytes(student)
        yield root / KEYS / lesson.name / BLANK_NOTEBOOK, json.dumps(student, sort_keys=True).encode() + b"\n"


def _is_up_to_date(path: Path, content: bytes) -> bool:
    if not path.exists():
        return False
    try:
        return (old := path.read_bytes()) == content or _alike(json.loads(old), json.loads(content))
    except ValueError:  # It is a page, or a merge has left its marks in it.
        return False


def _alike(old: Any, new: Any) -> bool:
    """Equal, but for the last digits of floats, which differ between machines."""
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-9) or (math.isnan(old) and math.isnan(new))
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_alike(old[name], new[name]) for name in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_alike, old, new))
    return bool(old == new)
