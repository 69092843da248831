"""Keeping a lesson running past a wrong answer: a cell that uses one gives a note, in place of a traceback."""

import ast
import dis
import sys
import traceback
from collections.abc import Callable, Mapping
from types import CodeType, TracebackType
from typing import Any

from IPython import get_ipython

from reglab.checking.card import show_card
from reglab.checking.cell_history import describe_error
from reglab.checking.earlier_answers import can_spoil_others, listed
from reglab.checking.names import names_behind, names_in
from reglab.checking.verdict import PASSING, Verdict

JudgeNow = Callable[[list[str], Mapping[str, Any]], dict[str, Verdict]]

# For each variable that a guarded block sets, or never gets to set, the names that the block uses.
MadeFrom = dict[str, tuple[str, ...]]


class OnceWritten:
    """`with once_written:` turns any failure in a lesson's own cell into a note that names the answer to look at."""

    def __init__(self, judge_now: JudgeNow, made_from: MadeFrom) -> None:
        """`judge_now` picks out the exercises among some names, and judges the answer to each as it stands."""
        self._judge_now, self._made_from = judge_now, made_from

    def __enter__(self) -> None:
        code = sys._getframe(1).f_code
        self._made_from.update(dict.fromkeys(_names_set_by(code), tuple(names_in(code))))

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if not (isinstance(error, Exception | SystemExit) and trace):
            return False
        namespace, code = trace.tb_frame.f_globals, trace.tb_frame.f_code
        running = [frame.f_code.co_name for frame, _ in traceback.walk_tb(trace) if frame.f_globals is namespace]
        assigned = _names_set_by(code)
        used = [name for name in names_behind(names_in(code), namespace, self._made_from) if name not in assigned]
        verdicts = self._judge_now(used, namespace)
        if isinstance(error, NotImplementedError) and len(running) > 1:
            verdicts = {running[-1]: verdicts.get(running[-1], Verdict("blank"))}
        at_fault = [name for name, verdict in verdicts.items() if can_spoil_others(verdict)]
        if not self._takes_over(error, blamed=bool(at_fault)):
            return False
        # An answer that passes is named only where none is at fault, even if the exception was raised inside it.
        suspects = [name for name in at_fault if verdicts[name].status not in PASSING] or at_fault or list(verdicts)
        raised_in = [name for name in running if name in suspects]
        named = raised_in[-1:] or suspects
        beneath = [name for name in names_behind(named, namespace) if name in at_fault and name not in named]
        _show_note({name: verdicts[name] for name in named}, beneath, error)
        return True

    def _takes_over(self, error: BaseException, blamed: bool) -> bool:
        # Outside a notebook and with no answer to blame, the lesson's author must hear of it.
        return blamed or get_ipython() is not None


class LeaningAnswer(OnceWritten):
    """The same for an answer cell that uses an earlier answer, but only when that one is at fault."""

    def __init__(self, judge_now: JudgeNow, made_from: MadeFrom, on_failure: Callable[[BaseException], None]) -> None:
        super().__init__(judge_now, made_from)
        self._on_failure = on_failure

    def _takes_over(self, error: BaseException, blamed: bool) -> bool:
        if blamed:
            self._on_failure(error)
        return blamed


class GuardCells(ast.NodeTransformer):
    """Has IPython run a cell under `with GUARD:`, if `chosen(the names it sets, the names it reads)`."""

    def __init__(self, guard: str, chosen: Callable[[set[str], set[str]], bool]) -> None:
        self._guard, self._chosen = guard, chosen

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        """The cell, under the guard if it is chosen."""
        names = [node for node in ast.walk(cell) if isinstance(node, ast.Name)]
        assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        if not self._chosen(assigned, {name.id for name in names} - assigned):
            return cell
        guarded: Any = ast.parse(f"with {self._guard}: __import__('sys').displayhook()").body[0]
        if isinstance(last := cell.body[-1], ast.Expr):
            # IPython shows the value of a last line only when it is not indented.
            guarded.body[0].value.args = [last.value]
            last.value = ast.copy_location(guarded.body[0].value, last)
        guarded.body = cell.body
        return ast.Module([guarded], [])


def _names_set_by(code: CodeType) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}


def _show_note(suspects: Mapping[str, Verdict], beneath: list[str], error: BaseException) -> None:
    names, statuses = listed(suspects), {verdict.status for verdict in suspects.values()}
    if statuses == {"blank"}:
        return show_card("waiting", f"This cell uses your {names}. Write that above, then run this cell again.")
    if not suspects:
        message = "Run the cells above it, in order, then run it again."
    elif not statuses <= set(PASSING):
        message = f"It uses your {names}, which {'does' if len(suspects) == 1 else 'do'} not pass yet."
        message += " Put that right, then run this cell again."
    elif any(map(can_spoil_others, suspects.values())):
        message = f"It uses your {names}, whose numbers are right, but not in the shape that was asked for."
    else:
        message = f"It uses your {names}, so look there, and run the cells above it in order."
    if beneath:
        message += f" Start with your {listed(beneath)}, on which that is built."
    show_card("waiting", message, heading="This cell could not finish", evidence=describe_error(error))
