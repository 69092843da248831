"""From solutions and records to notebooks and keys. A record module imports its types from here."""

from reglab.authoring.laws import draws_follow, result_follows, share_of
from reglab.authoring.records import (
    Choice,
    Formula,
    Function,
    Groups,
    Mistake,
    Number,
    Proof,
    Reason,
    Reasons,
    Right,
    Simulation,
    Step,
    Written,
    Wrong,
    named,
)

__all__ = [
    "Choice", "Formula", "Function", "Groups", "Mistake", "Number", "Proof", "Reason", "Reasons", "Right",
    "Simulation", "Step", "Written", "Wrong", "draws_follow", "named", "result_follows", "share_of",
]  # fmt: skip
