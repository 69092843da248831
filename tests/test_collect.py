import csv
import io
import re
import stat
import unicodedata
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from downloads import SYSTEMS, download_files, enrol, write_folder, write_zip, zip_bytes
from reglab.errors import Refusal
from reglab.staff.lms import Sender, collect
from reglab.staff.lms import archive as reading
from reglab.staff.results.feedback import write_feedback_zip
from reglab.staff.safe_text import folder_name, write_csv
from reglab.staff.times import parse_due

NB = b'{"cells": [], "nbformat": 4}'
NAMES = ["Ann Sample", "Zoë Sample", "Smith, Jr.", "=1+1"]


def notebook(text):
    return b'{"cells": [], "by": "%s"}' % text.encode()


@pytest.fixture(params=["zip", "folder"])
def write(request, tmp_path):
    if request.param == "zip":
        return lambda files: write_zip(tmp_path / "in.zip", files)
    return lambda files: write_folder(tmp_path / "in", files)


def survey(path):
    with collect(path) as download:
        return download


def who(path):
    return sorted(file.sender.id for file in survey(path).files)


def contents(path):
    """Student -> the bytes of their one file, or why it was refused."""
    found = {}
    with collect(path) as download:
        for file in download.files:
            try:
                found[file.sender.id] = file.read()
            except Refusal as refusal:
                found[file.sender.id] = str(refusal)
    return found


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("size", [1, 4])
@pytest.mark.parametrize("enclosing", ["", "Stats 101/"])
def test_every_system_is_recognised_among_clutter(write, system, size, enclosing):
    work = {student: notebook(student.name) for student in enrol(NAMES[:size])}
    files = {enclosing + name: data for name, data in download_files(system, work, "10_newton.ipynb").items()}
    for name in list(files):
        files[f"__MACOSX/{name}"] = b"\0"
        files[re.sub(r"[^/]*$", ".ipynb_checkpoints/a.ipynb", name, count=1)] = NB
    path = write({**files, ".DS_Store": b"\0"})
    download = survey(path)
    assert (download.system, download.problems, len(download.files)) == (system, [], size)
    assert contents(path) == {student.id(system): data for student, data in work.items()}
    for file in download.files:
        assert file.origin in files
        assert msgspec.json.decode(msgspec.json.encode(file.sender), type=Sender) == file.sender


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["ann/hw.ipynb"], ["ann"]),
        (["ann/01_signal.ipynb", "ann/scratch.ipynb"], ["ann", "ann"]),
        (["ann/hw1.ipynb", "ann/hw1 (1).ipynb"], ["ann", "ann"]),
        (["ann/week1/a.ipynb", "ann/week2/a.ipynb"], ["ann", "ann"]),
        (["ann/a.ipynb", "ann/old/a.ipynb", "ann/data/a.ipynb"], ["ann"] * 3),
        (["submissions/ann/01_signal/a.ipynb"], ["ann"]),
        (["submissions/ann.ipynb"], ["ann"]),
        (["submissions/ann.ipynb", "submissions/bo.ipynb"], ["ann", "bo"]),
        (["stats/ann/a.ipynb", "stats/bo/a.pdf"], ["ann", "bo"]),
        (["ann.IPYNB", "bo.ipynb.json", "cy.ipynb.txt", "di.pdf"], ["ann", "bo", "cy", "di"]),
        (["hw_1_2_ann.ipynb", "hw_1_2_bo.ipynb"], ["hw_1_2_ann", "hw_1_2_bo"]),
        (["ann_7_10_newton.ipynb", "bo_8_10_newton.ipynb"], ["ann_7_10_newton", "bo_8_10_newton"]),
    ],
)
def test_students_of_a_plain_folder(write, names, students):
    assert who(write(dict.fromkeys(names, NB))) == students


def test_a_zipped_folder_of_loose_notebooks_is_a_class(tmp_path):
    assert who(write_zip(tmp_path / "a.zip", {"stats/ann.ipynb": NB, "stats/bo.ipynb": NB})) == ["ann", "bo"]


def test_one_notebook(tmp_path):
    write_folder(tmp_path, {"ann.ipynb": NB, "sampleann_12_345_ps1.ipynb": NB})
    assert contents(tmp_path / "ann.ipynb") == {"ann": NB}
    assert who(tmp_path / "sampleann_12_345_ps1.ipynb") == ["12"]


