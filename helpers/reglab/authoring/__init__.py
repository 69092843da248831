"""From solutions and records to notebooks and keys. A record module imports its types from here."""

from reglab.authoring.records import (
    Choice,
    Derivation,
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
from reglab.checking.derivation.declarations import Defined, Fixed, Random, Smooth

__all__ = [
    "Choice", "Defined", "Derivation", "Fixed", "Formula", "Function", "Groups", "Mistake", "Number", "Proof", "Random",
    "Reason", "Reasons", "Right", "Simulation", "Smooth", "Step", "Written", "Wrong", "draws_follow", "named",
    "share_of",
]  # fmt: skip
