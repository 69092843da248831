"""A second look at a failing answer: find the place in the student's own code, and say what kind of slip it is."""

import ast
import dataclasses
import functools
import mmap
import time
from collections.abc import Iterator
from types import FunctionType
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from reglab.checking.diagnose import UNEXPLAINED
from reglab.checking.key import Key
from reglab.checking.key_files import PRACTICE_KEYS, find_key
from reglab.checking.kinds import kind_of
from reglab.checking.kinds.simulation import RESEMBLANCE
from reglab.checking.second_look import wording
from reglab.checking.second_look.belief import ALGEBRA, is_plain, sure_ones
from reglab.checking.second_look.dependence import dependence
from reglab.checking.second_look.goals import Goal, SimulationGoal, ValueGoal
from reglab.checking.second_look.isolation import last_report
from reglab.checking.second_look.placing import uses
from reglab.checking.second_look.program import MAX_CHARACTERS, Edit, Program, student_program
from reglab.checking.second_look.running import Runner
from reglab.checking.second_look.search import Account, Search
from reglab.checking.second_look.sights import r_syntax, sights, where_it_shows
from reglab.checking.second_look.sites import Sites
from reglab.checking.second_look.worked import Worked, is_graft, worked_program, worked_values
from reglab.checking.verdict import MarkedCode, Verdict

# The search gives up after this much computing, and is killed after this much waiting.
CPU_SECONDS = 1.9
WALL_SECONDS = 2.7
MAX_MARKS = 3
# The judge's messages that say no more than a mark does.
VAGUE = (UNEXPLAINED, "exception", "exception_clue", "centre", "spread")


def second_look(key: Key, answer: Any, verdict: Verdict, cell: str, namespace: dict[str, Any]) -> Verdict:
    """The verdict with the mistake marked in the student's code, if it can be found. The score never changes."""
    kind = kind_of(key)
    if key.truth is None or not kind.is_computed or verdict.status not in ("wrong", "partial", "error"):
        return verdict
    if (verdict.mistake and not kind.is_random) or verdict.diagnosis in ("unwritten", "changed_argument"):
        return verdict
    if verdict.status == "error" and (marks := r_syntax(cell[:MAX_CHARACTERS])):
        return replace(verdict, code=marks)
    # A mapped file is the one thing that a copy of this process would still share with it.
    if any(isinstance(value, np.memmap | mmap.mmap) for value in namespace.values()):
        return verdict

    functions = [name for name, value in namespace.items() if isinstance(value, FunctionType) and name != key.name]
    exercises = [name for name in functions if find_key(PRACTICE_KEYS, name)]

    def reports() -> Iterator[bytes]:
        if program := student_program(key.name, answer, cell, namespace, exercises):
            yield from map(msgspec.json.encode, _verdicts(key, answer, verdict, program, namespace))

    report = last_report(reports, WALL_SECONDS)
    return msgspec.json.decode(report, type=Verdict) if report else verdict


def _verdicts(
    key: Key, answer: Any, verdict: Verdict, program: Program, namespace: dict[str, Any]
) -> Iterator[Verdict]:
    """Ever more helpful verdicts."""
    goal: Goal = SimulationGoal(key) if kind_of(key).is_random else ValueGoal(key)
    runner = Runner(key.name, namespace)
    search = Search(goal, runner, Worked([{} for _ in goal.cases]), time.thread_time() + CPU_SECONDS)
    typed = goal.start(search.run(program.text))
    live = goal.screen(lambda _, case: runner.outcome(lambda: answer, case))
    # The cell may have been run with other values than the notebook now holds. Then it is not what was checked.
    is_comparable = verdict.diagnosis not in ("cell_failed", "not_real") and not kind_of(key).is_random
    if is_comparable and live.fingerprint != typed.fingerprint:
        return
    sites = search.sites(program)
    seen, sentence = _seen(program, runner, goal, verdict.diagnosis)
    yield (unsearched := replace(verdict, message=f"{verdict.message} {sentence}".strip(), code=seen))
    # No edit can be judged while part of the code is missing, or its draws differ from run to run.
    is_unfit = {mark.note for mark in seen} & {wording.DOTS, wording.OTHER_GENERATOR} or "rng" in sites.unread
    if is_unfit or verdict.diagnosis == "miscounts":
        return
    # With no working to look at, any edit that gave the answer would do so by luck.
    if not key.task.cases and _is_bare(program) and verdict.status != "error":
        if verdict.diagnosis == UNEXPLAINED:
            yield replace(verdict, notes=[*verdict.notes, wording.SHOW_WORKING])
        return
    solution = worked_program(key)
    if solution and verdict.diagnosis == UNEXPLAINED and not goal.is_noisy:
        mine, right = (functools.partial(search.run(code.text), 0) for code in (program, solution))
        if sentences := list(dependence(key, mine, right)):
            yield (unsearched := replace(unsearched, message=" ".join(sentences), diagnosis="dependence"))
    worked = worked_values(solution, runner, goal.short_cases, goal.probe_case[0])
    runner.limit_to(sites.trace.seconds)
    for account in Search(goal, runner, worked, search.deadline).accounts(program):
        yield _told(verdict, _sure_part(account, goal, verdict), seen) or unsearched


