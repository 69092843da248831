"""Model-written LMS downloads and grade sheets, shaped after each system's published format.

    sample = write_sample("canvas", tmp_path, {"Ann Sample": notebook_bytes}, absent=["Bo Sample"])

gives `sample.download` (a zip), `sample.sheet`, `sample.ids` (name -> Sender.id) and `sample.grades(filled)`.
"""

import codecs
import csv
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

import yaml

SYSTEMS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope", "nbgrader", "folder")
SHEET_SYSTEMS = SYSTEMS[:4]


@dataclass(frozen=True)
class Student:
    name: str
    index: int

    @property
    def number(self):
        return str(4700 + self.index)

    @property
    def sid(self):
        return f"{90000 + self.index:08}"

    @property
    def username(self):
        return f"sample_{self.index}"

    @property
    def email(self):
        return f"{self.username}@example.edu"

    @property
    def last_first(self):
        first, _, last = self.name.rpartition(" ")
        return [last, first]

    @property
    def in_path(self):
        return self.name.replace("/", "")

    def id(self, system):
        special = {"blackboard": self.username, "nbgrader": self.username, "gradescope": self.sid}
        return self.in_path if system == "folder" else special.get(system, self.number)


@dataclass(frozen=True)
class Sample:
    download: Path
    sheet: Path  # Gradescope, nbgrader and plain folders get a plain sheet
    ids: dict[str, str]
    column: str

    def grades(self, filled):
        """Name -> the text of the grade cell in a filled copy of the sheet."""
        utf16 = filled.startswith(codecs.BOM_UTF16_LE)
        text = io.StringIO(filled.decode("utf-16" if utf16 else "utf-8-sig"), newline="")
        rows = list(csv.DictReader(text, delimiter="\t" if utf16 else ","))[-len(self.ids) :]
        return {name: row[self.column] for name, row in zip(self.ids, rows, strict=True)}


def write_sample(system, folder, notebooks, *, absent=(), title="ps1", maximum=10, filename="ps1.ipynb"):
    students = enrol([*notebooks, *absent])
    files = download_files(system, {s: notebooks[s.name] for s in students if s.name in notebooks}, filename)
    sheet = Path(folder) / f"{system}.{'xls' if system == 'blackboard' else 'csv'}"
    download = write_zip(Path(folder) / f"{system}.zip", files)
    rows, column = sheet_rows(system, students, title, maximum)
    sheet.write_bytes(sheet_bytes(system, rows))
    return Sample(download, sheet, {student.name: student.id(system) for student in students}, column)


def enrol(names):
    return [Student(name, index) for index, name in enumerate(names, 1)]


def download_files(system, notebooks, filename="ps1.ipynb"):
    """Path -> bytes, for {Student: notebook}."""
    files, metadata = {}, {}
    for s, content in notebooks.items():
        attempt = f"Problem_set 1_{s.username}_attempt_2026-09-24-21-26-03"
        sortable = re.sub(r"\W", "", "".join(s.last_first)).lower()
        path = {
            "canvas": f"{sortable}_{s.number}_{980000 + s.index}_",
            "moodle": f"{s.in_path}_{s.number}_assignsubmission_file/",
            "blackboard": f"{attempt}_",
            "brightspace": f"{s.number}-2557369 - {s.in_path} - Sep 24, 2026 926 PM/",
            "gradescope": f"assignment_1_export/submission_{s.number}/",
            "nbgrader": f"submitted/{s.username}/ps1/",
            "folder": f"{s.in_path}/",
        }[system]
        files[path + filename] = content
        if system == "blackboard":
            files[f"{attempt}.txt"] = f"Name: {s.name} ({s.username})\nAssignment: Problem_set 1\n".encode()
        if system == "nbgrader":
            files[f"{path}timestamp.txt"] = b"2026-09-24 21:26:03.000000 UTC"
        metadata[f"submission_{s.number}"] = {
            ":submitters": [{":name": s.name, ":sid": s.sid, ":email": s.email}],
            ":created_at": "2026-09-24 21:26:03.000000000 -07:00",
        }
    if system == "gradescope":
        files["assignment_1_export/submission_metadata.yml"] = yaml.safe_dump(metadata).encode()
    if system == "brightspace":
        files["index.html"] = b"<html></html>"
    return files


def sheet_rows(system, students, title="ps1", maximum=10):
    """The rows of an exported sheet with no grades yet, and the header of the grades' column."""
    if system == "canvas":
        column = f"{title} (5678)"
        top = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column, "Current Score"],
            ["    Points Possible", "", "", "", "", f"{maximum:.2f}", "(read only)"],
        ]
        rows = [[", ".join(s.last_first), s.number, s.sid, s.username, "A", "", "71.25"] for s in students]
    elif system == "moodle":
        column = "Grade"
        header = "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
        top = [(header + "Last modified (submission),Last modified (grade),Feedback comments").split(",")]
        rest = ["Submitted", "", f"{maximum:.2f}", "Yes", "Thursday, 24 September 2026, 9:26 PM", "-", ""]
        rows = [[f"Participant {s.number}", s.name, s.email, *rest] for s in students]
    elif system == "blackboard":
        column = f"{title} [Total Pts: {maximum} Score] |1281892"
        total = f"Total [Total Pts: up to {maximum} Score] |1281800"
        top = [["Last Name", "First Name", "Username", "Student ID", "Availability", total, column]]
        rows = [[*s.last_first, s.username, s.sid, "Yes", "0.00", ""] for s in students]
    elif system == "brightspace":
        column = f"{title} Points Grade <Numeric MaxPoints:{maximum}>"
        top = [["OrgDefinedId", "Username", "Last Name", "First Name", column, "End-of-Line Indicator"]]
        rows = [[f"#{s.sid}", f"#{s.username}", *s.last_first, "", "#"] for s in students]
    else:
        column = f"{title} (out of {maximum})"
        top = [["Student ID", "Username", "Name", column]]
        rows = [[s.sid, s.username, s.name, ""] for s in students]
    return top + rows, column


def sheet_bytes(system, rows):
    if system == "blackboard":
        return codecs.BOM_UTF16_LE + csv_text(rows, "\t", quoting=csv.QUOTE_ALL).encode("utf-16-le")
    return csv_text(rows).encode("utf-8-sig" if system == "moodle" else "utf-8")


def csv_text(rows, separator=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **dialect).writerows(rows)
    return text.getvalue()


def zip_bytes(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zip_bytes(files))
    return path


def write_folder(path, files):
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (path / name).mkdir(exist_ok=True)
        else:
            (path / name).write_bytes(data)
    return path
