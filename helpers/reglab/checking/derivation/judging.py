"""Judge an answer: is every step true, is each small enough, and do they lead from the start to the end?"""

import itertools

import numpy as np
from msgspec.structs import replace

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation import ideas
from reglab.checking.derivation.chains import MAX_CHARACTERS, read_lines
from reglab.checking.derivation.comparing import Comparer, prepared
from reglab.checking.derivation.counterexamples import counterexample, near_miss, only_order_differs
from reglab.checking.derivation.declarations import Problem
from reglab.checking.derivation.expressions import CannotCheck, Node
from reglab.checking.derivation.leaps import JUMP, explain
from reglab.checking.derivation.spelling import with_backslashes
from reglab.checking.derivation.steps import Step, add_step
from reglab.checking.derivation.typesetting import latex
from reglab.checking.verdict import MarkedCode, Row, Verdict

LEAP_SHARE = 0.5
BEGUN_SHARE = 0.25


def judge_text(problem: Problem, text: str) -> Verdict:
    """The verdict on a typed derivation."""
    if len(text) > MAX_CHARACTERS:
        return Verdict("wrong", f"A derivation may have at most {MAX_CHARACTERS} characters.", diagnosis="form")
    text = with_backslashes(text)
    steps: list[Step] = []
    with np.errstate(all="ignore"):
        compare = Comparer(prepared(problem))
        try:
            verdict = _verdict(compare, steps, text)
        except CannotCheck as error:
            verdict = _cannot_check(compare, steps, text, error)
    return replace(verdict, rows=[_row(step, text, problem.start) for step in steps])


def _verdict(compare: Comparer, steps: list[Step], text: str) -> Verdict:
    """Add the lines to `steps` as far as the first false one, and give the verdict without its rows."""
    for line in read_lines(text, compare.setting.vocabulary):
        if not add_step(compare, steps, line):
            return _false_step(compare, steps)
    if not steps:
        return Verdict("blank")
    explain(compare, steps)
    return _conclusion(compare, steps)


def _conclusion(compare: Comparer, steps: list[Step]) -> Verdict:
    """The verdict on an answer whose every step is true."""
    for step, following in itertools.zip_longest(steps, steps[1:]):
        alone = step.before is None and not (following and following.before)
        if alone and len(steps) > 1 and (step is not steps[0] or not steps[2:]):
            message = "This line stands alone. To continue a chain, begin it with `=`."
            raise CannotCheck(message, step.line.start, step.line.end)
    reached = _reached(compare, steps)
    finished = any(compare.is_end(step.line.tree) for step in reached)
    leaps = [number for number, step in enumerate(steps, 1) if step.look == "partial"]
    moves = sum(not compare.only_padded(s.before, s.line.tree) for s in reached if s.before)
    if leaps and any(compare.is_end(step.line.tree) for step in _reached(compare, steps, by_leaps=False)):
        for number in leaps:
            steps[number - 1].look, steps[number - 1].note = "correct", "true, and not needed"
    elif leaps:
        jumped = any(step.note == JUMP for step in steps)
        share = LEAP_SHARE if finished and not jumped else BEGUN_SHARE * (finished and not compare.goal)
        message = (
            f"Every line is true, but the step to line {leaps[0]} is a leap. "
            f"Write a line between lines {leaps[0] - 1} and {leaps[0]} that uses one idea."
        )
        return Verdict("partial", message, diagnosis="leap", share=share)
    if finished and compare.problem.by_definition and not any(_is_in_means(step.line.tree) for step in reached):
        message = "This quotes the rule that is to be proved. Go through the definition, with `E[...]`."
        return Verdict("partial", message, diagnosis="leap", share=BEGUN_SHARE)
    if finished:
        return Verdict("correct", share=1)
    if not reached:
        message = f"Nothing here is false, but no chain begins or ends at ${latex(compare.start)}$."
    elif compare.goal:
        message = f"Right so far. Carry on until you reach ${latex(compare.goal)}$."
    else:
        names = ", ".join(f"`{each}`" for each in compare.problem.ending_in)
        message = f"Right so far. Carry on until the last line uses nothing but {names}."
    return Verdict("partial", message, diagnosis="unfinished", share=BEGUN_SHARE * bool(moves))


def _reached(compare: Comparer, steps: list[Step], by_leaps: bool = True) -> list[Step]:
    """The lines of every chain that is joined to the start, directly or through other chains."""
    chains: list[list[Step]] = []
    for step in steps:
        if step.before is None or not (by_leaps or step.look == "correct"):
            chains.append([])
        chains[-1].append(step)
    trees, joined = [compare.start], []
    for tree in trees:
        for chain in list(chains):
            if any(compare.equal_without(tree, step.line.tree, compare.beyond_algebra) for step in chain):
                chains.remove(chain)
                joined += chain
                trees += [step.line.tree for step in chain]
    return joined


def _is_in_means(line: Node) -> bool:
    """Whether a line is written with expectations, and with no variance or covariance."""
    return {part.op for part in ex.walk(line)} & {"E", "Var", "Cov"} == {"E"}


def _false_step(compare: Comparer, steps: list[Step]) -> Verdict:
    """The verdict on an answer whose latest step is false, or true only by luck."""
    step = steps.pop()
    explain(compare, steps)
    steps.append(step)
    a, b, number = step.before or step.line.tree, step.line.tree, len(steps)
    step.look, step.note = "wrong", f"does not follow from line {number - 1}"
    if step.luck:
        step.note = "the right value, by luck"
        return Verdict("wrong", f"Line {number} {step.luck}", diagnosis="false_step")
    mistake, note = near_miss(compare.spaces, a, b)
    if only_order_differs(a, b):
        mistake, note = "assumed_commuting", "It only reorders a product, and the order of matrices matters."
    elif mistake:
        note += " That was not given."
    elif not all(np.isfinite(space.under(frozenset()).value(b)).all() for space in compare.spaces):
        note = "It is not always defined: look at what it divides by, inverts, or takes a log or a root of."
    return Verdict(
        "wrong",
        f"Line {number} is not equal to line {number - 1}. {note}".strip(),
        mistake=mistake,
        diagnosis="" if mistake else "false_step",
        evidence=counterexample(compare.setting, a, b, (f"line {number - 1}", f"line {number}")),
    )


def _cannot_check(compare: Comparer, steps: list[Step], text: str, error: CannotCheck) -> Verdict:
    """The verdict on an answer that cannot be checked to its end."""
    code = []
    if error.start >= 0:
        begins = text.rfind("\n", 0, error.start) + 1
        line = text[begins:].partition("\n")[0]
        code = [MarkedCode(line, error.start - begins, min(error.end - begins, len(line)))]
    for step in steps:
        if step.before and not step.note:
            step.note = ideas.reason(compare.setting, step.before, step.line.tree, step.ideas, [])
    return Verdict("wrong", error.message, diagnosis="form", code=code)


def _row(step: Step, text: str, start: str) -> Row:
    """A line as the card shows it. A first line that was not typed is the exercise's `start`."""
    sign, line = "= " * (step.before is not None), step.line
    typed = " ".join(text[line.start : line.end].split()) or start
    return Row(sign + latex(line.tree), sign + typed, step.note, step.look)
