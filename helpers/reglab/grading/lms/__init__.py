"""The two ends of the grader: files in from an LMS, grades and feedback back out. Neither opens a lesson."""

from reglab.grading.lms.download import collect
from reglab.grading.lms.export import feedback_zip, folder_name, write_csv
from reglab.grading.lms.model import Download, FilledSheet, Score, Sender, Submitted
from reglab.grading.lms.sheets import fill_sheet
from reglab.grading.lms.times import parse_due

__all__ = [
    "Download",
    "FilledSheet",
    "Score",
    "Sender",
    "Submitted",
    "collect",
    "feedback_zip",
    "fill_sheet",
    "folder_name",
    "parse_due",
    "write_csv",
]
