"""Which column belongs to an assignment: only where that is evident, or the TA has said."""

import re
from collections.abc import Collection

from reglab.errors import Refusal
from reglab.staff.lms.sheet_layouts import Column, SheetLayout

# Words that could head any lesson's column.
_NEUTRAL = re.compile(
    r"\d+|ps|psets?|problem|set|hw|homework|assignment|lab|lesson|notebook|exercises?|week|regression"
    r"|grades?|scores?|points|marks?|and|the"
)
_OTHER_WORK = re.compile(r"quiz|exam|midterm|test|final|project|attendance|participation|survey|reading|bonus")


def choose_column(layout: SheetLayout, name: str, title: str, wanted: str, taken: Collection[str]) -> Column:
    """The column of the assignment with this name and title. `taken` are the headers that other assignments have."""
    if wanted:
        column = named_column(layout, wanted)
        if column.header in taken:
            raise Refusal(f'Two assignments cannot share the column "{column.header}". Give {name} its own.')
        return column
    free = [column for column in layout.columns if not column.read_only and column.header not in taken]
    fitting = [c for c in free if _words(c.title) in (_words(name), _words(title))]
    fitting = fitting or [column for column in free if _lesson_number(name) and _names_lesson(column.title, name)]
    if len(fitting) == 1:
        return fitting[0]
    if len(free) == 1 and _could_be(layout, free[0], name):
        return free[0]
    if not free and any(column.header in taken for column in layout.columns):
        raise Refusal(f"Every column is another assignment's. Export the sheet that has one for {name}, and give that.")
    how = f' Choose with --column, as in --column "{free[0].title}".' if free else ""
    raise Refusal(f"It is not evident which column is for {name}. {_candidates(free)}{how}")


def _words(text: str) -> list[str]:
    return [str(int(word)) if word.isdecimal() else word for word in re.findall(r"\d{1,18}|[^\W\d_]+", text.casefold())]


def _lesson_number(title: str) -> str | None:
    """The number in "Lesson 3" or "03_residuals". That in "Homework 3" may count something else."""
    match = re.search(r"(?i)lesson\W*(\d\d?)(?!\d)|^(\d\d)(?!\d)", title)
    return str(int(match[1] or match[2])) if match else None


def _names_lesson(title: str, lesson: str) -> bool:
    words, number = _words(title), _lesson_number(title)
    if any(_OTHER_WORK.fullmatch(word) for word in words) or number not in (None, _lesson_number(lesson)):
        return False
    topic = {word for word in _words(lesson) if not word.isdecimal() and word != "and"}
    rest = [word for word in words if word not in topic]
    if number and "lesson" in words:
        return True
    return bool(number or (topic and topic <= set(words))) and all(map(_NEUTRAL.fullmatch, rest))


def _could_be(layout: SheetLayout, column: Column, lesson: str) -> bool:
    """Whether the only column is this lesson's, and not another's or last week's."""
    words = _words(column.title)
    if _lesson_number(column.title) or not words or not all(map(_NEUTRAL.fullmatch, words)):
        return False
    other_number = any(word.isdecimal() and word not in _words(lesson) for word in words)
    # "Homework 1" may well hold lesson 02, but not hw3.
    if other_number and not _lesson_number(lesson) and any(map(str.isdecimal, _words(lesson))):
        return False
    graded = sum(row[column.index][:1].isdecimal() for row in layout.students)
    return not (other_number and graded > max(2, 0.7 * len(layout.students)))


def named_column(layout: SheetLayout, header: str) -> Column:
    """The column with this header or title, if it takes grades."""
    fitting = [column for column in layout.columns if column.header == header.strip()] or [
        column for column in layout.columns if _words(header) in (_words(column.header), _words(column.title))
    ]
    if len(fitting) == 1 and not fitting[0].read_only:
        return fitting[0]
    cause = "is not a column for grades" if not fitting else "fits several columns"
    if len(fitting) == 1:
        cause = "is read-only, calculated or not in points"
    raise Refusal(f'--column: "{header}" {cause}. {_candidates([c for c in layout.columns if not c.read_only])}')


def _candidates(columns: list[Column]) -> str:
    if not columns:
        return "The sheet has no free column that takes points: add one and export the sheet again."
    return "The candidates are " + ", ".join(f'"{column.header}"' for column in columns) + "."