def test_canvas_lateness_attempts_and_feedback_names(write):
    names = [
        "o_sample_12_345_ps1.ipynb",
        "o_sample_LATE_12_1346_10_newton-1.ipynb",
        "LATE_anon_aB3xZ_347_10_newton.ipynb",
        "samplebo_13_text.html",
    ]
    files = {file.origin: file for file in survey(write(dict.fromkeys(names, NB))).files}
    assert [(f.sender.id, f.late, f.order, f.feedback_name) for f in map(files.get, names)] == [
        ("12", False, 345, "o_sample_12_345_feedback.html"),
        ("12", True, 1346, "o_sample_12_1346_feedback.html"),
        ("anon_aB3xZ", True, 347, "anon_aB3xZ_347_feedback.html"),
        ("13", False, None, ""),
    ]


def test_moodle_forms_and_online_text(write):
    files = {
        "Ann_1_assignsubmission_file/a.ipynb": NB,
        "Ann_1_assignsubmission_onlinetext/onlinetext.html": b"<p>",
        "Bo_2_assignsubmission_file_/a.ipynb": NB,
        "Cy_3_assignsubmission_file_a.ipynb": NB,
        "Di_4_assignsubmission_onlinetext/onlinetext.html": b"<p>",
    }
    assert [file.feedback_name for file in survey(write(files)).files] == [
        "Ann_1_assignsubmission_file/feedback.html",
        "Bo_2_assignsubmission_file_/feedback.html",
        "Cy_3_assignsubmission_file_feedback.html",
        "Di_4_assignsubmission_onlinetext/feedback.html",
    ]


def test_blackboard_attempts_and_missing_receipts(write):
    files = {
        "ps_1_a_b_attempt_2026-09-24-21-26-03.txt": b"Name: Ann (Annie) Sample (a_b)\r\n",
        "ps_1_a_b_attempt_2026-09-24-21-26-03_a.ipynb": NB,
        "ps_1_a_b_attempt_2026-10-01-08-00-00_a.ipynb": NB,
        "ps_1_a_b_attempt_2026-10-02-08-00-00_a.pdf": b"%PDF",
        "ps_1_c_d_attempt_2026-09-24-21-26-03_a.ipynb": NB,
    }
    download = survey(write(files))
    first, second, other = download.files
    assert (first.sender, other.sender.id) == (Sender("blackboard", "a_b", "Ann (Annie) Sample"), "c_d")
    assert first.order < second.order
    assert second.time == datetime(2026, 10, 1, 8).astimezone()
    assert ["last attempt holds no notebook" in why for _, why in download.problems] == [True]


def test_a_blackboard_username_is_not_guessed(write):
    download = survey(write({"ps_1_a_b_attempt_2026-09-24-21-26-03_a.ipynb": NB}))
    assert (download.files, len(download.problems)) == ([], 1)


@pytest.mark.parametrize("numbers", ["{}-900", "900-{}"])
def test_brightspace_namesakes_stay_apart(write, numbers):
    files = {
        f"{numbers.format(101)} - Ann Sample - Sep 24, 2026 926 PM/a.ipynb": NB,
        f"{numbers.format(102)} - Ann Sample - Sep 24, 2026 1205 AM - a.ipynb": NB,
        f"{numbers.format(103)} - Bo Sample-Two - 24 septembre 2026 2126/a.ipynb": NB,
    }
    assert [(f.sender.id, f.sender.name, f.time) for f in survey(write(files)).files] == [
        ("101", "Ann Sample", datetime(2026, 9, 24, 21, 26).astimezone()),
        ("102", "Ann Sample", datetime(2026, 9, 24, 0, 5).astimezone()),
        ("103", "Bo Sample-Two", None),
    ]


def test_gradescope_groups_and_submissions_without_a_submitter(write):
    index = b"""---
submission_1:
  :submitters:
  - {":name": Ann, ":sid": 007, ":email": ann@example.edu}
  - :name: Bo
    :sid:
    :email: bo@example.edu
  :created_at: 2026-09-24 21:26:03.000000000 Z
submission_2:
  :submitters: []
submission_3:
  :submitters:
  - {":name": Cy, ":sid": 9}
"""
    files = {"submission_metadata.yml": index, "submission_1/a.ipynb": NB, "submission_2/a.ipynb": NB}
    download = survey(write(files))
    time = datetime(2026, 9, 24, 21, 26, 3, tzinfo=UTC)
    assert [(f.sender.id, f.time) for f in download.files] == [("007", time), ("bo@example.edu", time)]
    assert [subject for subject, _ in download.problems] == ["Cy (9)", "submission_2"]


