"""Run students' cells in confined, limited children of one warm process."""

from reglab.runner.sandbox.protocol import CellResult, Limits, Stopped
from reglab.runner.sandbox.session import Runner, Session

__all__ = ["CellResult", "Limits", "Runner", "Session", "Stopped"]
