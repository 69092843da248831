"""Other people's formats: downloads in from an LMS, and grades back into its sheets. Nothing here opens a lesson."""

from reglab.staff.lms.download import collect
from reglab.staff.lms.model import Download, Earned, Problem, Sender, Submitted
from reglab.staff.lms.owners import read_groups, with_owners
from reglab.staff.lms.sheets import Sheet, same_grade

__all__ = [
    "Download", "Earned", "Problem", "Sender", "Sheet", "Submitted",
    "collect", "read_groups", "same_grade", "with_owners",
]  # fmt: skip
