"""Look for the fewest and smallest edits that account for a wrong answer.

An account is given only after all the evidence that it rests on is in, so a search that is cut short says less, and
nothing less sure.
"""

import contextlib
import itertools
import time
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from reglab.checking.key import KnownMistake
from reglab.checking.second_look import belief
from reglab.checking.second_look.belief import COMMON, RIVAL_MARGIN, Tried
from reglab.checking.second_look.edits import small_edits
from reglab.checking.second_look.goals import Goal, Outcome, Run, ValueGoal
from reglab.checking.second_look.habits import habit
from reglab.checking.second_look.placing import placed
from reglab.checking.second_look.program import Edit, Program, as_program
from reglab.checking.second_look.running import Case, Runner, Trace, compiled
from reglab.checking.second_look.sites import Sites, with_repeats
from reglab.checking.second_look.worked import EXACT, NEAR, Worked, grafts, is_graft, spare_sound_code

MAX_HABITS = 5
MAX_STEPS = 3
MAX_LEADS = 3
MAX_PAIRED_EDITS = 300
BRIEF_PAIRS = 1200

Item = TypeVar("Item")


class OutOfTime(Exception):
    """The search has used up its computing time."""


@dataclass(frozen=True)
class Account:
    """What has been established about a wrong answer."""

    slips: tuple[tuple[Program, Edit], ...] = ()
    """Each edit with the program that it was made to. An edit whose place is in doubt has no places."""
    mistakes: tuple[KnownMistake, ...] = ()
    """Named mistakes that are left when the slips are undone."""
    mended: bool = False
    """Whether undoing the slips makes the answer right."""
    whole: bool = False
    """Whether the slips and the named mistakes explain all that is wrong."""


