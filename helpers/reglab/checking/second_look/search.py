"""Look for the fewest and smallest edits that account for a wrong answer."""

import itertools
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from reglab.checking.key import KnownMistake
from reglab.checking.second_look.edits import small_edits
from reglab.checking.second_look.goals import Goal, Outcome, Run
from reglab.checking.second_look.habits import habit
from reglab.checking.second_look.program import Edit, Program
from reglab.checking.second_look.running import Case, Runner, compiled
from reglab.checking.second_look.sites import Sites, with_repeats
from reglab.checking.second_look.worked import Worked, grafts

MAX_HABITS = 4
MAX_STEPS = 3
# Edits this cheap are tried before anything else is, and are believed on less evidence.
COMMON = 1.75
# An edit that takes much away, or puts in our own value, could land on a named mistake that the student never made.
NAMED_COST = 2.35


@dataclass(frozen=True)
class Account:
    """What has been established about a wrong answer."""

    slips: tuple[tuple[Program, Edit], ...] = ()
    mistakes: tuple[KnownMistake, ...] = ()
    """Named mistakes that are left when the slips are undone."""
    mended: bool = False
    """Whether undoing the slips makes the answer right."""

    def after(self, program: Program, *edits: Edit) -> "Account":
        """This account with more slips."""
        return replace(self, slips=(*self.slips, *((program, edit) for edit in edits)))


@dataclass(frozen=True)
class Search:
    goal: Goal
    runner: Runner
    worked: Worked
    deadline: float
    """By the clock of `time.process_time`."""

    def accounts(self, program: Program) -> Iterator[Account]:
        """Ever fuller accounts of what is wrong, so that the last is the best whenever time runs out."""
        account = Account()
        for _ in range(MAX_HABITS):
            if not (edit := habit(self.sites(program))):
                break
            account, program = account.after(program, edit), program.edited(edit)
            yield account
        outcome = self.goal.start(self.run(program.text))
        if account.slips and self.goal.confirm(self.run(program.text)).mended:
            yield replace(account, mended=True)
        else:
            yield from self._from(program, outcome, account, MAX_STEPS)

    def sites(self, program: Program) -> Sites:
        """The program with the values that it takes on the case that edits are screened on."""
        index, case = self.goal.probe_case
        return Sites(program, self.runner.trace(program, case, _worked=self.worked.cases[index]))

    def run(self, text: str | None) -> Run:
        """A way to run this text on any case."""
        code = compiled(text)

        def run(index: int, case: Case) -> Any:
            return self.runner.result(code, case, _worked=self.worked.cases[index]) if code else SyntaxError()

        return run

    def _from(
        self, program: Program, base: Outcome, account: Account, steps: int, guess: bool = False
    ) -> Iterator[Account]:
        """Accounts that extend one. After a `guess`, which only made the code run, just common slips are tried."""
        if base.mistakes:
            yield (account := replace(account, mistakes=base.mistakes))
            if base.explained:
                return
        sites = self.sites(program)
        every = with_repeats(program, [*small_edits(sites), *grafts(sites, self.worked, self.goal.probe_case[0])])
        edits = [edit for edit in every if edit.cost <= (COMMON if guess else self.goal.max_cost)]
        tried: dict[Edit, Outcome] = {}
        advances: list[tuple[Edit, Outcome]] = []
        for cheap, batch in itertools.groupby(edits, lambda edit: edit.cost <= COMMON):
            for edit in self._in_time(batch):
                tried[edit] = outcome = self._outcome(program, [edit], base)
                if outcome.mended and not _is_graft(edit):
                    yield replace(account.after(program, edit), mended=True)
                    return
                if outcome.mended or _advances(edit, outcome, base):
                    advances.append((edit, outcome))
                    if outcome.mended:
                        break
            # Two common slips are likelier than one rare one, and say more than a part that is merely marked.
            for edit, outcome in advances[:3] if cheap else []:
                for other in self._in_time(other for other in tried if other is not edit):
                    if self._outcome(program, [edit, other], base).mended:
                        yield replace(
                            account.after(program, edit, other), mistakes=_left(account, outcome), mended=True
                        )
                        return
        if advances:
            edit, outcome = min(advances, key=lambda pair: (not pair[1].mended, not pair[1].explained, pair[0].cost))
            found = replace(account.after(program, edit), mistakes=_left(account, outcome), mended=outcome.mended)
            yield found
            if not outcome.mended:
                if steps > 1:
                    yield from self._from(program.edited(edit), outcome, found, steps - 1)
                return
        if guess:
            return
        if not base.well_formed and not advances:
            # Few edits make such code run and give the right shape. Go on from each of them.
            runs = _distinct({e: o for e, o in tried.items() if o.well_formed and e.cost <= COMMON})
            for edit in self._in_time(runs[:4]):
                after = account.after(program, edit)
                if further := list(self._from(program.edited(edit), tried[edit], after, steps - 1, guess=True)):
                    yield further[-1]
                    return
        yield from self._pairs(program, base, tried, account, only_common=bool(advances))

    def _pairs(
        self, program: Program, base: Outcome, tried: dict[Edit, Outcome], account: Account, only_common: bool
    ) -> Iterator[Account]:
        if base.well_formed:
            edits = _distinct({e: o for e, o in tried.items() if o.well_formed and o.fingerprint != base.fingerprint})
        else:
            edits = list(tried)
        edits = [edit for edit in edits if edit.cost <= (COMMON if only_common else self.goal.max_paired_cost)][:400]
        pairs = sorted(itertools.combinations(edits, 2), key=lambda pair: pair[0].cost + pair[1].cost)
        for pair in self._in_time(pairs[: 1500 if only_common else None]):
            if all(map(_is_graft, pair)) and not self.goal.key.task.cases:
                continue
            outcome = self._outcome(program, pair, base, named=False)
            if outcome.mended or outcome.right > base.right:
                yield replace(account.after(program, *pair), mended=outcome.mended)
                return

    def _outcome(self, program: Program, edits: Sequence[Edit], base: Outcome, named: bool = True) -> Outcome:
        if not (text := program.text_with(edits)):
            return Outcome()
        outcome = self.goal.screen(run := self.run(text))
        promising = outcome.mended or outcome.right > base.right or (named and _advances(edits[0], outcome, base))
        if not promising:
            return outcome
        return replace(self.goal.confirm(run), fingerprint=outcome.fingerprint)

    def _in_time(self, items: Iterable[Any]) -> Iterator[Any]:
        return itertools.takewhile(lambda _: time.process_time() < self.deadline, items)


def _is_graft(edit: Edit) -> bool:
    return edit.slip.startswith("part")


def _advances(edit: Edit, outcome: Outcome, base: Outcome) -> bool:
    """Whether an edit mends a piece of the result, or leaves a named mistake, and spoils nothing."""
    if not outcome.right >= base.right or outcome.fingerprint == base.fingerprint:
        return False
    new = [mistake for mistake in outcome.mistakes if mistake not in base.mistakes]
    return outcome.right > base.right or (
        bool(new) and outcome.explained and edit.cost <= NAMED_COST and not _is_graft(edit)
    )


def _left(account: Account, outcome: Outcome) -> tuple[KnownMistake, ...]:
    return (*account.mistakes, *(mistake for mistake in outcome.mistakes if mistake not in account.mistakes))


def _distinct(tried: dict[Edit, Outcome]) -> list[Edit]:
    """The cheapest edit for each different result."""
    firsts: dict[Any, Edit] = {}
    for edit, outcome in tried.items():
        firsts.setdefault(outcome.fingerprint, edit)
    return list(firsts.values())
