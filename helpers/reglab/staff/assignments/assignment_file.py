"""Read assignments/NAME.toml, and refuse a bad one with its line."""

import math
import re
import tomllib
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from reglab.errors import Refusal, nearest
from reglab.staff.times import parse_due

MAX_BYTES = 100_000
EXAMPLES = {
    "title": '"Homework 3"',
    "intro": '"Words for the top of the notebook."',
    "due": '"2027-02-01 17:00"',
    "exercises": '["origin_slope", "hubble_age"], or "03" for a whole lesson',
    "problems": '["t_or_z", "slope_from_table"]',
    "drop": '["left_out_miss"]',
    "points": "{ origin_slope = 5 }",
    "timeout": "30",
    "memory": "1024",
    "column": '"Homework 3"',
}


@dataclass(frozen=True)
class AssignmentFile:
    """What a file in assignments/ says."""

    path: Path
    text: str
    title: str
    intro: str
    due: str
    """As it was typed, for the notebook to show."""
    exercises: list[str]
    """Names of exercises, and of whole lessons."""
    problems: list[str]
    """Names of generators, from which each student gets their own numbers."""
    drop: list[str]
    points: dict[str, float]
    settings: dict[str, object]

    def refusal(self, word: str, problem: str) -> Refusal:
        """A refusal that points at the line where `word` stands."""
        return _refusal(self.path, self.text, word, problem)


def read_assignment_file(path: Path) -> AssignmentFile:
    """Read one assignment's file. Its names are looked up later."""
    where = f"assignments/{path.name}"
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,60}", path.stem, re.ASCII):
        raise Refusal(f"{where}: name the file with letters, digits, _ and - alone, as in hw3.toml.")
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(f"{where} is larger than {MAX_BYTES // 1000} kB.")
    try:
        text = path.read_text(encoding="utf-8-sig")
        stated = {name.lower(): value for name, value in tomllib.loads(text).items()}
    except UnicodeError:
        raise Refusal(f"{where} is not in UTF-8. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        advice = 'Text, dates and names go in straight quotes, as in title = "Homework 3".'
        raise Refusal(f"{where}:{line[1] if line else text.strip().count(chr(10)) + 1}: {error}. {advice}") from None

    def value_of(name: str, kinds: Any, default: Any) -> Any:
        value = stated.get(name, default)
        if not isinstance(value, kinds) or isinstance(value, bool):
            raise _refusal(path, text, name, f"write this as in {name} = {EXAMPLES[name]}")
        return value

    def names_of(name: str) -> list[str]:
        value = value_of(name, list | str | int, [])
        return [
            word
            for item in (value if isinstance(value, list) else [value])
            for word in re.findall(r"[^\s,;]+", str(item))
        ]

    for name in stated.keys() - EXAMPLES.keys():
        raise _refusal(path, text, name, f"there is no setting {name!r}.{nearest(name, EXAMPLES) or _settings()}")
    points = {name.lower(): worth for name, worth in value_of("points", dict, {}).items()}
    for name, worth in points.items():
        if name in EXAMPLES:
            raise _refusal(
                path, text, name, f"move {name} above [points], since all that follows belongs to that table"
            )
        if isinstance(worth, bool) or not isinstance(worth, int | float) or not 0 <= worth <= 10_000:
            raise _refusal(path, text, name, f"the points of {name} must be a number from 0 to 10,000")
    if not (names_of("exercises") or names_of("problems")):
        raise _refusal(path, text, "exercises", f"say what to set, as in exercises = {EXAMPLES['exercises']}")
    settings = {name: value_of(name, kinds, None) for name, kinds in _SETTINGS.items() if name in stated}
    for name, least in ("timeout", 0.1), ("memory", 64):
        if not least <= settings.get(name, least) < math.inf:
            raise _refusal(path, text, name, f"{name} must be at least {least}")
    if due := str(value_of("due", str | date, "")):
        try:
            settings["due"] = parse_due(due).isoformat()
        except Refusal as refusal:
            raise _refusal(path, text, "due", str(refusal)) from None
    title, intro = " ".join(value_of("title", str, "").split()) or path.stem, value_of("intro", str, "").strip()
    return AssignmentFile(
        path, text, title, intro, due, names_of("exercises"), names_of("problems"), names_of("drop"), points, settings
    )


_SETTINGS: dict[str, Any] = {"timeout": int | float, "memory": int, "column": str}


def _settings() -> str:
    return f" The settings are: {', '.join(EXAMPLES)}."


def _refusal(path: Path, text: str, word: str, problem: str) -> Refusal:
    # A name stands before an equals sign where it is set, and otherwise inside a list.
    patterns = (rf"^[^#\n]*?(?<!\w){re.escape(word)}{after}" for after in (r"\W*=", r"(?!\w)"))
    found = next(filter(None, (re.search(pattern, text, re.MULTILINE | re.IGNORECASE) for pattern in patterns)), None)
    line = text.count("\n", 0, found.start()) + 1 if found else 1
    return Refusal(f"assignments/{path.name}:{line}: {problem}")
