"""Judge an answer: is every step true, is each small enough, and do they lead from the start to the end?"""

import functools
import itertools
from dataclasses import dataclass, field

import msgspec
import numpy as np

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation import ideas
from reglab.checking.derivation.chains import MAX_CHARACTERS, Line, read_lines
from reglab.checking.derivation.counterexamples import counterexample, near_miss, only_order_differs
from reglab.checking.derivation.declarations import Problem
from reglab.checking.derivation.evaluation import Workspace
from reglab.checking.derivation.expressions import Node, Slip
from reglab.checking.derivation.ideas import Result
from reglab.checking.derivation.setting import Setting, read_setting
from reglab.checking.derivation.spelling import repaired
from reglab.checking.derivation.typesetting import latex
from reglab.checking.derivation.worlds import World, general_worlds
from reglab.checking.verdict import MarkedCode, Row, Verdict

LEAP_SHARE = 0.5
BEGUN_SHARE = 0.25


@dataclass(frozen=True)
class Prepared:
    """All that can be worked out before an answer is seen."""

    setting: Setting
    worlds: list[World]
    start: Node
    goal: Node | None
    allowed: list[Node]
    results: list[Result]


@functools.lru_cache(maxsize=128)
def _prepared(encoded: bytes) -> Prepared:
    problem = msgspec.json.decode(encoded, type=Problem)
    setting = read_setting(problem)
    worlds = general_worlds(setting)
    space, results = Workspace(worlds[0]), []
    for name, equations in problem.results:
        for left, right in map(setting.sides, equations):
            if not space.equal(left, right):
                raise ValueError(f"the result {name!r} does not follow from the declarations")
            results.append(Result(name, ideas.ideas_used(space, left, right), [left]))
    goal = setting.read(problem.goal) if problem.goal else None
    allowed = [setting.read(each) for each in problem.ending_in if each not in setting.vocabulary.parameters]
    return Prepared(setting, worlds, setting.read(problem.start), goal, allowed, results)


def prepared(problem: Problem) -> Prepared:
    """The problem, read once however many answers are judged."""
    return _prepared(msgspec.json.encode(problem))


@dataclass(eq=False)
class Step:
    """A line that has been found true."""

    line: Line
    before: Node | None
    chain: int
    ideas: frozenset[str] = frozenset()
    note: str = ""
    look: str = "correct"
    luck: str = ""
    """The false move by which it was reached, if it is true only by luck."""


def _sizes_carry_over(before: Node, reading: Node) -> bool:
    """Whether each identity matrix has the size of a matrix in the line before, so that tr(H) = tr(I) is false."""
    shapes = {part.shape for part in ex.walk(before)} | {ex.ANY_SQUARE, ("n", "n")}
    return all(part.shape in shapes for part in ex.walk(reading) if part.op == "identity")


def _is_in_means(line: Node) -> bool:
    """Whether a line is written with expectations, and with no variance or covariance."""
    return {part.op for part in ex.walk(line)} & {"E", "Var", "Cov"} == {"E"}


