"""Which LMS exported this sheet, where its students are, and which columns take grades."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from reglab.errors import Refusal
from reglab.staff.lms.model import System
from reglab.staff.lms.table import SEPARATORS, Row, Text

MAX_TITLE_ROWS = 20

# Headers are compared as `squashed` leaves them.
_ID = re.compile(
    r"(sis|student|user|sisuser|sislogin|login|integration|orgdefined|net|s|u)?(id|idnumber)"
    r"|student(number|no)?|username|user|login|email(address)?|identifier"
)
_FULL_NAME = re.compile(r"(full|student)?name|student")
_NAME_PART = re.compile(r"(first|last|given|family|sur|fore)name")
_NOT_A_GRADE = re.compile(
    r"section|group|year|status|remarks?|comments?|notes|feedback"
    r"|(weighted|course|grand)?total(points|score)?|average|overall.*|.*(current|final)(score|points|grade)"
)
_SUMMARY = re.compile(r"(class|grand)?(totals?|average|mean|median)|")
_MAXIMUM = re.compile(r"pointspossible|max(imum)?(points|grade|score)?|outof")
_CANVAS_COLUMN = re.compile(r"(.*\S)\s*\(\d+\)", re.DOTALL)
_BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*?)\s*(?:\[[^\[\]:]*:(?P<bound>[^\d\]]*)(?P<max>[\d.,]+)\s*(?P<kind>[^\]]*)\])?\s*\|\s*\d+",
    re.DOTALL,
)
_BRIGHTSPACE_COLUMN = re.compile(
    r"(?P<title>.*) Points Grade(?:\s*<(?P<kind>\w*)(?:.*?Max ?Points:\s*(?P<max>[\d.,]+))?.*>)?",
    re.IGNORECASE,
)
_STATED_MAXIMUM = re.compile(
    r"[(\[]?(?:(?:(?<!\d)/|out of|max\w*:?)\s*([\d.,]+)|([\d.,]+)\s*(?:pts|points|marks))[)\]]?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Column:
    """A column of a sheet that could hold grades."""

    index: int
    header: str
    title: str
    maximum: str = ""  # as the sheet writes it; empty where it does not say
    maximum_column: int | None = None  # where each row says it instead
    read_only: bool = False
    unknown_kind: str = ""  # what the sheet calls it, where that is not known to mean points


@dataclass(frozen=True)
class SheetLayout:
    """Where a sheet's header, students and grades are."""

    system: System  # "folder" for a sheet of the TA's own making
    header: Row
    students: list[Row]
    columns: list[Column]
    key: int | None = None  # the column of the id that this LMS puts in its downloads
    locks: list[int] = field(default_factory=list)  # columns that say "No" where a grade is locked
    maxima: Row | None = None  # Canvas's "Points Possible"

    @cached_property
    def id_columns(self) -> list[int]:
        """The columns that hold any kind of id."""
        return _find(self.header, _ID)

    @cached_property
    def name_columns(self) -> list[list[int]]:
        """Each way in which the sheet spells a name: one column, or several together."""
        spellings = [[index] for index in _find(self.header, _FULL_NAME)] + [_find(self.header, _NAME_PART)]
        return [columns for columns in spellings if columns]


def squashed(text: str) -> str:
    """Letters and digits alone, in one case."""
    return re.sub(r"[\W_]", "", text).casefold()


def _find(header: Row, pattern: str | re.Pattern[str]) -> list[int]:
    return [index for index, text in enumerate(header.values) if re.fullmatch(pattern, squashed(text))]


def _first(header: Row, pattern: str | re.Pattern[str], default: int | None = None) -> int | None:
    return next(iter(_find(header, pattern)), default)


def _maxima(rows: list[Row]) -> Row | None:
    return next((row for row in rows if "pointspossible" in map(squashed, (*row.values[:8], *row.values[-8:]))), None)


def _students(rows: list[Row], columns: Collection[int]) -> list[Row]:
    """The rows that name somebody, and not a total or an average that the TA has added."""
    return [row for row in rows if not all(_SUMMARY.fullmatch(squashed(row[index])) for index in columns)]


def _canvas(header: Row, rows: list[Row]) -> SheetLayout | None:
    key, maxima = _first(header, "id"), _maxima(rows)
    titles = {i: match[1] for i, text in enumerate(header.values) if (match := _CANVAS_COLUMN.fullmatch(text))}
    if key is None or not _find(header, "student|lastname|sisuserid|sisloginid") or not titles:
        return None
    columns = []
    for index, title in titles.items():
        maximum = maxima[index] if maxima else ""
        # "(read only)" is translated, but keeps its brackets.
        read_only = maximum.startswith("(") or bool(re.search(r"(Current|Final|Override) (Score|Points|Grade)", title))
        columns.append(Column(index, header[index], title, maximum, read_only=read_only))
    return SheetLayout(
        "canvas", header, [row for row in rows if row[key] and row is not maxima], columns, key, maxima=maxima
    )


