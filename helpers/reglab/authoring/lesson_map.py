"""The map of lessons and the index of topics, which are made from the lessons' headers."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from reglab.authoring.faults import all_faults
from reglab.authoring.lesson import Lesson, Passage
from reglab.authoring.lesson_files import read_lesson


def contents_for(root: Path, lesson: Lesson, course: list[str], read: Iterable[Lesson] = ()) -> str:
    """The map of lessons and the index of topics, if this lesson has a place for them. `read` spares reading again."""
    if not any(isinstance(item, Passage) and "<!-- lesson map -->" in item.source for item in lesson.items):
        return ""
    rows = ["| | Lesson | What it settles | Minutes | Needs |", "|:--|:--|:--|--:|:--|"]
    index: dict[str, list[str]] = {}
    by_name = {other.name: other for other in read}
    for other in (by_name.get(name) or _with_header(root, name) for name in course if name != lesson.name):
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


def header_faults(lesson: Lesson) -> Iterator[str]:
    """What the lesson's header lacks or gets wrong, of what the map of lessons needs."""
    where = f"solutions/{lesson.name}.py:1"
    if missing := {"summary", "minutes", "needs", "topics"} - set(lesson.about):
        yield f"{where}: the header's lesson entry lacks {', '.join(sorted(missing))}"
    needs, topics = lesson.about.get("needs", []), lesson.about.get("topics", {})
    if not isinstance(needs, list):
        yield f'{where}: write the lessons that this one needs as a list, as in needs: ["02"]'
    if not isinstance(topics, dict):
        yield f"{where}: write each of the topics on a line of its own, as in `an entry: Its heading`"
        return
    text = "\n".join(item.source for item in lesson.items if isinstance(item, Passage))
    headings = re.findall(r"^#+ (.+)$", text, re.MULTILINE)
    for topic, heading in topics.items():
        if heading not in headings:
            yield f"{where}: the topic {topic!r} points to {heading!r}, which is not a heading"


def check_header(lesson: Lesson) -> None:
    """Refuse a lesson whose header lacks what the map of lessons needs."""
    with all_faults() as faults:
        faults += header_faults(lesson)


def _with_header(root: Path, name: str) -> Lesson:
    lesson = read_lesson(root, name)
    check_header(lesson)
    return lesson
