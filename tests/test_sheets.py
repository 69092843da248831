import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from downloads import (
    SHEET_SYSTEMS,
    SYSTEMS,
    csv_text,
    enrol,
    sheet_bytes,
    sheet_rows,
    write_sample,
    zip_bytes,
)
from reglab.errors import Refusal
from reglab.staff.lms import Earned, Sender, Sheet, collect

LESSON = "02_one_estimator_three_ways"
STUDENTS = enrol(["Ann Sample", "Zoë Sample", "Smith, Jr.", "=1+1", "Bo Sample"])
GRADES = ["7.5", "10", "0", "", ""]


def fill_sheet(content, earned, wanted=""):
    sheet = Sheet(content)
    return sheet.filled(sheet.column_for(LESSON, wanted=wanted), earned)


def scores(system):
    points = [(15, 20, ""), (18, 18, ""), (0, 20, ""), (None, 20, "unreadable")]
    return [Earned(Sender(system, s.id(system), s.name), *p) for s, p in zip(STUDENTS, points, strict=False)]


def rows_with(system, grades):
    rows, column = sheet_rows(system, STUDENTS)
    for row, grade in zip(rows[-len(grades) :], grades, strict=True):
        row[rows[0].index(column)] = grade
    return rows


def score(student, points=5, system="canvas", name=None):
    return Earned(Sender(system, student, name or student), points, 10)


def canvas(*titles):
    header = ["Student", "ID", "Section", *(f"{title} ({i})" for i, title in enumerate(titles, 100))]
    blanks = [""] * len(titles)
    return csv_text([header, ["Points Possible", "", "", *["10"] * len(titles)], ["Ann", "1", "A", *blanks]]).encode()


def last_row(filled):
    return filled.content.decode().splitlines()[-1]


@pytest.mark.parametrize("system", SYSTEMS)
def test_from_a_download_to_its_sheet(tmp_path, system):
    work = {"Zoë Sample": b"3", "Smith, Jr.": b"4"}
    sample = write_sample(system, tmp_path, work, absent=["Bo Sample"], maximum=50)
    with collect(sample.download) as download:
        earned = [Earned(file.sender, float(file.read()), 4) for file in download.files]
    filled = fill_sheet(sample.sheet.read_bytes(), earned)
    assert sample.grades(filled.content) == {"Zoë Sample": "37.5", "Smith, Jr.": "50", "Bo Sample": ""}
    assert (filled.filled, filled.left, filled.problems) == (2, {"absent": 1}, [])


@pytest.mark.parametrize("system", SYSTEMS)
def test_only_the_grades_differ(system):
    before = sheet_bytes(system, rows_with(system, ["", "2", "", "3.25", "4.00"]))
    filled = fill_sheet(before, scores(system))
    assert filled.content == sheet_bytes(system, rows_with(system, [*GRADES[:3], "3.25", "4.00"]))
    assert (filled.filled, filled.left, filled.problems) == (3, {"unreadable": 1, "absent": 1}, [])


def decimal_commas(rows):
    return [[cell.replace(".", ",") if cell.replace(".", "").isdigit() else cell for cell in row] for row in rows]


SAVED_AGAIN = {
    "semicolons": lambda rows: csv_text(decimal_commas(rows), ";").encode("utf-8-sig"),
    "all quoted": lambda rows: csv_text(rows, quoting=csv.QUOTE_ALL, lineterminator="\n").encode(),
    "old line ends": lambda rows: csv_text(rows, lineterminator="\r").rstrip("\r").encode(),
    "unicode text": lambda rows: ("\ufeff" + csv_text(rows, "\t")).encode("utf-16-be"),
    "title": lambda rows: csv_text([["Name", ""], ["Grades; spring"], [], *rows, [""] * 9, []]).encode(),
    "total row": lambda rows: csv_text([*rows, ["Total", "", "", ""]]).encode(),
    "full width": lambda rows: csv_text(rows).replace("(", "（").replace(")", "）").encode(),
    "upper case": lambda rows: csv_text(rows).upper().encode(),
    "no zeros": lambda rows: csv_text([[c.lstrip("0") or c for c in row] for row in rows]).encode(),
}


@pytest.mark.parametrize("system", [*SHEET_SYSTEMS, "gradescope", "folder"])
@pytest.mark.parametrize("change", SAVED_AGAIN)
def test_a_sheet_that_went_through_a_spreadsheet(system, change):
    save = SAVED_AGAIN[change]
    filled = fill_sheet(save(rows_with(system, [""] * 5)), scores(system))
    assert (filled.content, filled.problems) == (save(rows_with(system, GRADES)), [])
    assert filled.left == {"unreadable": 1, "absent": 1}