def test_a_course_folder_and_its_submitted_folder(tmp_path):
    files = {
        "submitted/ann/ps1/a.ipynb": NB,
        "submitted/ann/ps1/timestamp.txt": b"2026-09-24 21:26:03.000000 UTC\n",
        "submitted/ann/ps2/a.pdf": b"%PDF",
        "release/ps1/a.ipynb": NB,
    }
    write_folder(tmp_path, files)
    for path in tmp_path, tmp_path / "submitted":
        download = survey(path)
        assert (download.system, download.problems, who(path)) == ("nbgrader", [], ["ann", "ann"])
        assert [file.time for file in download.files] == [datetime(2026, 9, 24, 21, 26, 3, tzinfo=UTC), None]


def test_notebooks_under_any_name_and_what_comes_in_their_place(write):
    files = {
        "ann/answers": b"\xef\xbb\xbf" + NB,
        "ann/answers.pdf": b"%PDF",
        "ann/settings.json": b'{"a": 1}',
        "bo/work.zip": zip_bytes({"w/a.ipynb": notebook("bo"), "__MACOSX/w/._a.ipynb": b"", "x.csv": b"1"}),
        "cy/a.py": b"x = 1",
        "di/work.zip": b"PK\x03\x04",
        "ed/": b"",
        "flo/.DS_Store": b"",
        "notes.pdf": b"%PDF",
        "grades.csv": b"id,grade",
    }
    path = write(files)
    found = contents(path)
    assert "damaged" in found.pop("di")
    assert found == {"ann": files["ann/answers"], "bo": notebook("bo"), "cy": b"x = 1"}
    assert len(survey(path).files) == 4
    assert sorted(subject for subject, _ in survey(path).problems) == ["ed", "flo", "notes.pdf"]


def test_names_from_macos_and_windows_zips(tmp_path):
    decomposed = unicodedata.normalize("NFD", "Zoë").encode()
    content = zip_bytes({"#####/a.ipynb": NB, "bo\\a.ipynb": NB}).replace(b"#####", decomposed)
    (tmp_path / "a.zip").write_bytes(content)
    assert who(tmp_path / "a.zip") == ["Zoë", "bo"]


def test_a_bad_member_spoils_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in "good/a.ipynb", "../out.ipynb", "/abs/a.ipynb", "locked/a.ipynb":
            archive.writestr(name, NB)
        archive.getinfo("locked/a.ipynb").flag_bits |= 1
        archive.writestr("big/a.ipynb", b" " * 1001)
        archive.writestr("corrupt/a.ipynb", b"original")
        archive.writestr("bzip/a.ipynb", NB, zipfile.ZIP_BZIP2)
        link = zipfile.ZipInfo("link/a.ipynb")
        link.external_attr = stat.S_IFLNK << 16
        archive.writestr(link, "../good/a.ipynb")
    (tmp_path / "a.zip").write_bytes((tmp_path / "a.zip").read_bytes().replace(b"original", b"modified"))
    found = contents(tmp_path / "a.zip")
    assert found.pop("good") == NB
    causes = dict(big="limit", corrupt="damaged", link="link", locked="encrypted", bzip="compression")
    assert {student: causes[student] in why for student, why in found.items()} == dict.fromkeys(causes, True)
    assert [path for path, _ in survey(tmp_path / "a.zip").problems] == ["../out.ipynb", "/abs/a.ipynb"]


def test_links_in_a_folder_are_not_followed(tmp_path):
    root = write_folder(tmp_path / "in", {"ann/a.ipynb": NB, "bo/": b""})
    (root / "bo/a.ipynb").symlink_to(root / "ann/a.ipynb")
    (root / "cy").symlink_to(root / "ann")
    assert "link" in contents(root)["bo"]
    assert [(path, "link" in why) for path, why in survey(root).problems] == [("cy", True)]


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_UNPACKED_BYTES"])
def test_a_download_over_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(reading, limit, 2)
    with pytest.raises(Refusal, match="holds over"):
        survey(write_zip(tmp_path / "a.zip", {f"s{i}/a.ipynb": NB for i in range(3)}))


def test_a_students_zip_over_a_limit_is_refused_alone(write):
    crowded = zip_bytes({f"{i}.ipynb": NB for i in range(51)})
    found = contents(write({"ann/a.ipynb": NB, "bo/a.zip": crowded}))
    assert found["ann"] == NB
    assert "over 50 notebooks" in found["bo"]


