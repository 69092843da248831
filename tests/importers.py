"""Read our sheets and feedback zips by the rules of each system's importer, written afresh from what its source shows.

Canvas: lib/gradebook_importer.rb, and `infer_comment_context_from_filename` in its assignment model. Moodle:
importgradeslib.php and importziplib.php under mod/assign/feedback. Blackboard's and Brightspace's source is not public,
so those two follow their documentation.
"""

import csv
import io
import re
import zipfile


def table(content, encoding="utf-8-sig", separator=","):
    header, *rows = csv.reader(io.StringIO(content.decode(encoding), newline=""), delimiter=separator)
    assert {len(row) for row in rows} == {len(header)}
    return header, rows


def canvas_grades(content, assignment_id):
    """By user id. The header must start with the student's columns, and a column is known by the id in its brackets."""
    header, rows = table(content, separator=";" if b";" in content.split(b"\n")[0] else ",")
    assert "Student" in header[0] and "ID" in header[1] and "Section" in header
    (at,) = (index for index, text in enumerate(header) if text.endswith(f"({assignment_id})"))
    return {row[1]: float(row[at].replace(",", ".")) for row in rows if row[at] and "Points Possible" not in row[0]}


def canvas_feedback(path, uploads):
    """By user id. The first two fields of digits are the user and an attachment, which must be that user's own."""
    with zipfile.ZipFile(path) as archive:
        numbers = {name: [part for part in name.split("_") if part.isdecimal()][:2] for name in archive.namelist()}
        return {
            user: archive.read(name).decode() for name, (user, upload) in numbers.items() if uploads[user] == upload
        }


def moodle_grades(content):
    """By participant. Three columns are required by name, and a grade above the maximum is skipped."""
    header, rows = table(content)
    who, grade, _, maximum = map(header.index, ["Identifier", "Grade", "Last modified (grade)", "Maximum grade"])
    given = {row[who][len("Participant ") :]: (float(row[grade]), float(row[maximum])) for row in rows if row[grade]}
    return {participant: points for participant, (points, most) in given.items() if 0 <= points <= most}


def moodle_feedback(path):
    """By participant or, in a group assignment, by group: the second field of a folder that names a plugin."""
    pages = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            _, number, *plugin = name.split("/")[0].split("_", 4)[:4]
            assert number.isdecimal() and plugin == ["assignsubmission", "file"] and number not in pages
            pages[number] = archive.read(name).decode()
    return pages


def blackboard_grades(content, column_id):
    """By username. A header without its |id would make a new column."""
    header, rows = table(content, "utf-16", "\t")
    (at,) = (index for index, text in enumerate(header) if re.search(rf"\|{column_id}$", text))
    return {row[header.index("Username")]: float(row[at]) for row in rows if row[at]}


def brightspace_grades(content, title):
    """By username. Every line must end in the indicator."""
    header, rows = table(content)
    assert header[-1] == "End-of-Line Indicator" and {row[-1] for row in rows} == {"#"}
    (at,) = (index for index, text in enumerate(header) if text.startswith(f"{title} Points Grade"))
    return {row[header.index("Username")].lstrip("#"): float(row[at]) for row in rows if row[at]}
