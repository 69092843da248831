"""Compare a line with another line, with the start of the exercise, and with its end."""

import functools
from dataclasses import dataclass

import msgspec

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation import ideas
from reglab.checking.derivation.declarations import Problem
from reglab.checking.derivation.evaluation import Workspace
from reglab.checking.derivation.expressions import Node
from reglab.checking.derivation.ideas import Result
from reglab.checking.derivation.setting import Setting, read_setting
from reglab.checking.derivation.worlds import World, general_worlds


@dataclass(frozen=True)
class Prepared:
    """All that can be worked out about an exercise before an answer is seen."""

    setting: Setting
    worlds: list[World]
    start: Node
    goal: Node | None
    allowed: list[Node]
    """What the last line may be made of, where there is no goal."""
    results: list[Result]


def prepared(problem: Problem) -> Prepared:
    """Read a problem, once however many answers are judged."""
    return _prepared(msgspec.json.encode(problem))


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


class Comparer:
    """Compares the lines of one answer, and keeps the values that it has computed for them."""

    def __init__(self, task: Prepared) -> None:
        self.problem, self.setting, self.results = task.setting.problem, task.setting, task.results
        self.start, self.goal, self.allowed = task.start, task.goal, task.allowed
        self.spaces = [Workspace(world) for world in task.worlds]
        self.space = self.spaces[0]
        self.beyond_padding = ideas.progress_switches(self.setting, self.problem.leniency)
        """Lines that are equal without these switches differ only by padding."""
        self.beyond_algebra = ideas.progress_switches(self.setting, max(self.problem.leniency, 2))
        """Lines that are equal without these switches differ only by algebra."""

    def equal(self, a: Node, b: Node) -> bool:
        """Whether two expressions are equal in every world."""
        return all(space.equal(a, b) for space in self.spaces)

    def equal_without(self, a: Node, b: Node, switches: frozenset[str]) -> bool:
        """Whether two expressions are equal, and stay so with these switches off."""
        return self.space.equal(a, b) and self.space.equal(a, b, switches) and self.equal(a, b)

    def only_padded(self, a: Node, b: Node) -> bool:
        """Whether two expressions that are known to be equal differ only by padding."""
        return self.space.equal(a, b, self.beyond_padding)

    def is_end(self, tree: Node) -> bool:
        """Whether a line is the goal, or is the start's value in the symbols that were asked for."""
        if self.goal:
            return self.equal_without(tree, self.goal, self.beyond_algebra) or (
                self.equal_without(tree, self.goal, self.beyond_padding | {ex.LINEARITY})
                and not self.equal_without(tree, self.start, self.beyond_padding)
            )
        return self.in_allowed_symbols(tree) and self.equal(tree, self.start)

    def in_allowed_symbols(self, tree: Node) -> bool:
        """Whether an expression is made of nothing but what the exercise says to end in."""
        if tree.stands_for in self.problem.ending_in:
            usual = [each.name for each in self.setting.vocabulary.parameters.get(tree.stands_for, ())]
            arguments = tree.args[1:] if tree.op == "at" else ()
            return all(each.stands_for in usual or self.in_allowed_symbols(each) for each in arguments)
        if tree.op in ("E", "Var", "Cov", "derivative"):
            return any(
                each.op == tree.op and self.equal_without(tree, each, self.beyond_algebra) for each in self.allowed
            )
        if tree.op in ("symbol", "size", "identity"):
            return any(
                tree.key == part.key for each in self.allowed for part in (each, *each.args[: each.op == "stack"])
            )
        return all(map(self.in_allowed_symbols, tree.args[:1] if tree.op in ("sum", "prod") else tree.args))

    def is_jump(self, a: Node, b: Node, ends: list[Node]) -> bool:
        """Whether a step leads from the start to the end, give or take padding, in either direction."""
        if self.only_padded(a, b):
            return False
        return any(
            self.equal_without(first, self.start, self.beyond_padding)
            and self.equal_without(last, end, self.beyond_padding)
            and not (self.is_groundwork(first, self.start) or (last is a and self.is_groundwork(last, end)))
            # Putting definitions in before the step, and taking them out after it, is a proof in three steps.
            and (
                self.equal_without(first, self.start, self.beyond_algebra)
                or self.equal_without(last, end, self.beyond_algebra)
            )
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
        return not self.space.equal(line, source, self.beyond_padding | taken_apart)
