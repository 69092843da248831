"""The ideas that a true step uses: the switches without which it fails."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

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
MAX_MENDS = 40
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
    """For a student's own chain, how many lines it reaches that are more than padding."""


def is_definition(switch: str) -> bool:
    """Whether the switch is a definition, and not a law or an assumption."""
    return switch.startswith("definition ")


@functools.lru_cache(maxsize=256)
def progress_switches(setting: Setting, leniency: int) -> frozenset[str]:
    """The switches that a step must need if it is to count as progress, at this level of `PROGRESS`."""
    definitions = set(filter(is_definition, setting.reasons))
    first = {*LAWS, *ROUTINE, *setting.reasons} - definitions - {ex.LINEARITY}
    levels = [first, {ex.LINEARITY}, definitions - setting.notation, {ex.EXPANDING}]
    return frozenset().union(*levels[: leniency + 1])


def ideas_used(space: Workspace, a: Node, b: Node) -> frozenset[str]:
    """A set of switches that is enough for a true step, and from which none can be spared."""
    setting, present = space.world.setting, a.switches | b.switches
    # Where there are two routes, the one that is tried last is kept.
    candidates = [each for each in (*LAWS, *reversed(setting.reasons)) if each in present]
    spared = _spared(space, a, b, candidates)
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


def _spared(space: Workspace, a: Node, b: Node, candidates: list[str]) -> frozenset[str]:
    """As many of the switches as can be turned off, in order, while the step still holds."""
    if not candidates or space.equal(a, b, frozenset(candidates)):
        return frozenset(candidates)
    spared: frozenset[str] = frozenset()
    for switch in candidates:
        if space.equal(a, b, spared | {switch}):
            spared |= {switch}
    return spared


def counted(ideas: Iterable[str]) -> frozenset[str]:
    """The ideas that count against a step, which are all but routine rules and definitions."""
    return frozenset(each for each in ideas if each not in ROUTINE and not is_definition(each))


def cost(ideas: Iterable[str]) -> int:
    """How many ideas count against a step. All that is assumed of one symbol is one idea."""
    return len({each.split()[-1] for each in counted(ideas)})


def is_lucky(spaces: Sequence[Workspace], a: Node, b: Node, used: frozenset[str]) -> bool:
    """Whether a step is true only because its wrong sign or factor is on something that is zero."""
    if not (needed := used.difference(ROUTINE)):
        return False
    old, new = np.hstack([space.sides(a, b, needed).reshape(2, -1) for space in spaces])
    if (
        abs(old @ new) > 1e-9
        and np.allclose(new, old * (old @ new) / (old @ old), rtol=1e-9, atol=1e-12)
        and not np.allclose(old, new)
    ):
        return True  # Without its ideas, the step only multiplies the whole line by a number.
    return spaces[0].once(_can_be_mended, a, b, needed)


def _can_be_mended(space: Workspace, a: Node, b: Node, needed: frozenset[str]) -> bool:
    """Whether the step would need fewer ideas with another sign or factor on one term."""
    mended = (each for each in islice(_rescaled(b), MAX_MENDS) if space.equal(a, each))
    return any(ideas_used(space, a, each).difference(ROUTINE) < needed for each in mended)


def splits_a_product(space: Workspace, a: Node, b: Node, used: frozenset[str]) -> bool:
    """Whether a true step takes the mean of a product apart, just as independence would, though none was given."""

    def splits(tree: Node) -> int:
        products = (part for part in ex.walk(tree) if part.op == "times")
        return sum(all(any(map(_is_mean, ex.walk(factor))) for factor in part.args) for part in products)

    needed = counted(used)
    tempting = (each for each in space.world.setting.not_given if each.startswith("if_independent"))
    return bool(needed) and splits(b) > splits(a) and any(space.equal(a, b, needed | {each}) for each in tempting)


def _is_mean(tree: Node) -> bool:
    return tree.op == "E" and not tree.name


def _rescaled(tree: Node, is_term: bool = False) -> Iterator[Node]:
    """The expression with one of its terms negated or doubled, in every way."""
    if is_term:
        yield ex.negative(tree)
        yield ex.times(ex.number("2"), tree)
    for place, argument in enumerate(tree.args):
        for changed in _rescaled(argument, tree.op in ("plus", "minus") or argument.op in ("plus", "minus")):
            args = (*tree.args[:place], changed, *tree.args[place + 1 :])
            yield ex.node(
                tree.op,
                *args,
                name=tree.name,
                index=tree.index,
                shape=tree.shape,
                free=tree.free,
                switches=tree.switches,
            )


def results_used(space: Workspace, a: Node, b: Node, ideas: frozenset[str], results: Iterable[Result]) -> list[Result]:
    """The results that a step may be using: it shares an idea with each, and rewrites or rearranges its equation."""
    before, after = ({part.key: part for part in ex.walk(tree)} for tree in (a, b))
    parts = before | after
    # A function's body has no value apart from its arguments.
    bodies = {inner.key for part in parts.values() if part.op == "at" for inner in ex.walk(part.args[0])}
    changed = [parts[key] for key in (before.keys() ^ after.keys()) - bodies]
    plain = progress_switches(space.world.setting, 2)

    def rewrites(subject: Node) -> bool:
        alike = (part for part in changed if part.shape == subject.shape and part.op != "number")
        return any(space.equal(part, subject, plain) for part in alike)

    def rearranges(result: Result) -> bool:
        """Whether the step is the result's equation with its terms moved about."""
        if result.steps < 2:
            return False
        (first, last), unproved = result.subjects, counted(result.ideas)
        gap, proved = np.subtract(*space.sides(a, b, unproved)), np.subtract(*space.sides(first, last, unproved))
        same_shape = gap.shape == proved.shape and not np.allclose(gap, 0)
        return same_shape and any(np.allclose(gap, factor * proved) for factor in (1, -1, 2, -2))

    sharing = [result for result in results if result.ideas & ideas]
    return [result for result in sharing if any(map(rewrites, result.subjects)) or rearranges(result)]


def reason(setting: Setting, a: Node, b: Node, ideas: frozenset[str], results: Sequence[Result]) -> str:
    """Why a step holds, in words."""
    names = {**setting.reasons, **LAWS, **ROUTINE}
    parts = ex.walk(a), ex.walk(b)
    moments = [[part for part in side if part.op in ("E", "Var", "Cov")] for side in parts]

    def changes(*ops: str, conditional: bool = False) -> bool:
        counts = [sum(p.op in ops and (bool(p.name) or not conditional) for p in side) for side in moments]
        return counts[0] != counts[1]

    if changes("E") and changes("Var", "Cov"):
        names[ex.VARIANCE] = f"the definition of {'covariance' if changes('Cov') else 'variance'}"
    elif changes("E") and not any(part.op in ("Var", "Cov") for side in moments for part in side):
        names[ex.VARIANCE] = "the definition of variance"
    if changes("Var", "Cov", conditional=True) and changes("E", conditional=True) and ex.KNOWN not in ideas:
        names[ex.ADAM] = "Eve's law"
    left = ideas.difference(*(result.ideas for result in results))
    # A definition that the step reaches only through another one goes without saying.
    typed = {f"definition {part.name}" for side in parts for part in side if part.op == "symbol"}
    if typed & ideas:
        left = frozenset(each for each in left if each in typed or not is_definition(each))
    words = [*(result.name for result in results), *(name for switch, name in names.items() if switch in left)]
    return "; ".join(dict.fromkeys(words)) or (ROUTINE[ex.LINEARITY] if changes("E") else "algebra")
