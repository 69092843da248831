"""The two ends of the grader: files in from an LMS, grades and feedback back out. Neither opens a lesson."""

from reglab.staff.lms.download import collect
from reglab.staff.lms.export import feedback_zip, folder_name, write_csv
from reglab.staff.lms.model import Download, Earned, FilledSheet, Problem, Sender, Submitted
from reglab.staff.lms.sheets import Sheet, same_grade
from reglab.staff.lms.times import parse_due

__all__ = [
    "Download",
    "Earned",
    "FilledSheet",
    "Problem",
    "Sender",
    "Sheet",
    "Submitted",
    "collect",
    "feedback_zip",
    "folder_name",
    "parse_due",
    "same_grade",
    "write_csv",
]
