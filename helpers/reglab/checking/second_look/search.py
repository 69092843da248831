"""Look for the fewest and smallest edits that account for a wrong answer."""

import itertools
import math
import time
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from reglab.checking.key import KnownMistake
from reglab.checking.second_look.edits import small_edits
from reglab.checking.second_look.goals import Goal, Outcome, Run
from reglab.checking.second_look.habits import habit
from reglab.checking.second_look.program import Edit, Program, as_program
from reglab.checking.second_look.running import Case, Runner, Trace, compiled
from reglab.checking.second_look.sites import Sites, with_repeats
from reglab.checking.second_look.worked import EXACT, NEAR, Worked, grafts, is_graft, spare_sound_lines

MAX_HABITS = 5
MAX_STEPS = 3
MAX_PAIRED_EDITS = 300
BRIEF_PAIRS = 1200
NEAR_PAIRS = 3000
# Edits that cost no more than this undo common slips. They are tried first, and believed on less evidence.
COMMON = 1.75
LEAD_COST = 2.0
COMMONEST = 1.2
# These edits can cut the faulty part out of the code, and so land on a named mistake that the student never made.
DRASTIC = {
    "data_column", "extra_factor", "extra_step", "extra_sum", "extra_term", "function", "number", "one_entry",
    "one_entry_only", "operator", "power_scope", "roles", "scale", "scope", "typed_number", "variable",
}  # fmt: skip
# When one of these gives a value that the worked answer has too, it was a slip, and not another way to the answer.
TELLING = {
    "axis", "ddof", "extra_centring", "law_function", "log_base", "matrix_root", "multiplier", "no_axis",
    "one_for_identity", "square_or_sum_first", "tail", "typed_multiplier", "weights",
}  # fmt: skip
QUANTILES = {"law_function", "multiplier", "tail", "typed_multiplier"}
# Nor is one of these just algebra arranged in another way, as a root or a factor may be. Two values prove them.
SUBSTITUTIONS = {"argument_order", "count", "function", "index", "index_from_one", "scale", "typed_number", "variable"}

Item = TypeVar("Item")
Tried = dict[Edit, Outcome]


@dataclass(frozen=True)
class Slip:
    program: Program
    edit: Edit
    named: KnownMistake | None = None
    """The named mistake that this edit undoes, if that is known."""


@dataclass(frozen=True)
class Account:
    """What has been established about a wrong answer."""

    slips: tuple[Slip, ...] = ()
    mistakes: tuple[KnownMistake, ...] = ()
    """Named mistakes that are left when the slips are undone."""
    mended: bool = False
    """Whether undoing the slips makes the answer right."""

    def after(self, program: Program, edits: Sequence[Edit], outcome: Outcome) -> "Account":
        """This account once more edits have been made, with that outcome."""
        undone = [mistake for mistake in self.mistakes if mistake not in outcome.mistakes]
        named = undone[0] if len(undone) == len(edits) == 1 else None
        slips = (*self.slips, *(Slip(program, edit, named) for edit in edits))
        return Account(slips, outcome.mistakes, outcome.mended)


