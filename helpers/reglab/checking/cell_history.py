"""What IPython has run: which cell last defined each name, and whether that cell got to its end."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from reglab.checking.names import names_set

# Read from the text, since a cell with a SyntaxError has no tree.
_DEFINED = re.compile(r"^(?:def[ \t]+(\w+)|(\w+)[ \t]*(?::[^=\n]*)?=(?!=))", re.MULTILINE)
_DEFINED_AS_IN_R = re.compile(r"^(\w+)[ \t]*<-", re.MULTILINE)


@dataclass
class CellRun:
    """One run of a cell. `error` is the last line of its traceback, if it failed."""

    source: str
    cell_id: str | None
    names: set[str]
    """The names that its text defines."""
    error: str = ""


class CellHistory:
    """Listens to a shell, and keeps the runs of cells that bear on each name."""

    def __init__(self) -> None:
        self.defined_by: dict[str, CellRun] = {}
        """The last run that defined each name, or tried to."""
        self.value_from: dict[str, CellRun] = {}
        """The run that gave each exercise's name the value that it holds."""
        self.last_run: dict[str | None, CellRun] = {}
        """The last run of each cell, by its id. An answer cell's id is its exercise's name."""
        self.running = CellRun("", None, set())
        """The run that is under way, or else the last one."""

    def follow(self, shell: Any) -> None:
        """Start listening to an IPython shell."""
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)
        shell.ast_transformers.append(_UndefinedIsBlank())

    def note_value(self, name: str) -> None:
        """Record that the running cell has given this name a value."""
        self.value_from[name] = self.defined_by[name] = self.running

    def count_as_failed(self, error: BaseException) -> None:
        """Count the running cell as failed."""
        run = self.running
        run.error = describe_error(error)
        run.names.update(_DEFINED_AS_IN_R.findall(run.source))
        # The slip may be in the very line that defined the name, so what this cell defined before counts too.
        before = [name for name, other in self.defined_by.items() if run.cell_id and other.cell_id == run.cell_id]
        self.defined_by.update(dict.fromkeys([*before, *run.names], run))

    def holds_a_leftover(self, name: str) -> bool:
        """Whether the cell that defines a name failed too soon to do so, and no other cell has given it its value."""
        run, giver = self.defined_by.get(name), self.value_from.get(name)
        if not (run and run.error) or giver is run:
            return False
        return not (giver and giver.cell_id and run.cell_id and giver.cell_id != run.cell_id)

    def _before(self, info: Any) -> None:
        if info.cell_id and (earlier := self.last_run.get(info.cell_id)):
            earlier.error = ""
        self.running = self.last_run[info.cell_id] = CellRun(info.raw_cell, info.cell_id, _names_defined(info.raw_cell))
        self.defined_by.update(dict.fromkeys(self.running.names, self.running))

    def _after(self, result: Any) -> None:
        # A run that was cancelled has no result.
        if error := result and (result.error_before_exec or result.error_in_exec):
            self.count_as_failed(error)


class AfterDefinitions(ast.NodeTransformer):
    """Has IPython run `CALLBACK(name)` straight after each statement of a cell that defines a `chosen` name."""

    def __init__(self, callback: str, chosen: Callable[[str], bool]) -> None:
        self._callback, self._chosen = callback, chosen

    def visit(self, node: ast.AST) -> Any:
        """The statement followed by its callbacks, or any other node with its own statements treated so."""
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign | ast.AugAssign):
            return node if isinstance(node, ast.expr | ast.AsyncFunctionDef) else self.generic_visit(node)
        calls = [ast.parse(f"{self._callback}({name!r})").body[0] for name in filter(self._chosen, names_set(node))]
        return [node, *(_placed_at(call, node) for call in calls)]


def describe_error(error: BaseException) -> str:
    """An exception's kind and message, kept short."""
    message = f"{error.msg} (line {error.lineno})" if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {message[:300]}".removesuffix(": ")


def _names_defined(source: str) -> set[str]:
    try:
        return names_set(ast.parse(source))
    except (SyntaxError, ValueError, RecursionError):
        return {function or variable for function, variable in _DEFINED.findall(source)}


def _placed_at(tree: ast.AST, place: ast.AST) -> Any:
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return tree


class _UndefinedIsBlank(ast.NodeTransformer):
    """Lets `check("name", name)` run before `name` exists, where Python would raise before `check` is called."""

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        for statement in cell.body:
            match statement:
                case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(name), ast.Name(variable) as answer]) as call):
                    if name == variable:
                        lookup = ast.parse(f"{name} if {name!r} in globals() else ...", mode="eval").body
                        call.args[1] = _placed_at(lookup, answer)
        return cell
