"""The ideas that a true step uses: the switches without which it fails."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation.evaluation import Workspace
from reglab.checking.derivation.expressions import Node
from reglab.checking.derivation.setting import Setting

LAWS = {
    ex.ADAM: "Adam's law",
    ex.KNOWN: "taking out what is known",
    ex.CYCLIC: "the rules for traces",
    ex.INVERSE: "the rules for inverses",
}
ROUTINE = {
    ex.CALCULUS: "differentiating",
    ex.VARIANCE: "the rules for variance and covariance",
    ex.LOGS: "the rules for log and exp",
    ex.LINEARITY: "linearity of expectation",
}
"""Named as reasons, but never counted against a step."""
PROGRESS = ("laws and assumptions", "linearity", "definitions", "expanding")
"""What takes a line away from the start or the end. Each level of leniency admits one more."""


@dataclass(frozen=True)
class Result:
    """Something already proved, in the course or higher up in the answer, which counts as one idea."""

    name: str
    ideas: frozenset[str]
    subjects: Sequence[Node]
    """The expressions that it says something about."""
    steps: int = 0
    """For a student's own chain, the number of its steps that make progress."""


def is_definition(switch: str) -> bool:
    """Whether the switch is a definition, and not a law or an assumption."""
    return switch.startswith("definition ")


def progress_switches(setting: Setting, leniency: int) -> frozenset[str]:
    """The switches that are off in the world where lines that differ only by padding are still equal."""
    definitions = set(filter(is_definition, setting.reasons))
    first = {*LAWS, *ROUTINE, *setting.reasons} - definitions - {ex.LINEARITY}
    levels = [first, {ex.LINEARITY}, definitions - setting.notation, {ex.EXPANDING}]
    return frozenset().union(*levels[: leniency + 1])


def ideas_used(space: Workspace, a: Node, b: Node) -> frozenset[str]:
    """A set of switches that is enough for a true step, and from which none can be spared."""
    setting, present = space.world.setting, a.switches | b.switches
    # Where there are two routes, the one that is tried last is kept.
    candidates = [each for each in (*LAWS, *reversed(setting.reasons)) if each in present]
    spared = _spared(space, a, b, frozenset(), candidates)
    used = frozenset(candidates) - spared
    # An assumption or a law may lean on routine rules in a way that a reader would not call using them.
    routine = [ex.CALCULUS] if cost(used) else list(ROUTINE)
    for switch in (each for each in routine if each in present):
        if space.equal(a, b, spared | {switch}):
            spared |= {switch}
        else:
            used |= {switch}
            if switch != ex.LOGS:
                break
    return used


def _spared(space: Workspace, a: Node, b: Node, spared: frozenset[str], candidates: list[str]) -> frozenset[str]:
    if not candidates or space.equal(a, b, spared.union(candidates)):
        return spared.union(candidates)
    for switch in candidates:
        if space.equal(a, b, spared | {switch}):
            spared |= {switch}
    return spared


def cost(ideas: Iterable[str]) -> int:
    """How many ideas count against a step. All that is assumed of one symbol is one idea."""
    return len({each.split()[-1] for each in ideas if each not in ROUTINE and not is_definition(each)})


def results_used(space: Workspace, a: Node, b: Node, ideas: frozenset[str], results: Iterable[Result]) -> list[Result]:
    """The results that share an idea with a step, and whose subject it rewrites."""
    before, after = ({part.key: part for part in ex.walk(tree)} for tree in (a, b))
    changed = [part for key, part in (before | after).items() if (key in before) != (key in after)]
    plain = progress_switches(space.world.setting, 2)

    def rewrites(subject: Node) -> bool:
        alike = (part for part in changed if part.shape == subject.shape and part.op != "number")
        return any(space.equal(part, subject, plain) for part in alike)

    return [result for result in results if result.ideas & ideas and any(map(rewrites, result.subjects))]


def reason(setting: Setting, a: Node, b: Node, ideas: frozenset[str], results: Sequence[Result]) -> str:
    """Why a step holds, in words."""
    names = {**setting.reasons, **LAWS, **ROUTINE}

    def changes(*ops: str, conditional: bool = False) -> bool:
        counts = [sum(p.op in ops and (bool(p.name) or not conditional) for p in ex.walk(tree)) for tree in (a, b)]
        return counts[0] != counts[1]

    if changes("E") and changes("Var", "Cov"):
        names[ex.VARIANCE] = f"the definition of {'covariance' if changes('Cov') else 'variance'}"
    elif changes("E") and not any(part.op in ("Var", "Cov") for tree in (a, b) for part in ex.walk(tree)):
        names[ex.VARIANCE] = "the definition of variance"
    if changes("Var", "Cov", conditional=True) and changes("E", conditional=True) and ex.KNOWN not in ideas:
        names[ex.ADAM] = "Eve's law"
    left = ideas.difference(*(result.ideas for result in results))
    # A definition that the step reaches only through another one goes without saying.
    typed = {f"definition {part.name}" for tree in (a, b) for part in ex.walk(tree) if part.op == "symbol"}
    if typed & ideas:
        left = frozenset(each for each in left if each in typed or not is_definition(each))
    words = [*(result.name for result in results), *(name for switch, name in names.items() if switch in left)]
    return "; ".join(dict.fromkeys(words)) or (ROUTINE[ex.LINEARITY] if changes("E") else "algebra")