@dataclass(frozen=True)
class Search:
    goal: Goal
    runner: Runner
    worked: Worked
    deadline: float
    """By the clock of `time.thread_time`."""
    mended: dict[str, bool] = field(default_factory=dict)
    """Whether each text that has been confirmed is right."""

    def accounts(self, program: Program) -> Iterator[Account]:
        """Ever fuller accounts of what is wrong, so that the last is the best whenever time runs out."""
        account = Account()
        for _ in range(MAX_HABITS):
            if not (edit := habit(self.sites(program))):
                break
            account, program = account.after(program, [edit], Outcome()), program.edited(edit)
            yield account
        outcome = self.goal.start(self.run(program.text))
        # A simulation's results are slow to get and blurred, but the values on the way to them are exact.
        for _ in range(MAX_STEPS if self.goal.is_noisy and outcome.fingerprint is not None else 0):
            if self._is_mended(account, program) or not (edit := self._telling(program)):
                break
            account, program = account.after(program, [edit], Outcome()), program.edited(edit)
            yield account
            outcome = self.goal.start(self.run(program.text))
        if self._is_mended(account, program):
            yield replace(account, mended=True)
            return
        if outcome.mistakes:
            yield (account := replace(account, mistakes=outcome.mistakes))
        if not outcome.explained:
            yield from self._extend(account, program, outcome, MAX_STEPS)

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

    def _is_mended(self, account: Account, program: Program) -> bool:
        if account.slips and program.text not in self.mended:
            self.mended[program.text] = self.goal.confirm(self.run(program.text)).mended
        return self.mended.get(program.text, False)

    def _telling(self, program: Program) -> Edit | None:
        """An edit that the worked answer's values prove to undo a slip, from the commonest if there is one."""
        edits = [edit for edit in self._edits(program) if edit.cost <= LEAD_COST and not is_graft(edit)]
        for _, batch in itertools.groupby(edits, lambda edit: edit.cost <= COMMONEST):
            for edit, is_telling in self._leads(program, list(batch)).items():
                if is_telling:
                    return edit
        return None

    def _edits(self, program: Program) -> list[Edit]:
        """Every edit to try, cheapest first."""
        sites, probe = self.sites(program), self.goal.probe_case[0]
        edits = spare_sound_lines(sites, self.worked, probe, small_edits(sites))
        edits = with_repeats(program, [*edits, *grafts(sites, self.worked, probe)])
        if not self.goal.max_paired_cost:
            edits = [edit for edit in edits if not _bends_a_share(sites, edit)]
        return edits

    def _extend(
        self, account: Account, program: Program, base: Outcome, steps: int, guessed: bool = False
    ) -> Iterator[Account]:
        """Fuller accounts. When the last edit was only `guessed`, the search is short and trusts only common slips."""
        edits = self._edits(program)
        rare = [edit for edit in edits if COMMON < edit.cost <= self.goal.max_cost]
        tried: Tried = {}
        told = None
        for batch in ([edit for edit in edits if edit.cost <= COMMON], [] if guessed else rare):
            for edit in self._in_time(batch):
                tried[edit] = self._outcome(program, [edit], base)
                if tried[edit].mended:
                    break
            last = next(reversed(tried), None)
            if last and tried[last].mended and last.cost <= COMMON:
                yield account.after(program, [last], tried[last])
                return
            # On a slow machine the wait may end during the search for pairs, so what is known is told first.
            if edit_so_far := _best(tried, base):
                yield account.after(program, [told := edit_so_far], tried[told])
            elif told:
                # More edits have shown that one to be a coincidence.
                yield account
            # Two common slips are likelier than one rare one, and say more than a part that is merely marked.
            if last and not tried[last].mended and (both := self._completed(account, program, base, tried)):
                yield both
                if not guessed:
                    yield from self._plainer(account, program, base, tried, both)
                return
        if best := _best(tried, base):
            edit, outcome = best, tried[best]
            yield (found := account.after(program, [edit], outcome))
            if outcome.mended and not guessed:
                yield from self._plainer(account, program, base, tried, found)
            elif not (outcome.mended or outcome.explained) and steps > 1:
                yield from self._extend(found, program.edited(edit), outcome, steps - 1)
        elif not guessed:
            yield from self._without_advance(account, program, base, tried, steps)

    def _plainer(
        self, account: Account, program: Program, base: Outcome, tried: Tried, found: Account
    ) -> Iterator[Account]:
        """If an account only marks a part, or needs a rare edit, two likelier edits nearby that mend the code too."""
        edits = [slip.edit for slip in found.slips[len(account.slips) :]]
        if any(is_graft(edit) or edit.cost > COMMON for edit in edits):
            ceiling = math.inf if any(map(is_graft, edits)) else _cost(edits)
            # The same slip may be made again beside a marked place, so whole lines are searched after the places.
            places = [place for edit in edits for place in edit.places]
            text = program.text
            lines = [(text.rfind("\n", 0, start), text.index("\n", end)) for start, end in places]
            for spans in (places, lines):
                near = {edit: o for edit, o in tried.items() if edit.lies_in(spans) and not is_graft(edit)}
                if pairs := list(self._pairs(account, program, base, near, LEAD_COST, most=NEAR_PAIRS, whole=True)):
                    yield from (p for p in pairs if _cost([slip.edit for slip in p.slips[-2:]]) < ceiling)
                    return

    def _completed(self, account: Account, program: Program, base: Outcome, tried: Tried) -> Account | None:
        """The cheapest pair that mends the code, of which the first edit already mends a piece or leaves a name."""
        firsts = _distinct({e: o for e, o in tried.items() if _is_nearer(o, base) and e.slip != "roles"}, 2)[:4]
        pairs = [(first, other) for first in firsts for other in tried if other is not first]
        for first, other in self._in_time(sorted(filter(_is_credible, pairs), key=_cost)[:BRIEF_PAIRS]):
            if (outcome := self._outcome(program, [first, other], base)).mended:
                # What is left of a place that has been cut down is not a mistake that the student made there.
                between = Outcome() if first.slip in DRASTIC and first.lies_in(other.places) else tried[first]
                return account.after(program, [first], between).after(program, [other], outcome)
        return None

    def _without_advance(
        self, account: Account, program: Program, base: Outcome, tried: Tried, steps: int
    ) -> Iterator[Account]:
        """Go on from each edit that makes broken code run, or meets the worked answer. Then try every pair."""
        common = {edit: outcome for edit, outcome in tried.items() if edit.cost <= COMMON and edit.slip not in DRASTIC}
        running = _distinct({e: o for e, o in common.items() if o.well_formed and not base.well_formed})
        changing = [edit for edit, outcome in tried.items() if outcome.fingerprint not in (None, base.fingerprint)]
        leading = [e for e in changing if e in common or (e.slip in SUBSTITUTIONS and e.cost <= LEAD_COST)]
        leads = self._leads(program, leading)
        if telling := [edit for edit, is_telling in leads.items() if is_telling]:
            yield account.after(program, telling[:1], base)
        if self.goal.max_paired_cost and not running:
            yield from (found := list(self._pairs(account, program, base, tried, COMMON, most=BRIEF_PAIRS, whole=True)))
            if found:
                return
        for edit in self._in_time(dict.fromkeys([*running[:3], *list(leads)[:3]])):
            after = account.after(program, [edit], tried[edit])
            if further := list(self._extend(after, program.edited(edit), tried[edit], steps - 1, guessed=True)):
                yield further[-1]
                return
        yield from self._pairs(account, program, base, tried, self.goal.max_paired_cost)

    def _leads(self, program: Program, edits: list[Edit]) -> dict[Edit, bool]:
        """The edits after which the code meets more of the worked answer's values, and whether each proves a slip.

        One value may be met on another way to the answer. A simulation has few ways, so two values suffice.
        """

        def met(edit: Edit, rtol: float = NEAR) -> set[int]:
            try:
                return self.worked.met_by(self._once(program.text_with([edit]) or ""), rtol)
            except SyntaxError:
                return set()

        def is_telling(edit: Edit) -> bool:
            if edit.slip in TELLING and edit.lies_in(sound):
                return False
            is_plain = self.goal.is_noisy or edit.slip in SUBSTITUTIONS
            if is_plain and len(gains[edit] - before) > 1:
                return True
            return edit.slip in TELLING and bool(met(edit, NEAR if edit.slip in QUANTILES else EXACT) - before)

        if not self.worked.landmarks.size:
            return {}
        unedited = self._once(program.text)
        before, sound = self.worked.met_by(unedited), self.worked.sound_in(unedited)
        # Nothing is to be gained inside an expression that has its value already.
        open_edits = (edit for edit in edits if not edit.lies_in([span for span in sound if span not in edit.places]))
        gains = {edit: now for edit in self._in_time(open_edits) if (now := met(edit)) > before}
        firsts: dict[frozenset[int], Edit] = {}
        for edit, now in gains.items():
            first = firsts.setdefault(frozenset(now), edit)
            if edit.slip == first.slip and set(edit.places) > set(first.places):
                firsts[frozenset(now)] = edit
        leads = sorted(firsts.values(), key=lambda edit: (-len(gains[edit]), edit.cost))
        return {edit: is_telling(edit) for edit in leads}

    def _once(self, text: str) -> Trace:
        """A run on the case of the landmarks, with one replicate if it is a simulation."""
        case = self.goal.cases[index := self.worked.landmark_case]
        once = {**case, "reps": 1} if "reps" in case else case
        return self.runner.trace(as_program(text), once, _worked=self.worked.values[index])

    def _spoils(self, program: Program, text: str) -> bool:
        """Whether an edited text loses a value that the program shares with the worked answer."""
        return not self.worked.met_by(self._once(text)) >= self.worked.met_by(self._once(program.text))

    def _pairs(
        self,
        account: Account,
        program: Program,
        base: Outcome,
        tried: Tried,
        cost: float,
        most: int | None = None,
        whole: bool = False,
    ) -> Iterator[Account]:
        """The cheapest pair of edits that mends the `whole` result, or else a piece of it."""
        moving = {e: o for e, o in tried.items() if o.well_formed and o.fingerprint != base.fingerprint}
        edits = [edit for edit in (_distinct(moving) if base.well_formed else tried) if edit.cost <= cost]
        pairs = list(itertools.combinations(edits[:MAX_PAIRED_EDITS], 2))
        pairs += [(second, first) for first, second in pairs if first.places == second.places]
        for pair in self._in_time(sorted(filter(_is_credible, pairs), key=_cost)[:most]):
            outcome = self._outcome(program, pair, base)
            # Some pair of edits will always turn one number into another.
            may_be_partial = not whole and any(self.goal.cases) and not {edit.slip for edit in pair} & DRASTIC
            if outcome.mended or (outcome.right > base.right and may_be_partial):
                yield account.after(program, pair, outcome)
                return

    def _outcome(self, program: Program, edits: Sequence[Edit], base: Outcome) -> Outcome:
        if not (text := program.text_with(edits)):
            return Outcome()
        outcome = self.goal.screen(run := self.run(text))
        is_promising = _is_nearer(outcome, base) if len(edits) == 1 else outcome.mended or outcome.right > base.right
        # To spoil what was right can offset a slip elsewhere, well enough for a share.
        if is_promising and not self.goal.max_paired_cost and self._spoils(program, text):
            return Outcome(outcome.fingerprint, outcome.well_formed)
        if is_promising and (outcome.fingerprint != base.fingerprint or self.goal.is_noisy):
            return replace(self.goal.confirm(run), fingerprint=outcome.fingerprint)
        still = tuple(mistake for mistake in outcome.mistakes if mistake in base.mistakes)
        return Outcome(outcome.fingerprint, outcome.well_formed, right=outcome.right & base.right, mistakes=still)

    def _in_time(self, items: Iterable[Item]) -> Iterator[Item]:
        return itertools.takewhile(lambda _: time.thread_time() < self.deadline, items)