def _moodle(header: Row, rows: list[Row]) -> SheetLayout | None:
    # Headers are translated, but "Last modified (grade)" names the grade's column, and its maximum is next.
    names = [squashed(text) for text in header.values]
    bracketed = [squashed(match[1]) for text in header.values if (match := re.search(r"\w\s*\((.+)\)$", text))]
    grade = next((names.index(name) for name in reversed(bracketed) if name and name in names), None)
    key = _first(header, "identifier", 0) or 0
    if names[key] == "identifier" and _find(header, "maximumgrade|lastmodifiedgrade"):
        grade = _first(header, "grade", grade)
    elif not rows or not re.fullmatch(r"\D+\d+", rows[0][key]):
        return None
    if grade is None:
        return None
    if names[grade] == "grade":
        maximum, locks = _first(header, "maximumgrade|scale"), _find(header, "gradecanbechanged")
    else:
        maximum, locks = grade + 1, [grade + 2, grade + 3]
    column = Column(grade, header[grade], "Grade", maximum_column=maximum)
    return SheetLayout("moodle", header, _students(rows, [key]), [column], key, locks)


def _blackboard(header: Row, rows: list[Row]) -> SheetLayout | None:
    columns = []
    for index, text in enumerate(header.values):
        if match := _BLACKBOARD_COLUMN.fullmatch(text):
            # A calculated column is worth "up to" so many points.
            calculated = (match["bound"] or "").strip() or _NOT_A_GRADE.fullmatch(squashed(match["title"]))
            kind = "" if squashed(match["kind"] or "score") == "score" else match["kind"]
            columns.append(Column(index, text, match["title"], match["max"] or "", None, bool(calculated), kind))
    # Where "Username" is translated, it still follows the two names.
    key = _first(header, "username", 2 if columns and columns[0].index > 2 else None)
    if not columns or key is None:
        return None
    return SheetLayout("blackboard", header, _students(rows, [key]), columns, key)


def _brightspace(header: Row, rows: list[Row]) -> SheetLayout | None:
    columns = []
    for index, text in enumerate(header.values):
        if match := _BRIGHTSPACE_COLUMN.fullmatch(text):
            kind = "" if squashed(match["kind"] or "numeric") == "numeric" else match["kind"]
            columns.append(Column(index, text, match["title"], match["max"] or "", unknown_kind=kind))
    if not _find(header, "orgdefinedid|username") or not (columns or _find(header, "endoflineindicator")):
        return None
    return SheetLayout("brightspace", header, _students(rows, _find(header, _ID)), columns)


def _plain(header: Row, rows: list[Row]) -> SheetLayout | None:
    people = {index for pattern in (_ID, _FULL_NAME, _NAME_PART) for index in _find(header, pattern)}
    if not people:
        return None
    maxima, maximum_columns = _maxima(rows), _find(header, _MAXIMUM)
    students = _students([row for row in rows if row is not maxima], people)
    columns = []
    for index, text in enumerate(header.values):
        if text and index not in people and index not in maximum_columns:
            stated = _STATED_MAXIMUM.search(text)
            maximum = (stated[1] or stated[2]) if stated else maxima[index] if maxima else ""
            beside = index + 1 if index + 1 in maximum_columns else None
            formulas = any(row[index].startswith("=") for row in students)
            read_only = formulas or maximum.startswith("(") or bool(_NOT_A_GRADE.fullmatch(squashed(text)))
            columns.append(Column(index, text, _STATED_MAXIMUM.sub("", text).strip(), maximum, beside, read_only))
    return SheetLayout("folder", header, students, columns)


_Reader = Callable[[Row, list[Row]], SheetLayout | None]
_READERS: list[_Reader] = [_moodle, _blackboard, _brightspace, _canvas, _plain]


def read_layout(text: Text) -> tuple[SheetLayout, str]:
    """The sheet's layout and its separator. Rows above the header are passed over."""
    tops = {separator: list(islice(text.rows(separator), MAX_TITLE_ROWS + 5)) for separator in SEPARATORS}
    for reader in _READERS:
        found = [
            (sum(map(bool, header.values)), -position, separator)
            for separator, top in tops.items()
            for position, header in enumerate(top[: MAX_TITLE_ROWS + 1])
            if not header.open_quote and reader(header, top[position + 1 :])
        ]
        if found:
            _, position, separator = max(found)
            header, *rows = islice(text.rows(separator), -position, None)
            if broken := next((row for row in rows if row.open_quote), None):
                raise Refusal(f"Line {broken.line} of the sheet has an unmatched quotation mark. Export it again.")
            layout = reader(header, rows)
            assert layout is not None
            return layout, separator
    raise Refusal(
        "The sheet has no header row that names its students. Give the grade export of Canvas, Blackboard or "
        "Brightspace, Moodle's grading worksheet, or a CSV file with a column headed ID, Username, Email or "
        "Name. Cells must be separated by commas, semicolons or tabs."
    )
