"""Records: the marking schemes in autograde_tests/, with one class for each kind of exercise."""

from reglab.authoring.records.base import Answer, Record
from reglab.authoring.records.computed import Computed, Formula, Function, Mistake, Number, Simulation, named
from reglab.authoring.records.derivation import Derivation
from reglab.authoring.records.labelled import Choice, Groups, Proof, Reason, Reasons, Right, Step, Wrong
from reglab.authoring.records.written import Written

__all__ = [
    "Answer", "Choice", "Computed", "Derivation", "Formula", "Function", "Groups", "Mistake", "Number", "Proof",
    "Reason", "Reasons", "Record", "Right", "Simulation", "Step", "Written", "Wrong", "named",
]  # fmt: skip