def test_a_legacy_encoding_is_kept_and_named_where_it_matters():
    def filled(system):
        return fill_sheet(csv_text(rows_with(system, [""] * 5)).encode("cp1252"), scores(system))

    assert filled("canvas").content == csv_text(rows_with("canvas", GRADES)).encode("cp1252")
    assert ["CSV UTF-8" in why for _, why in filled("brightspace").problems] == [True]


def test_a_canvas_sheet_whose_names_end_in_digits_is_not_taken_for_moodles():
    sheet = sheet_bytes("canvas", sheet_rows("canvas", enrol(["A1 Sample"]))[0])
    assert fill_sheet(sheet, [score("4701")]).filled == 1


def test_a_translated_moodle_worksheet_with_a_locked_grade():
    sheet = (
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in1,Ann,x,{},"15,00",Ja,-,-\nTeilnehmer/in2,Bo,x,,"15,00",Nein,-,-\n'
    )
    filled = fill_sheet(sheet.format("").encode(), [score(n, system="moodle") for n in "12"])
    assert filled.content.decode() == sheet.format('"7,5"')
    assert [(who, "cannot be changed" in why) for who, why in filled.problems] == [("2", True)]


def test_who_is_left_as_they_were():
    before = sheet_bytes("canvas", rows_with("canvas", ["EX", "N/A", "1", "7.50", ""]))
    first, second, third, fourth = (s.sender for s in scores("canvas"))
    earned = [Earned(first, 1, 1), Earned(second, 1, 1), Earned(third, 1, 2, "still to mark"), Earned(fourth, 3, 4)]
    filled = fill_sheet(before, [*earned, score("999")])
    assert (filled.content, filled.filled) == (before, 1)
    assert filled.left == {"excused": 1, "still to mark": 1, "absent": 1}
    assert {who for who, _ in filled.problems} == {"999", "Zoë Sample (4702)"}


@pytest.mark.parametrize(("rows", "senders"), [(2, 1), (1, 2), (2, 2)])
def test_namesakes_are_never_guessed(rows, senders):
    sheet = sheet_bytes("brightspace", sheet_rows("brightspace", enrol(["Ann Sample"] * rows))[0])
    earned = [score(str(i), system="brightspace", name="Ann Sample") for i in range(senders)]
    filled = fill_sheet(sheet, earned)
    assert (filled.content, filled.left, len(filled.problems)) == (sheet, {}, senders)


def test_one_systems_numbers_are_not_taken_for_anothers():
    filled = fill_sheet(canvas("ps1"), [score("1", system="moodle")])
    assert (filled.filled, "came from Moodle" in filled.problems[0][1]) == (0, True)


def test_a_folder_of_usernames_fills_an_lms_sheet():
    for system in "canvas", "blackboard", "brightspace":
        filled = fill_sheet(sheet_bytes(system, rows_with(system, [""] * 5)), scores("nbgrader"))
        assert filled.content == sheet_bytes(system, rows_with(system, GRADES))


@pytest.mark.parametrize(
    "title", [LESSON, "One Estimator, Three Ways", "HW 7: one estimator three ways", "Lesson 2: slopes", "02"]
)
def test_a_column_that_names_the_lesson(title):
    filled = fill_sheet(canvas("ps2", "Lesson 2 quiz", title, "Lesson 12"), [score("1")])
    assert last_row(filled) == "Ann,1,A,,,5,"


@pytest.mark.parametrize("titles", [("ps1", "ps2"), ("Midterm",), ("03_residuals",), ("Lesson 3",), ("Residuals",)])
def test_a_column_that_is_not_evident_is_asked_for(titles):
    with pytest.raises(Refusal, match="Choose with --column") as refusal:
        fill_sheet(canvas(*titles), [score("1")])
    assert all(title in str(refusal.value) for title in titles)


def test_last_weeks_column_is_not_overwritten():
    with pytest.raises(Refusal, match="not evident"):
        fill_sheet(sheet_bytes("canvas", rows_with("canvas", ["9"] * 5)), scores("canvas"))


@pytest.mark.parametrize("columns", ["ps2 (101)", "PS2"])
def test_a_chosen_column(columns):
    assert last_row(fill_sheet(canvas("ps1", "ps2"), [score("1")], columns)) == "Ann,1,A,,5"


def test_another_assignments_column_is_never_taken():
    sheet = Sheet(canvas("ps1", "ps2"))
    assert sheet.column_for(LESSON, taken=["ps1 (100)"]) == "ps2 (101)"
    with pytest.raises(Refusal, match="cannot share"):
        sheet.column_for(LESSON, wanted="ps1", taken=["ps1 (100)"])