@dataclass(frozen=True)
class Search:
    """One search of an answer's code."""

    goal: Goal
    runner: Runner
    worked: Worked
    deadline: float
    """By the clock of `time.thread_time`."""

    def accounts(self, program: Program) -> Iterator[Account]:
        """Ever fuller accounts of what is wrong, so that the last is the best whenever time runs out."""
        with contextlib.suppress(OutOfTime):
            yield from self._accounts(program)

    def sites(self, program: Program) -> Sites:
        """The program with the values that it takes on the case that edits are screened on."""
        index, case = self.goal.probe_case
        return Sites(program, self.runner.trace(program, case, _worked=self.worked.values[index]))

    def run(self, text: str | None) -> Run:
        """A way to run this text on any case."""
        code = compiled(text)

        def run(index: int, case: Case) -> Any:
            return self.runner.result(code, case, _worked=self.worked.values[index]) if code else SyntaxError()

        return run

    def _accounts(self, program: Program) -> Iterator[Account]:
        account = Account()
        for _ in range(MAX_HABITS):
            if not (edit := habit(self.sites(program))):
                break
            account, program = self._after(account, program, [edit], Outcome(), {}), program.edited(edit)
            yield account
        # A simulation's results are slow to get and blurred, but the values on the way to them are exact.
        for step in itertools.count():
            outcome = self.goal.start(self.run(program.text))
            if (account.slips or self.goal.is_noisy) and self.goal.confirm(self.run(program.text)).mended:
                yield replace(account, mended=True, whole=True)
                return
            has_steps = self.goal.is_noisy and outcome.fingerprint is not None and step < MAX_STEPS
            if not (has_steps and (edit := self._telling(program))):
                break
            account, program = self._after(account, program, [edit], Outcome(), {}), program.edited(edit)
            yield account
        if outcome.mistakes:
            yield (account := replace(account, mistakes=outcome.mistakes, whole=outcome.explained))
        if not outcome.explained:
            yield from self._extend(account, program, outcome, MAX_STEPS)

    def _after(
        self, account: Account, program: Program, edits: Sequence[Edit], outcome: Outcome, tried: Tried
    ) -> Account:
        """The account once more edits have been made, with that outcome."""
        alone = outcome.mended and len(edits) == 1
        slips = ((program, placed(program, e, self._equals(program, e, edits, tried), alone)) for e in edits)
        return Account((*account.slips, *slips), outcome.mistakes, outcome.mended, outcome.mended or outcome.explained)

    def _equals(self, program: Program, edit: Edit, made: Sequence[Edit], tried: Tried) -> list[Edit]:
        """The edits that have just the same effect as this one, beside the others that were made with it."""
        if edit not in tried or is_graft(edit):
            return []
        if not isinstance(goal := self.goal, ValueGoal):
            same = (other for other in tried if tried[edit].fingerprint and tried[other] == tried[edit])
            return list(itertools.filterfalse(is_graft, same))

        def run(other: Edit) -> Run:
            return self.run(program.text_with(other if each == edit else each for each in made))

        screened, confirmed = goal.fingerprint(run(edit)), goal.confirm(run(edit))
        others = (o for o in self._edits(program) if o in tried or belief.is_likely(o) or not o.only_adds)
        others = (other for other in others if not is_graft(other))
        if len(made) == 1:
            others = (other for other in others if other not in tried or tried[other].fingerprint == screened)
        same = (other for other in self._in_time(others) if goal.fingerprint(run(other)) == screened)
        return [other for other in same if goal.confirm(run(other)) == confirmed]

    def _telling(self, program: Program) -> Edit | None:
        """An edit that the worked answer's values prove to undo a slip, from the commonest if there is one."""
        edits = [edit for edit in self._edits(program) if edit.cost <= COMMON]
        for _, batch in itertools.groupby(edits, belief.is_plain):
            for edit, is_telling in self._leads(program, list(batch)).items():
                if is_telling:
                    return edit
        return None

    def _edits(self, program: Program) -> list[Edit]:
        """Every edit to try, cheapest first."""
        sites, probe = self.sites(program), self.goal.probe_case[0]
        edits = spare_sound_code(sites, self.worked, probe, small_edits(sites))
        edits = belief.fair(sites, with_repeats(program, [*edits, *grafts(sites, self.worked, probe)]))
        edits = [edit for edit in edits if edit.cost <= self.goal.max_cost]
        return [edit for edit in edits if not (self.goal.is_share and belief.bends_a_share(program, edit))]

    def _try(self, program: Program, edits: Iterable[Edit], base: Outcome) -> Tried:
        """The outcome of each edit, as far as the first that mends the code and any that are as likely."""
        tried: Tried = {}
        ceiling = self.goal.max_cost
        for edit in self._in_time(edits):
            if edit.cost > ceiling:
                break
            tried[edit] = self._outcome(program, [edit], base)
            if tried[edit].mended:
                ceiling = min(ceiling, edit.cost + RIVAL_MARGIN * (edit.cost <= COMMON))
        return tried

    def _best(self, program: Program, tried: Tried, base: Outcome) -> Edit | None:
        return belief.best(tried, base, lambda edit: self._met(program, [edit]) > self._met(program, []))

    def _extend(self, account: Account, program: Program, base: Outcome, steps: int) -> Iterator[Account]:
        """Fuller accounts, from the likely edits, then from the rest, then from two edits together."""
        edits = self._edits(program)
        tried = self._try(program, filter(belief.is_likely, edits), base)
        if not (best := self._best(program, tried, base)):
            tried |= self._try(program, itertools.filterfalse(belief.is_likely, edits), base)
            best = self._best(program, tried, base)
        if not best:
            yield from self._two_edits(account, program, base, tried)
            return
        outcome = tried[best]
        yield (found := self._after(account, program, [best], outcome, tried))
        if outcome.mended and is_graft(best):
            # Two small edits inside a marked part say more than the mark does.
            inside = {edit: o for edit, o in tried.items() if edit.lies_in(best.places) and belief.is_plain(edit)}
            yield from self._pair(account, program, base, inside)
        elif not (outcome.mended or outcome.explained) and steps > 1:
            yield from self._extend(found, program.edited(best), outcome, steps - 1)

    def _two_edits(self, account: Account, program: Program, base: Outcome, tried: Tried) -> Iterator[Account]:
        """Go on from each edit that makes broken code run, or meets the worked answer, and try the likely pairs."""
        changing = [
            edit
            for edit, outcome in tried.items()
            if edit.cost <= COMMON and outcome.fingerprint not in (None, base.fingerprint)
        ]
        leads = self._leads(program, changing)
        if telling := [edit for edit, is_telling in leads.items() if is_telling]:
            yield self._after(account, program, telling[:1], replace(base, mistakes=()), tried)
        running = {e: tried[e] for e in changing if belief.is_gentle(e) and tried[e].well_formed > base.well_formed}
        if not running and (pair := list(self._pair(account, program, base, tried, slice(BRIEF_PAIRS)))):
            yield from pair
            return
        # Some second edit will bring a share into its band, whatever the first.
        firsts = telling if self.goal.is_share else list(leads)
        for first in dict.fromkeys([*_distinct(running)[:MAX_LEADS], *firsts[:MAX_LEADS]]):
            edited = program.edited(first)
            ceiling = belief.LIKELY if leads.get(first) else COMMON
            further = self._try(edited, (edit for edit in self._edits(edited) if edit.cost <= ceiling), tried[first])
            second = self._best(edited, further, tried[first])
            # The first edit was a guess, which only a whole account bears out.
            if second and (further[second].mended or (further[second].explained and leads.get(first))):
                between = self._after(account, program, [first], tried[first], tried)
                yield self._after(between, edited, [second], further[second], further)
                return
        yield from self._pair(account, program, base, tried, slice(0 if running else BRIEF_PAIRS, None))

    def _pair(
        self, account: Account, program: Program, base: Outcome, tried: Tried, among: slice = slice(None)
    ) -> Iterator[Account]:
        """The account of the cheapest pair of edits that mends the code, if there is one."""
        moving = {e: o for e, o in tried.items() if o.well_formed and o.fingerprint != base.fingerprint}
        edits = [edit for edit in (_distinct(moving) if base.well_formed else tried) if edit.cost <= COMMON]
        # Some pair of edits will always bring a share into its band.
        pairs = [] if self.goal.is_share else list(itertools.combinations(edits[:MAX_PAIRED_EDITS], 2))
        pairs += [(second, first) for first, second in pairs if first.places == second.places]
        pairs = sorted(filter(belief.is_credible, pairs), key=lambda pair: pair[0].cost + pair[1].cost)
        for pair in self._in_time(pairs[among]):
            if (outcome := self._outcome(program, pair, base)).mended:
                yield self._after(account, program, pair, outcome, tried)
                return

    def _leads(self, program: Program, edits: list[Edit]) -> dict[Edit, bool]:
        """The edits after which the code meets more of the worked answer's values, and whether each proves a slip."""
        if not self.worked.landmarks.size:
            return {}
        before, sound = self._met(program, []), self.worked.sound_in(self._once(program.text))
        # Nothing is to be gained inside an expression that has its value already.
        open_edits = (edit for edit in edits if not edit.lies_in([span for span in sound if span not in edit.places]))
        gains = {edit: now for edit in self._in_time(open_edits) if (now := self._met(program, [edit])) > before}
        firsts: dict[frozenset[int], Edit] = {}
        for edit, now in gains.items():
            first = firsts.setdefault(frozenset(now), edit)
            if edit.slip == first.slip and set(edit.places) > set(first.places):
                firsts[frozenset(now)] = edit

        def is_telling(edit: Edit) -> bool:
            if edit.slip in belief.TELLING and edit.lies_in(sound):
                return False
            gained = self._met(program, [edit], NEAR if edit.slip in belief.QUANTILES else EXACT) - before
            return len(gained) >= belief.values_needed(program, edit, self.goal.is_noisy)

        leads = sorted(firsts.values(), key=lambda edit: (-len(gains[edit]), edit.cost))
        return {edit: is_telling(edit) for edit in leads}

    def _met(self, program: Program, edits: Sequence[Edit], rtol: float = NEAR) -> set[int]:
        """The worked answer's landmarks that the program meets after these edits."""
        text = program.text_with(edits)
        return self.worked.met_by(self._once(text), rtol) if text and compiled(text) else set()

    def _once(self, text: str) -> Trace:
        """A run on the case of the landmarks, with one replicate if it is a simulation."""
        case = self.goal.cases[index := self.worked.landmark_case]
        once = {**case, "reps": 1} if "reps" in case else case
        return self.runner.trace(as_program(text), once, _worked=self.worked.values[index])

    def _outcome(self, program: Program, edits: Sequence[Edit], base: Outcome) -> Outcome:
        if not (text := program.text_with(edits)):
            return Outcome()
        outcome = self.goal.screen(run := self.run(text))
        is_promising = belief.is_nearer(outcome, base) if len(edits) == 1 else outcome.mended
        # To spoil what was right can offset a slip elsewhere, well enough for a share.
        if is_promising and self.goal.is_share and not self._met(program, edits) >= self._met(program, []):
            return Outcome(outcome.fingerprint, outcome.well_formed)
        if is_promising and (outcome.fingerprint != base.fingerprint or self.goal.is_noisy):
            return replace(self.goal.confirm(run), fingerprint=outcome.fingerprint)
        still = tuple(mistake for mistake in outcome.mistakes if mistake in base.mistakes)
        return Outcome(outcome.fingerprint, outcome.well_formed, right=outcome.right & base.right, mistakes=still)

    def _in_time(self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            if time.thread_time() > self.deadline:
                raise OutOfTime
            yield item


def _distinct(tried: Tried) -> list[Edit]:
    """The cheapest edit for each different result."""
    firsts: dict[Hashable, Edit] = {}
    for edit, outcome in tried.items():
        firsts.setdefault(outcome.fingerprint, edit)
    return list(firsts.values())