@pytest.mark.parametrize(
    ("name", "cause"), [("missing", "not exist"), ("empty", "no submissions"), ("cut.zip", "cut short")]
)
def test_a_download_that_cannot_be_used(tmp_path, name, cause):
    write_folder(tmp_path, {"empty/": b"", "cut.zip": zip_bytes({"a.ipynb": NB})[:40]})
    with pytest.raises(Refusal, match=cause):
        survey(tmp_path / name)


def test_files_can_be_read_from_many_threads(tmp_path):
    files = {f"s{i}/a.ipynb": notebook(str(i) * 5000) for i in range(100)}
    with collect(write_zip(tmp_path / "a.zip", files)) as download, ThreadPoolExecutor(8) as pool:
        assert dict(pool.map(lambda file: (file.origin, file.read()), download.files)) == files


@settings(max_examples=300)
@given(system=st.sampled_from(SYSTEMS), damage=st.dictionaries(st.integers(0, 2000), st.integers(0, 255)))
def test_a_damaged_zip_never_gives_a_traceback_or_wrong_bytes(tmp_path, system, damage):
    content = bytearray(zip_bytes(download_files(system, dict.fromkeys(enrol(NAMES[:2]), NB))))
    for position, byte in damage.items():
        content[position % len(content)] = byte
    (tmp_path / "a.zip").write_bytes(content)
    with suppress(Refusal), collect(tmp_path / "a.zip") as download:
        for file in download.files:
            assert not file.origin.endswith(".ipynb") or file.read() == NB


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2027-02-01 17:00", datetime(2027, 2, 1, 17).astimezone()),
        ("2027-02-01", datetime(2027, 2, 1, 23, 59, 59, 999999).astimezone()),
        ("2027-02-01T00:00Z", datetime(2027, 2, 1, tzinfo=UTC)),
        ("1 Feb 2027 5pm UTC+2", datetime(2027, 2, 1, 15, tzinfo=UTC)),
        ("2027-07-01 17:00 America/New_York", datetime(2027, 7, 1, 21, tzinfo=UTC)),
        ("13/02/2027 09:00 -05:00", datetime(2027, 2, 13, 14, tzinfo=UTC)),
    ],
)
def test_due_dates(text, expected):
    assert parse_due(text) == expected


@pytest.mark.parametrize(
    "text",
    ["01/02/2027", "1.2.2027 9:00", "13/02/27", "Feb 1", "Friday", "", "2027-13-01", "2027-02-01 9:00 IST"],
)
def test_doubtful_due_dates_are_refused(text):
    with pytest.raises(Refusal, match="Write it like"):
        parse_due(text)


@pytest.mark.parametrize("student", ["ann", "12345", "a_b-2", "ann.sample@example.edu", "S1234567"])
def test_ordinary_ids_are_their_own_folder_names(student):
    assert folder_name(student) == student


@given(st.text())
def test_folder_names_are_safe_and_distinct(text):
    ids = {text, "Smith, Jr.", "=1+1", "../x", "Zoë", "Zoe", "zoe", "a*b", "CON", "con.x", "a.", "x" * 300}
    ids |= {folder_name(student) for student in ids}
    names = {folder_name(student).lower() for student in ids}
    assert len(names) == len(ids)
    for name in names:
        assert re.fullmatch(r"[a-z0-9][a-z0-9_.@-]{0,99}(?<!\.)", name)
        assert name.split(".")[0] != "con"


def test_csv_text_stays_text_and_numbers_stay_numbers(tmp_path):
    row = ["=1+1", " @x", "-1+1", "\tx", "Smith, Jr.", "a\nb", "Zoë", -1.5, 3.0, 0.1 + 0.2, 7, None]
    write_csv(tmp_path / "a.csv", ["+h"], [row])
    assert list(csv.reader(io.StringIO((tmp_path / "a.csv").read_text("utf-8")))) == [
        ["'+h"],
        ["'=1+1", "' @x", "'-1+1", "'\tx", "Smith, Jr.", "a\nb", "Zoë", "-1.5", "3", "0.3", "7", ""],
    ]


def test_the_feedback_zip_keeps_every_named_page(tmp_path):
    write_folder(tmp_path, {"1": b"one", "2": b"two"})
    name = "Zoë_1_assignsubmission_file/feedback"
    pages = [(f"{name}.html", tmp_path / "1"), (f"{name}.html", tmp_path / "2")]
    write_feedback_zip(tmp_path / "out.zip", pages)
    (tmp_path / "2").write_bytes(b"new")
    write_feedback_zip(tmp_path / "out.zip", pages)
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        found = {member: archive.read(member) for member in archive.namelist()}
    assert found == {f"{name}.html": b"one", f"{name}-2.html": b"new"}
