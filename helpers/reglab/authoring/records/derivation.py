"""The record of a typed derivation."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import msgspec
import numpy as np
from msgspec.structs import replace

from reglab.authoring.records.base import Checked
from reglab.checking.derivation.declarations import Declaration, Problem
from reglab.checking.derivation.ideas import PROGRESS
from reglab.checking.derivation.judging import judge_text
from reglab.checking.key import Key, Truth


@dataclass(frozen=True, kw_only=True)
class Derivation(Checked):
    """A chain of equalities that leads from `start` to `goal`, or to an expression in `ending_in`."""

    kind = "derivation"
    symbols: Mapping[str, Declaration]
    start: str
    goal: str = ""
    ending_in: Sequence[str] = ()
    results: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    """Results proved earlier in the course, by name, each as one or more equations in these symbols."""
    ideas_per_step: int = 2
    by_definition: bool = False
    """Whether some line must write the variances as expectations, as when a rule for variances is to be proved."""
    alternatives: Sequence[str] = ()
    """Other chains that must earn full points."""
    false_chains: Sequence[str] = ()
    """Chains that must be stopped at the line that ends in the comment `# false`."""
    points: float = 2
    _problems: dict[str, Problem] = field(default_factory=dict, init=False, repr=False, compare=False)

    def problem(self, worked: str) -> Problem:
        """The problem for the key, with the least leniency at which the worked chain and the alternatives pass."""
        # The search judges every chain several times, and each key would repeat it twice.
        if worked not in self._problems:
            self._problems[worked] = self._strictest_problem(worked)
        return self._problems[worked]

    def _strictest_problem(self, worked: str) -> Problem:
        if bool(self.goal) == bool(self.ending_in):
            raise ValueError("give either goal or ending_in")
        results = [(name, [said] if isinstance(said, str) else list(said)) for name, said in self.results.items()]
        strictest = Problem(
            list(self.symbols.items()), self.start, self.goal, list(self.ending_in), results, self.ideas_per_step
        )
        for leniency in range(len(PROGRESS)):
            problem = replace(strictest, by_definition=self.by_definition, leniency=leniency)
            verdicts = ((chain, judge_text(problem, chain)) for chain in (worked, *self.alternatives))
            failed = next(((chain, verdict) for chain, verdict in verdicts if verdict.status != "correct"), None)
            if not failed and not any(judge_text(problem, jump).share == 1 for jump in self.jumps(problem, worked)):
                return problem
        if not failed:
            raise ValueError("the start and the end differ too little: one step between them would earn full points")
        chain, verdict = failed
        marked = [f"at {code.line[code.start : code.end]!r}" for code in verdict.code]
        rows = [f"{row.text}    [{row.note}]" for row in verdict.rows] or [chain]
        raise ValueError("\n".join([f"a chain that should pass does not. {verdict.message}", *marked, *rows]))

    def jumps(self, problem: Problem, worked: str) -> list[str]:
        """The chains of one step from the start to the goal, or to a line at which the worked chain may end."""
        rows = judge_text(problem, worked).rows
        lasts = [row for row, after in zip(rows, [*rows[1:], None], strict=True) if not after or after.text[0] != "="]
        ends = [self.goal] if self.goal else [row.text.removeprefix("= ") for row in lasts]
        return [f"{self.start} = {end}" for end in ends]

    def complete(self, key: Key, rng: np.random.Generator, worked: str) -> Key:
        """Add the symbols, the start, the end and the leniency to the key."""
        details = msgspec.json.decode(msgspec.json.encode(self.problem(chain_in(worked))))
        return replace(key, truth=Truth(self.why), details=details)

    def answer_shown(self, prompt: str, worked_cell: str) -> str:
        """The worked chain typeset with its reasons, and then as it is typed."""
        try:
            chain = chain_in(worked_cell)
            rows = judge_text(self.problem(chain), chain).rows
        except ValueError:  # `complete` reports it, with the record's place
            rows = []
        # A list sets its rows as closely as text, so a sum's index goes beside it and not below.
        formulas = (row.latex.replace(r"\frac", r"\dfrac") for row in rows)
        lines = [
            f"{n}. ${formula}$" + f" &emsp; ({row.note})" * bool(row.note)
            for n, (formula, row) in enumerate(zip(formulas, rows, strict=True), 1)
        ]
        return "\n\n".join([*lines, super().answer_shown(prompt, worked_cell)]).strip()

    def wrong_values(self) -> Sequence[object]:
        """The chains that have a false line."""
        return self.false_chains


def chain_in(code: str) -> str:
    """The text that an answer cell assigns."""
    for statement in reversed(ast.parse(code).body):
        if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant):
            return str(statement.value.value)
    raise ValueError("the answer cell must assign the worked chain as one string")