def _sure_part(account: Account, goal: Goal, verdict: Verdict) -> Account:
    """As much of an account as can be told."""
    # Where NaN hid the result, an edit may have rewritten the answer into a named mistake.
    is_whole = account.whole and (account.mended or verdict.diagnosis != "not_finite")
    sure = len(sure_ones([edit for _, edit in account.slips], is_whole, goal.is_share))
    if sure < len(account.slips):
        return Account(account.slips[:sure])
    # A share can be in its band with a slip still in the code.
    return dataclasses.replace(account, mended=account.mended and not goal.is_share)


def _is_bare(program: Program) -> bool:
    return not any(isinstance(node, ast.BinOp | ast.Call) for node in ast.walk(program.tree))


def _seen(program: Program, runner: Runner, goal: Goal, diagnosis: str) -> tuple[list[MarkedCode], str]:
    """The first mark of each kind, and a sentence on what has no mark, from the first case that shows anything."""
    for case in goal.short_cases:
        sites, marks = Sites(program, runner.trace(program, case)), dict[str, MarkedCode]()
        for place, note in sights(sites, diagnosis):
            marks.setdefault(note, program.marked(place, note))
        if (sentence := where_it_shows(sites, diagnosis)) or marks:
            return list(marks.values()), sentence
    return [], ""


def _told(verdict: Verdict, account: Account, seen: list[MarkedCode]) -> Verdict | None:
    marks = [mark for program, edit in account.slips if edit.places for mark in _marks(program, edit)]
    unmarked = [edit for _, edit in account.slips if not edit.places]
    named = [mistake.message for mistake in account.mistakes]
    # An uncommon edit that has no place either is too little to go on, unless it is the only one.
    told = [edit for edit in unmarked if edit.slip in wording.UNMARKED and (is_plain(edit) or len(account.slips) == 1)]
    kinds = list(dict.fromkeys(wording.UNMARKED[edit.slip] for edit in told))
    if not (marks or named or kinds):
        return None
    if not account.slips:
        return replace(verdict, message=" ".join(named), diagnosis="second_look", code=seen)
    if not marks:
        summary = " ".join(kinds) or wording.UNPLACED
    elif account.mended and not unmarked:
        summary = wording.MENDED
    else:
        summary = " ".join([wording.ALSO_NAMED if named else wording.NOT_MENDED, *kinds])
    # A simulation's mistake is named from its results alone, and the code itself is better evidence.
    is_kept = verdict.diagnosis not in VAGUE and not verdict.mistake
    # With the slips all marked, a relation between the results adds nothing, and may be an accident of two of them.
    is_kept &= not (account.whole and not unmarked and verdict.diagnosis in ("factor", "offset", "entry"))
    message = f"{verdict.message} {summary}" if is_kept else summary
    notes = [*(wording.LEFT_OVER + text for text in named), *(note for note in verdict.notes if note != RESEMBLANCE)]
    return replace(verdict, message=message, mistake="", diagnosis="second_look", code=marks or seen, notes=notes)


def _marks(program: Program, edit: Edit) -> list[MarkedCode]:
    """One mark on each of the first few lines that a slip is on, with the note under the last."""
    (written, read), typed = uses(program), program.text[slice(*edit.places[0])]
    lines: dict[str, MarkedCode] = {}
    for place in sorted(edit.places):
        mark = program.marked(place, "")
        first = lines.setdefault(mark.line, mark)
        if mark.start < first.end:
            lines[mark.line] = replace(first, end=max(first.end, mark.end))
    *others, last = list(lines.values())[-MAX_MARKS:]
    note = wording.SLIPS[edit.slip]
    if edit.slip in ALGEBRA and written[typed] == 1 and read[typed] == len(edit.places):
        note += wording.OR_EARLIER
    if len(edit.places) > len(others) + 1 and not is_graft(edit) and edit.slip != "roles":
        note += wording.REPEATED
    return [*others, replace(last, note=note)]