def test_an_assignment_is_known_by_its_name_or_title_and_not_by_another_number():
    assert Sheet(canvas("Homework 2", "Homework 3")).column_for("hw3", "Homework 3") == "Homework 3 (101)"
    assert Sheet(canvas("HW 2", "HW 3")).column_for("hw3", "Residuals") == "HW 3 (101)"
    with pytest.raises(Refusal, match="not evident"):
        Sheet(canvas("Homework 2")).column_for("hw3", "Homework 3")


@pytest.mark.parametrize(
    ("system", "header"), [("canvas", "Current Score"), ("blackboard", "Total"), ("folder", "Name")]
)
def test_a_read_only_column_cannot_be_chosen(system, header):
    with pytest.raises(Refusal, match=r"read-only|not a column for grades"):
        fill_sheet(sheet_bytes(system, rows_with(system, [""] * 5)), scores(system), header)


def test_a_plain_sheet_with_no_maximum_is_out_of_the_lessons_points():
    earned = [Earned(Sender("folder", "ann", "ann"), 9, 18), Earned(Sender("folder", "bo", "bo"), 15, 20)]
    filled = fill_sheet(b"id,grade,Remarks\nann\nbo,", earned)
    assert (filled.content, filled.problems) == (b"id,grade,Remarks\nann,10\nbo,15", [])


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (b"Student,ID,Section,ps1 (5)\nAnn,1,A,\n", "gives no maximum"),
        (b"Student,ID,Section,ps1 (5)\nPoints Possible,,,10\nAnn,1.2E+11,A,\n", "rounded ids"),
        (b"Student,ID,Section,ps1 (5)\nPoints Possible,,,10\nAnn,1,A,B,\nBo,2,A,\n", "more cells"),
    ],
)
def test_problems_name_their_cause(sheet, cause):
    assert [cause in why for _, why in fill_sheet(sheet, [score("1")]).problems] == [True]


@pytest.mark.parametrize(
    ("system", "sheet", "cause"),
    [
        ("canvas", zip_bytes({"xl/workbook.xml": b""}), "CSV UTF-8"),
        ("canvas", b"", "no header row"),
        ("canvas", b'Student,ID,ps1 (5)\n"Ann,1,\n', "Line 2"),
        ("canvas", b"Student,ID,ps1 (5)\nPoints Possible,,1.000\nAnn,1,\n", "decimals or thousands"),
        ("moodle", b"Identifier,Grade,Scale,Last modified (grade)\nParticipant 1,,Pass,-\n", "in points"),
        ("brightspace", b"Username,ps1 Points Grade,End-of-Line Indicator\n#ann,,#\n", "First Name"),
    ],
)
def test_refusals_name_their_cause(system, sheet, cause):
    with pytest.raises(Refusal, match=cause):
        fill_sheet(sheet, [score("1", system=system)])


@given(
    notes=st.lists(st.text(' ,;\t"\r\naë='), min_size=5, max_size=5),
    separator=st.sampled_from(",\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_text_in_other_cells_is_kept(notes, separator, quoting):
    def sheet(grades):
        rows = rows_with("moodle", grades)
        for row, note in zip(rows[1:], notes, strict=True):
            row[3] = row[-1] = note
        return csv_text(rows, separator, quoting=quoting).encode()

    assert fill_sheet(sheet([""] * 5), scores("moodle")).content == sheet(GRADES)


@given(points=st.floats(0, 10), maximum=st.sampled_from([0.125, 0.3375, 1, 7.5, 100, 1500]))
def test_a_grade_is_the_same_share_and_never_above_the_maximum(points, maximum):
    sheet = f"id,grade,max\nann,,{maximum}\n".encode()
    filled = fill_sheet(sheet, [score("ann", points, "folder")])
    grade = float(next(csv.DictReader(io.StringIO(filled.content.decode())))["grade"])
    assert grade <= maximum
    assert grade == pytest.approx(points / 10 * maximum, abs=0.00501)


@settings(max_examples=300)
@given(system=st.sampled_from(SYSTEMS), damage=st.dictionaries(st.integers(0, 999), st.integers(0, 255)))
def test_a_damaged_sheet_never_gives_a_traceback(system, damage):
    sheet = bytearray(sheet_bytes(system, rows_with(system, [""] * 5)))
    for position, byte in damage.items():
        sheet[position % len(sheet)] = byte
    with suppress(Refusal):
        filled = fill_sheet(bytes(sheet), scores(system))
        assert filled.filled or filled.content == sheet