@dataclass
class Judging:
    """The judging of one answer."""

    task: Prepared
    text: str
    steps: list[Step] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.setting, self.problem = self.task.setting, self.task.setting.problem
        self.spaces = [Workspace(world) for world in self.task.worlds]
        self.space = self.spaces[0]
        self.padding = ideas.progress_switches(self.setting, self.problem.leniency)
        self.algebra = ideas.progress_switches(self.setting, max(self.problem.leniency, 2))

    def true(self, a: Node, b: Node) -> bool:
        """Whether two expressions are equal in every world."""
        return all(space.equal(a, b) for space in self.spaces)

    def alike(self, a: Node, b: Node, switches: frozenset[str]) -> bool:
        """Whether two expressions are equal, and are so without these switches."""
        return self.space.equal(a, b) and self.space.equal(a, b, switches) and self.true(a, b)

    def rows(self) -> list[Row]:
        """The lines so far, typeset."""
        rows = []
        for step in self.steps:
            sign, line = "= " * (step.before is not None), step.line
            typed = " ".join(self.text[line.start : line.end].split()) or self.problem.start
            rows.append(Row(sign + latex(line.tree), sign + typed, step.note, step.look))
        return rows

    def verdict(self) -> Verdict:
        """The verdict on the whole answer."""
        try:
            for line in read_lines(self.text, self.setting.vocabulary):
                if not self.add(line):
                    return self.false_step()
            if not self.steps:
                return Verdict("blank")
            self.explain()
            return self.conclusion()
        except Slip as slip:
            return self.slip(slip)

    def add(self, line: Line) -> bool:
        """Take the next line, in a reading that makes it true if there is one, and say whether it is sound."""
        if not self.steps and (line.follows or self.skips_the_start(line)):
            self.steps.append(Step(Line(self.task.start, 0, 0, False, iter(())), None, 0))
            line.follows = True
        if not line.follows:
            if line.tree.key == self.task.start.key:
                line.other_readings = iter(())
            self.steps.append(Step(line, None, len(self.steps)))
            return True
        last = self.steps[-1]
        before = last.line.tree
        if not self.true(before, line.tree):
            earlier = [before, *(last.line.other_readings if last.before is None else ())]
            pairs = itertools.product(earlier, [line.tree, *line.other_readings])
            fair = (pair for pair in pairs if pair[1] is line.tree or _sizes_carry_over(*pair))
            before, line.tree = next((pair for pair in fair if self.true(*pair)), (before, line.tree))
            last.line.tree = before
        if not ex.common_shape(before.shape, line.tree.shape):
            shapes = f"{ex.described(line.tree.shape)}, and the line before it is {ex.described(before.shape)}"
            raise Slip(f"The shapes do not fit: this is {shapes}.", line.start, line.end)
        try:
            ex.free_indices(before, line.tree)
        except Slip as slip:
            raise Slip(slip.message, line.start, line.end) from None
        self.steps.append(Step(line, before, last.chain))
        if not self.true(before, line.tree):
            return False
        used = self.steps[-1].ideas = ideas.ideas_used(self.space, before, line.tree)
        if ideas.is_lucky(self.spaces, before, line.tree, used):
            self.steps[-1].luck = "has a wrong sign or factor, on a term that happens to be zero."
        elif ideas.splits_a_product(self.space, before, line.tree, used):
            self.steps[-1].luck = "splits the mean of a product, as independence would allow. That was not given."
        return not self.steps[-1].luck

    def skips_the_start(self, line: Line) -> bool:
        """Whether a first line is the start with its definitions already put in."""
        start, tree = self.task.start, line.tree
        laws = ideas.progress_switches(self.setting, 1)
        return self.alike(start, tree, laws) and not self.alike(start, tree, self.algebra) and not self.is_end(tree)

    def is_end(self, tree: Node) -> bool:
        """Whether a line is the goal, or is the start's value in the symbols that were asked for."""
        if self.task.goal:
            return self.alike(tree, self.task.goal, self.algebra) or (
                self.alike(tree, self.task.goal, self.padding | {ex.LINEARITY})
                and not self.alike(tree, self.task.start, self.padding)
            )
        return self.in_allowed_symbols(tree) and self.true(tree, self.task.start)

    def in_allowed_symbols(self, tree: Node) -> bool:
        """Whether an expression is made of nothing but what a Find may end in."""
        if tree.stands_for in self.problem.ending_in:
            usual = [each.name for each in self.setting.vocabulary.parameters.get(tree.stands_for, ())]
            arguments = tree.args[1:] if tree.op == "at" else ()
            return all(each.stands_for in usual or self.in_allowed_symbols(each) for each in arguments)
        if tree.op in ("E", "Var", "Cov", "derivative"):
            return any(each.op == tree.op and self.alike(tree, each, self.algebra) for each in self.task.allowed)
        if tree.op in ("symbol", "size", "identity"):
            return any(
                tree.key == part.key for each in self.task.allowed for part in (each, *each.args[: each.op == "stack"])
            )
        return all(map(self.in_allowed_symbols, tree.args[:1] if tree.op in ("sum", "prod") else tree.args))

    def explain(self) -> None:
        """Give each true step its reason, and mark the leaps."""
        chains = [list(steps) for _, steps in itertools.groupby(self.steps, lambda step: step.chain)]
        ends = [self.task.goal] if self.task.goal else [s.line.tree for s in self.steps if self.is_end(s.line.tree)]
        own: dict[int, Result] = {}
        # A second pass lets a step lean on a chain that is written below it.
        for chain in chains * 2:
            if chain[0].chain not in own:
                for step in chain[1:]:
                    self.explain_step(step, list(own.values()), ends)
                if chain[1:] and all(step.look == "correct" for step in chain):
                    own[chain[0].chain] = self.as_result(chain)

    def as_result(self, chain: list[Step]) -> Result:
        """A chain without leaps, as a result that other chains may use."""
        name = f"your lines {chain[0].chain + 1} to {chain[0].chain + len(chain)}"
        trees = [step.line.tree for step in chain]
        moves = sum(
            not any(self.space.equal(old, new, self.padding) for old in trees[:n]) for n, new in enumerate(trees)
        )
        used = frozenset().union(*(step.ideas for step in chain))
        return Result(name, used, [trees[0], trees[-1]], moves - 1)

    def explain_step(self, step: Step, own: list[Result], ends: list[Node]) -> None:
        """Find one step's reason, and whether it is a leap."""
        a, b = step.before or step.line.tree, step.line.tree
        usable = ideas.results_used(self.space, a, b, step.ideas, [*own, *self.task.results])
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
        step.note = "your abbreviation" if step.line.defines else ideas.reason(self.setting, a, b, step.ideas, named)
        step.look = "correct"
        # Adam's law and taking out what is known are one move, where the step shows the conditioning.
        shown = any(part.op in ("E", "Var", "Cov") and part.name for tree in (a, b) for part in ex.walk(tree))
        left = step.ideas.difference(*(result.ideas for result in chosen))
        # Steps that were taken elsewhere count towards this one, and so does groundwork that it builds on.
        taken, start = sum(result.steps for result in usable), self.task.start
        if taken or not any(part.key == start.key for tree in (a, b) for part in ex.walk(tree)):
            above = (each.line.tree for each in self.steps[: self.steps.index(step)])
            taken += 2 * any(
                self.alike(line, start, self.padding) and self.is_groundwork(line, start) for line in above
            )
        if taken < 2 and self.is_jump(a, b, ends):
            step.look, step.note = "partial", "true, but this is the whole derivation in one step"
        elif cost(chosen)[0] > self.problem.ideas_per_step + (shown and left >= ex.CONDITIONING):
            step.look, step.note = "partial", f"true, but too much at once: {step.note}"

    def is_jump(self, a: Node, b: Node, ends: list[Node]) -> bool:
        """Whether a step leads from the start to the end, give or take padding, in either direction."""
        if self.space.equal(a, b, self.padding):
            return False
        return any(
            self.alike(first, self.task.start, self.padding)
            and self.alike(last, end, self.padding)
            and not (self.is_groundwork(first, self.task.start) or (last is a and self.is_groundwork(last, end)))
            # Putting definitions in before the step, and taking them out after it, is a proof in three steps.
            and (self.alike(first, self.task.start, self.algebra) or self.alike(last, end, self.algebra))
            for end in ends
            for first, last in ((a, b), (b, a))
        )

    def is_groundwork(self, line: Node, source: Node) -> bool:
        """Whether a line has really taken another apart, by linearity or by multiplying out, and is not padding."""
        if any(part.key == source.key for part in ex.walk(line)):
            return False
        inside = line
        while inside.op in ("E", "sum", "tr"):
            inside = inside.args[0]
        taken_apart = {ex.LINEARITY, ex.EXPANDING} if inside.op in ("plus", "minus") else {ex.LINEARITY}
        return not self.space.equal(line, source, self.padding | taken_apart)

    def reached(self, by_leaps: bool = True) -> list[Step]:
        """The lines of every chain that is joined to the start, directly or through other chains."""
        chains: list[list[Step]] = []
        for step in self.steps:
            if step.before is None or not (by_leaps or step.look == "correct"):
                chains.append([])
            chains[-1].append(step)
        trees, joined = [self.task.start], []
        for tree in trees:
            for chain in list(chains):
                if any(self.alike(tree, step.line.tree, self.algebra) for step in chain):
                    chains.remove(chain)
                    joined += chain
                    trees += [step.line.tree for step in chain]
        return joined

    def conclusion(self) -> Verdict:
        """The verdict on an answer whose every step is true."""
        for step, following in itertools.pairwise([*self.steps, None]):
            alone = step and step.before is None and not (following and following.before)
            if step and alone and len(self.steps) > 1 and (step is not self.steps[0] or not self.steps[2:]):
                message = "This line stands alone. To continue a chain, begin it with `=`."
                raise Slip(message, step.line.start, step.line.end)
        reached = self.reached()
        finished = any(self.is_end(step.line.tree) for step in reached)
        leaps = [number for number, step in enumerate(self.steps, 1) if step.look == "partial"]
        moves = sum(not self.space.equal(s.before, s.line.tree, self.padding) for s in reached if s.before)
        if leaps and any(self.is_end(step.line.tree) for step in self.reached(by_leaps=False)):
            for number in leaps:
                self.steps[number - 1].look, self.steps[number - 1].note = "correct", "true, and not needed"
        elif leaps:
            jumped = any("whole derivation" in step.note for step in self.steps)
            share = LEAP_SHARE if finished and not jumped else BEGUN_SHARE * (finished and not self.task.goal)
            message = (
                f"Every line is true, but the step to line {leaps[0]} is a leap. "
                f"Write a line between lines {leaps[0] - 1} and {leaps[0]} that uses one idea."
            )
            return Verdict("partial", message, diagnosis="leap", share=share, rows=self.rows())
        if finished and self.problem.by_definition and not any(_is_in_means(step.line.tree) for step in reached):
            message = "This quotes the rule that is to be proved. Go through the definition, with `E[...]`."
            return Verdict("partial", message, diagnosis="leap", share=BEGUN_SHARE, rows=self.rows())
        if finished:
            return Verdict("correct", share=1, rows=self.rows())
        if not reached:
            message = f"Nothing here is false, but no chain begins or ends at ${latex(self.task.start)}$."
        elif self.task.goal:
            message = f"Right so far. Carry on until you reach ${latex(self.task.goal)}$."
        else:
            names = ", ".join(f"`{each}`" for each in self.problem.ending_in)
            message = f"Right so far. Carry on until the last line uses nothing but {names}."
        return Verdict("partial", message, diagnosis="unfinished", share=BEGUN_SHARE * bool(moves), rows=self.rows())

    def false_step(self) -> Verdict:
        """The verdict on an answer whose latest step is false, or true only by luck."""
        step = self.steps.pop()
        self.explain()
        self.steps.append(step)
        a, b, number = step.before or step.line.tree, step.line.tree, len(self.steps)
        step.look, step.note = "wrong", f"does not follow from line {number - 1}"
        if step.luck:
            step.note = "the right value, by luck"
            return Verdict("wrong", f"Line {number} {step.luck}", diagnosis="false_step", rows=self.rows())
        mistake, note = near_miss(self.spaces, a, b)
        if only_order_differs(a, b):
            mistake, note = "assumed_commuting", "It only reorders a product, and the order of matrices matters."
        elif mistake:
            note += " That was not given."
        elif not all(np.isfinite(space.under(frozenset()).value(b)).all() for space in self.spaces):
            note = "It is not always defined: look at what it divides by, inverts, or takes a log or a root of."
        return Verdict(
            "wrong",
            f"Line {number} is not equal to line {number - 1}. {note}".strip(),
            mistake=mistake,
            diagnosis="" if mistake else "false_step",
            evidence=counterexample(self.setting, a, b, (f"line {number - 1}", f"line {number}")),
            rows=self.rows(),
        )

    def slip(self, slip: Slip) -> Verdict:
        """The verdict on an answer that cannot be read to its end."""
        code = []
        if slip.start >= 0:
            begins = self.text.rfind("\n", 0, slip.start) + 1
            line = self.text[begins:].partition("\n")[0]
            code = [MarkedCode(line, slip.start - begins, min(slip.end - begins, len(line)))]
        for step in self.steps:
            if step.before and not step.note:
                step.note = ideas.reason(self.setting, step.before, step.line.tree, step.ideas, [])
        return Verdict("wrong", slip.message, diagnosis="form", rows=self.rows(), code=code)


def judge_text(problem: Problem, text: str) -> Verdict:
    """The verdict on a typed derivation."""
    if len(text) > MAX_CHARACTERS:
        return Verdict("wrong", f"A derivation may have at most {MAX_CHARACTERS} characters.", diagnosis="form")
    with np.errstate(all="ignore"):
        return Judging(prepared(problem), repaired(text)).verdict()
