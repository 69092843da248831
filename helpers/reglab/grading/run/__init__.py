"""Run students' cells in confined, limited children of one warm process."""

from reglab.grading.run.protocol import CellResult, Limits, Stopped
from reglab.grading.run.session import Runner, Session

__all__ = ["CellResult", "Limits", "Runner", "Session", "Stopped"]
