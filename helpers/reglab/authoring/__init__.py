"""From solutions and records to notebooks and keys. A record module imports its types from here."""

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
from reglab.authoring.simulation_bands import draws_follow, share_of

__all__ = [
    "Choice", "Formula", "Function", "Groups", "Mistake", "Number", "Proof", "Reason", "Reasons", "Right",
    "Simulation", "Step", "Written", "Wrong", "draws_follow", "named", "share_of",
]  # fmt: skip
