"""Check that a line is equal to the one before it, and find the ideas that make it so."""

import itertools
from dataclasses import dataclass

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation import ideas
from reglab.checking.derivation.chains import Line
from reglab.checking.derivation.comparing import Comparer
from reglab.checking.derivation.expressions import CannotCheck, Node


@dataclass(eq=False)
class Step:
    """A line of an answer, with what has been found about the step that leads to it."""

    line: Line
    before: Node | None
    """The line before it, unless it begins a chain."""
    chain: int
    """The place, among all the steps, of the first line of its chain."""
    ideas: frozenset[str] = frozenset()
    note: str = ""
    """Its reason, as the card shows it."""
    look: str = "correct"
    """How the card marks it: correct, wrong, or partial for a leap."""
    luck: str = ""
    """The false move by which it was reached, if it is true only by luck."""


def add_step(compare: Comparer, steps: list[Step], line: Line) -> bool:
    """Add a line to `steps`, in a reading that makes it true if there is one, and say whether it is sound."""
    if not steps and (line.follows or _skips_the_start(compare, line)):
        steps.append(Step(Line(compare.start, 0, 0, False), None, 0))
        line.follows = True
    if not line.follows:
        if line.tree.key == compare.start.key:
            line.other_readings = ()
        steps.append(Step(line, None, len(steps)))
        return True
    last = steps[-1]
    before = last.line.tree
    if not compare.equal(before, line.tree):
        earlier = [before, *(last.line.other_readings if last.before is None else ())]
        pairs = itertools.product(earlier, [line.tree, *line.other_readings])
        fair = (pair for pair in pairs if pair[1] is line.tree or _sizes_carry_over(*pair))
        before, line.tree = next((pair for pair in fair if compare.equal(*pair)), (before, line.tree))
        last.line.tree = before
    if not ex.common_shape(before.shape, line.tree.shape):
        shapes = f"{ex.described(line.tree.shape)}, and the line before it is {ex.described(before.shape)}"
        raise CannotCheck(f"The shapes do not fit: this is {shapes}.", line.start, line.end)
    try:
        ex.free_indices(before, line.tree)
    except CannotCheck as error:
        raise CannotCheck(error.message, line.start, line.end) from None
    steps.append(Step(line, before, last.chain))
    if not compare.equal(before, line.tree):
        return False
    used = steps[-1].ideas = ideas.ideas_used(compare.space, before, line.tree)
    if ideas.is_lucky(compare.spaces, before, line.tree, used):
        steps[-1].luck = "has a wrong sign or factor, on a term that happens to be zero."
    elif ideas.splits_a_product(compare.space, before, line.tree, used):
        steps[-1].luck = "splits the mean of a product, as independence would allow. That was not given."
    return not steps[-1].luck


def _skips_the_start(compare: Comparer, line: Line) -> bool:
    """Whether a first line is the start with its definitions already put in."""
    start, tree = compare.start, line.tree
    laws = ideas.progress_switches(compare.setting, 1)
    return (
        compare.equal_without(start, tree, laws)
        and not compare.equal_without(start, tree, compare.beyond_algebra)
        and not compare.is_end(tree)
    )


def _sizes_carry_over(before: Node, reading: Node) -> bool:
    """Whether each identity matrix has the size of a matrix in the line before, so that tr(H) = tr(I) is false."""
    shapes = {part.shape for part in ex.walk(before)} | {ex.ANY_SQUARE, ("n", "n")}
    return all(part.shape in shapes for part in ex.walk(reading) if part.op == "identity")
