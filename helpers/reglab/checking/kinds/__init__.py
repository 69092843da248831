"""The kinds of exercise. Each has a module of its name, which says how it is attempted and judged."""

from reglab.checking.key import Key
from reglab.checking.kinds import (
    choice,
    derivation,
    formula,
    function,
    groups,
    number,
    problem,
    proof,
    reasons,
    simulation,
    written,
)
from reglab.checking.kinds.base import Kind

KINDS: dict[str, Kind] = {
    module.__name__.rpartition(".")[2]: module.KIND
    for module in (choice, derivation, formula, function, groups, number, problem, proof, reasons, simulation, written)
}


def kind_of(key: Key) -> Kind:
    """The kind of exercise that a key is for."""
    return KINDS[key.task.kind]
