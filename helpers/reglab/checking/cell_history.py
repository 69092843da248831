"""What IPython has run: which cell last defined each name, and whether that cell got to its end."""

import ast
import re
from dataclasses import dataclass, replace
from typing import Any

# Read from the text, since a cell with a SyntaxError has no tree.
_DEFINED = re.compile(r"^(?:def[ \t]+(\w+)|(\w+)[ \t]*(?::[^=\n]*)?=(?!=))", re.MULTILINE)


@dataclass(frozen=True)
class CellRun:
    """One run of a cell. `error` is the last line of its traceback, if it failed."""

    source: str
    cell_id: str | None
    error: str = ""


class CellHistory:
    """Listens to a shell, and keeps the last run that defined each name, or tried to."""

    def __init__(self) -> None:
        self.defined_by: dict[str, CellRun] = {}
        self._caught: BaseException | None = None

    def follow(self, shell: Any) -> None:
        """Start listening to an IPython shell."""
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)
        shell.ast_transformers.append(_UndefinedIsBlank())

    def count_as_failed(self, error: BaseException) -> None:
        """Count the running cell as failed, although IPython will not see its exception."""
        self._caught = error

    def _before(self, info: Any) -> None:
        self._caught = None
        for name, earlier in self.defined_by.items():
            if earlier.error and info.cell_id and earlier.cell_id == info.cell_id:
                self.defined_by[name] = replace(earlier, error="")
        self.defined_by.update(dict.fromkeys(_names_defined(info.raw_cell), CellRun(info.raw_cell, info.cell_id)))

    def _after(self, result: Any) -> None:
        # A run that was cancelled has no result.
        if not (error := result and (result.error_before_exec or result.error_in_exec or self._caught)):
            return
        info = result.info
        failed = CellRun(info.raw_cell, info.cell_id, describe_error(error))
        # The slip may be in the very line that defined the name, so what this cell defined before counts too.
        before = [name for name, run in self.defined_by.items() if info.cell_id and run.cell_id == info.cell_id]
        self.defined_by.update(dict.fromkeys([*_names_defined(info.raw_cell), *before], failed))


def describe_error(error: BaseException) -> str:
    """An exception's kind and message, kept short."""
    message = f"{error.msg} (line {error.lineno})" if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {message[:300]}".removesuffix(": ")


def _names_defined(source: str) -> set[str]:
    try:
        statements: list[ast.AST] = list(ast.parse(source).body)
    except (SyntaxError, ValueError, RecursionError):
        return {function or variable for function, variable in _DEFINED.findall(source)}
    names = set()
    while statements:
        node = statements.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.Lambda | ast.comprehension):
            statements.extend(ast.iter_child_nodes(node))
    return names


class _UndefinedIsBlank(ast.NodeTransformer):
    """Lets `check("name", name)` run before `name` exists, where Python would raise before `check` is called."""

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        for statement in cell.body:
            match statement:
                case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(name), ast.Name(variable) as answer]) as call):
                    if name == variable:
                        lookup = ast.parse(f"{name} if {name!r} in globals() else ...", mode="eval").body
                        for node in ast.walk(lookup):
                            ast.copy_location(node, answer)
                        call.args[1] = lookup
        return cell
