"""Give each true step its reason, and mark as a leap each one that does too much at once."""

import itertools

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation import ideas
from reglab.checking.derivation.comparing import Comparer
from reglab.checking.derivation.expressions import Node
from reglab.checking.derivation.ideas import Result
from reglab.checking.derivation.steps import Step

JUMP = "true, but this is the whole derivation in one step"


def explain(compare: Comparer, steps: list[Step]) -> None:
    """Set the note and the look of each step, all of which are true."""
    chains = [list(chain) for _, chain in itertools.groupby(steps, lambda step: step.chain)]
    ends = [compare.goal] if compare.goal else [s.line.tree for s in steps if compare.is_end(s.line.tree)]
    own: dict[int, Result] = {}
    # A second pass lets a step lean on a chain that is written below it.
    for chain in chains * 2:
        if chain[0].chain not in own:
            for step in chain[1:]:
                _explain_step(compare, steps, step, list(own.values()), ends)
            if chain[1:] and all(step.look == "correct" for step in chain):
                own[chain[0].chain] = _as_result(compare, chain)


def _as_result(compare: Comparer, chain: list[Step]) -> Result:
    """A chain without leaps, as a result that other chains may use."""
    name = f"your lines {chain[0].chain + 1} to {chain[0].chain + len(chain)}"
    trees = [step.line.tree for step in chain]
    moves = sum(not any(compare.only_padded(old, new) for old in trees[:n]) for n, new in enumerate(trees))
    used = frozenset().union(*(step.ideas for step in chain))
    return Result(name, used, [trees[0], trees[-1]], moves - 1)


def _explain_step(compare: Comparer, steps: list[Step], step: Step, own: list[Result], ends: list[Node]) -> None:
    """Find one step's reason, and whether it is a leap. `own` has the results of the student's other chains."""
    a, b = step.before or step.line.tree, step.line.tree
    usable = ideas.results_used(compare.space, a, b, step.ideas, [*own, *compare.results])
    if any(result in own for result in usable):
        # A conclusion may put several of the student's chains together.
        usable += [result for result in own if result not in usable and result.ideas & step.ideas]
    choices = (chosen for count in range(3) for chosen in itertools.combinations(usable[:8], count))

    def cost(chosen: tuple[Result, ...]) -> tuple[int, int]:
        left = step.ideas.difference(*(result.ideas for result in chosen))
        return len(chosen) + ideas.cost(left), len(left)

    chosen = min(choices, key=cost)
    # A result is named only where the step needs all that went into it.
    needed = [result for result in usable if result.ideas.difference(ideas.ROUTINE) <= step.ideas]
    named = [result for result in needed if result in chosen] or sorted(needed, key=lambda r: -len(r.ideas))[:1]
    step.note = "your abbreviation" if step.line.defines else ideas.reason(compare.setting, a, b, step.ideas, named)
    step.look = "correct"
    # Adam's law and taking out what is known are one move, where the step shows the conditioning.
    shown = any(part.op in ("E", "Var", "Cov") and part.name for tree in (a, b) for part in ex.walk(tree))
    left = step.ideas.difference(*(result.ideas for result in chosen))
    # Steps that were taken elsewhere count towards this one, and so does groundwork that it builds on.
    taken, start = sum(result.steps for result in usable), compare.start
    if taken or not any(part.key == start.key for tree in (a, b) for part in ex.walk(tree)):
        above = (each.line.tree for each in steps[: steps.index(step)])
        taken += 2 * any(
            compare.equal_without(line, start, compare.beyond_padding) and compare.is_groundwork(line, start)
            for line in above
        )
    if taken < 2 and compare.is_jump(a, b, ends):
        step.look, step.note = "partial", JUMP
    elif cost(chosen)[0] > compare.problem.ideas_per_step + (shown and left >= ex.CONDITIONING):
        step.look, step.note = "partial", f"true, but too much at once: {step.note}"