def _cost(edits: Sequence[Edit]) -> float:
    return sum(edit.cost for edit in edits)


def _bends_a_share(sites: Sites, edit: Edit) -> bool:
    """Moving a threshold, or taking the root of a finished share, can bring it near the truth and mend nothing."""
    start, end = edit.places[0]
    if edit.slip in ("missing_factor", "missing_term") and edit.cost > LEAD_COST:
        return True
    if edit.slip == "number" and sites.program.text[start:end] == "0":
        return True
    line = sites.program.text[sites.program.text.rfind("\n", 0, start) + 1 : sites.program.text.index("\n", end)]
    is_finished = line.lstrip().startswith("return") and not set("<>") & set(line)
    return is_finished and edit.slip not in (
        "complement",
        "count_for_share",
        "order",
        "percentage",
        "sum_or_mean",
        "early_return",
        "variable",
    )


def _is_credible(pair: tuple[Edit, Edit]) -> bool:
    """A value from the worked answer can stand in for nearly anything, once another edit has cleared the way."""
    small = [edit for edit in pair if not is_graft(edit)]
    return len(small) != 1 or (small[0].slip not in DRASTIC and small[0].cost <= COMMON)


def _is_nearer(outcome: Outcome, base: Outcome) -> bool:
    """Whether an edit spoils nothing, and either mends a piece of the result or leaves only named mistakes."""
    return outcome.mended or outcome.right > base.right or (outcome.right == base.right and outcome.explained)


def _is_sink(outcome: Outcome, tried: Tried) -> bool:
    """Whether a named mistake is simply what is left when some part of the code is disabled, in whatever way."""
    if outcome.mended or not outcome.explained:
        return False
    slips = {edit.slip for edit, other in tried.items() if other.explained and other.mistakes == outcome.mistakes}
    return "extra_term" in slips or len(slips - {"missing_factor", "missing_term", "part", "part_and_sources"}) > 3


def _best(tried: Tried, base: Outcome) -> Edit | None:
    """The best of the edits that can be believed on their own."""

    def rank(edit: Edit) -> tuple[Any, ...]:
        outcome = tried[edit]
        return not outcome.mended, -len(outcome.right), not outcome.explained, len(outcome.mistakes), edit.cost

    def is_believed(edit: Edit, outcome: Outcome) -> bool:
        is_gentle = edit.slip not in DRASTIC and edit.cost <= 2.35 and not _is_sink(outcome, tried)
        # A graft in several places can wreck the code as thoroughly as any cut.
        is_gentle &= not (is_graft(edit) and len(edit.splices) > 2)
        return outcome.mended or outcome.right > base.right or (is_gentle and _is_nearer(outcome, base))

    best = min((edit for edit, outcome in tried.items() if is_believed(edit, outcome)), key=rank, default=None)
    # A factor that is put in may only cancel one that should come out, so the plainest edit to that end is told.
    return best and next(edit for edit, outcome in tried.items() if outcome == tried[best])


def _distinct(tried: Tried, most: int = 1) -> list[Edit]:
    """The cheapest few edits for each different result."""
    seen: Counter[Hashable] = Counter()
    kept = []
    for edit, outcome in tried.items():
        seen[outcome.fingerprint] += 1
        if seen[outcome.fingerprint] <= most:
            kept.append(edit)
    return kept
