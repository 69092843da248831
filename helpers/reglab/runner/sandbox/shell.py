"""Run cells as IPython would, with whatever needs a person, a terminal or a screen made harmless."""

import ast
import asyncio
import builtins
import getpass
import inspect
import io
import linecache
import sys
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import import_pylab
from IPython.utils.text import SList
from traitlets.config import Config

from reglab.checking.calling import MAX_TEXT, failure_of
from reglab.checking.key import Failure, Task
from reglab.checking.protected_answers import protect_answers
from reglab.runner.sandbox.protocol import Ran

REAL_LINE_MAGICS = {"cd", "env", "precision", "pwd", "reset", "run", "set_env", "who_ls", "xdel"}
REAL_CELL_MAGICS = {"capture", "file", "writefile"}
MEASURING_MAGICS = {"debug", "prun", "time", "timeit"}
MAX_EXCUSED, MAX_UNSET = 5, 50
# The grader has none of the student's files and folders, no network, and perhaps fewer libraries.
GRADER_ERRORS = (OSError, ModuleNotFoundError)


class NotInGrader(SystemExit):
    """Raised by input() and the like. As a SystemExit, it gets out of a loop that asks again after any Exception."""


class Unclosable(io.BufferedWriter):
    """A stream that stays open for later cells, whatever a cell does to it."""

    def close(self) -> None:
        """Do nothing."""


class Shell(InteractiveShell):
    """IPython's syntax and magics, without its history, display and traceback machinery."""

    def __init__(self, folder: str) -> None:
        super().__init__(ipython_dir=folder, config=Config(HistoryManager={"enabled": False}))
        # Descriptor 1 leads nowhere by now.
        discarded = Unclosable(io.FileIO(1, "w", closefd=False))
        self.stream = io.TextIOWrapper(discarded, "utf-8", "backslashreplace", "\n")
        self.excused: list[Failure] = []
        self.waiting: Failure | None = None
        self.unset: list[str] = []
        self.ever_unset: set[str] = set()
        self.cells_run = 0
        self.tasks: dict[str, Task] = {}
        self.loop: asyncio.AbstractEventLoop | None = None
        self.builtin_trap.__enter__()
        vars(builtins).update(exit=sys.exit, quit=sys.exit)
        builtins.input = getpass.getpass = _nobody_to_ask
        formatter: Any = self.display_formatter
        formatter.format = lambda *arguments, **options: ({}, {})

    def run_student_cell(self, source: str) -> Ran:
        """Run a cell, and say what went wrong in it."""
        self.excused, self.unset, self.waiting, failure = [], [], None, None
        try:
            self.run_cell(source, first_line=1)
        except MemoryError:
            raise
        except BaseException as error:
            failure = self._describe(error, source)
        if (plt := sys.modules.get("matplotlib.pyplot")) and plt.get_fignums():
            plt.close("all")
        return Ran(failure, self.excused[:MAX_EXCUSED], self.unset[:MAX_UNSET], self.waiting)

    def wait_for_answer(self, error: Exception) -> bool:
        """Note an error inside `with once_written:`, and say whether the block may pass over it."""
        if isinstance(error, MemoryError) or self._is_excused(error):
            return False
        self.waiting = self.waiting or failure_of(error, self.user_ns)
        return True

    def run_cell(self, raw_cell: str, *ignored: Any, first_line: int = 2, **options: Any) -> Any:
        """Magics call this too, with a body that starts on the cell's second line."""
        self.cells_run += 1
        name = f"<cell {self.cells_run}>"
        source = "\n" * (first_line - 1) + raw_cell
        linecache.cache[name] = (len(source), None, io.StringIO(source, None).readlines(), name)
        statements = self._parse(source, name).body
        for statement in statements:
            try:
                self._execute(statement, name, last=statement is statements[-1])
            except (Exception, NotInGrader) as error:
                if not self._is_excused(error):
                    raise
                self.excused.append(failure_of(error, self.user_ns))
                self.unset += (unset := _names_set_by(statement))
                self.ever_unset.update(unset)
            except SystemExit:
                pass
            finally:
                protect_answers(self.user_ns, self.tasks)

    def _is_excused(self, error: BaseException) -> bool:
        """Whether an error may come only from being in the grader, or from an earlier statement that failed so."""
        follows = self.excused or (isinstance(error, NameError) and error.name in self.ever_unset)
        return isinstance(error, (NotInGrader, *GRADER_ERRORS)) or (
            bool(follows) and not isinstance(error, MemoryError)
        )

    def _parse(self, source: str, name: str) -> Any:
        # Translating costs more than running most cells, and plain Python needs none. But `ls` is a magic.
        if not source.strip().isidentifier():
            try:
                return self.compile.ast_parse(source, name)
            except SyntaxError:
                pass
        dropped_lines = source[: len(source) - len(source.lstrip())].count("\n")
        return self.compile.ast_parse("\n" * dropped_lines + self.transform_cell(source), name)

    def _execute(self, statement: ast.stmt, name: str, last: bool) -> None:
        tree: Any = ast.Module([statement], [])
        mode = "exec"
        if last and isinstance(statement, ast.Expr):
            tree, mode = ast.Expression(statement.value), "eval"
        self.compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code = self.compile(tree, name, mode)
        value = eval(code, self.user_ns)
        if code.co_flags & inspect.CO_COROUTINE and self.loop:
            value = self.loop.run_until_complete(value)
        if value is not None:
            self.user_ns["_"] = value

    def _describe(self, error: BaseException, source: str) -> Failure:
        if isinstance(error, SyntaxError) and str(error.filename).startswith(("<cell", "<tokenize")):
            number = error.lineno or 0
            line = "".join(source.split("\n")[number - 1 : number]).strip()
            return Failure(type(error).__name__, str(error.msg)[:MAX_TEXT], number, line[:MAX_TEXT])
        return failure_of(error, self.user_ns)

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        """Run the line magics that can change a result, and pass over the rest."""
        if magic_name == "time" or (magic_name == "timeit" and "-o" in line.split()):
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        if magic_name == "pylab":
            return import_pylab(self.user_ns, import_all="--no-import-all" not in line)
        if magic_name in REAL_LINE_MAGICS:
            try:
                return super().run_line_magic(magic_name, line, _stack_depth + 1)
            except Exception:
                pass  # It names a file on the student's own computer, say.
        return None

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        """Run a cell magic's body if it is Python, and pass over it otherwise."""
        if magic_name in REAL_CELL_MAGICS:
            return super().run_cell_magic(magic_name, line, cell)
        if magic_name in MEASURING_MAGICS:
            return self.run_cell(cell)
        # IPython's other cell magics hold another language. One from an extension may well hold Python.
        return None if self.find_cell_magic(magic_name) else self.run_cell(cell)

    def system(self, cmd: str) -> None:
        """Pass over a shell command."""

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList:
        """Pass over a shell command whose output is wanted."""
        return SList()

    def enable_gui(self, gui: Any = None) -> None:
        """Open no window."""

    def init_user_ns(self) -> None:
        """Make `exit()` end only its own statement."""
        super().init_user_ns()
        self.user_ns.update(exit=sys.exit, quit=sys.exit)

    def init_virtualenv(self) -> None:
        """Look for no other environment."""


def _names_set_by(statement: ast.stmt) -> list[str]:
    names = []
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.append(node.name)
    return [name[:100] for name in names]


def _nobody_to_ask(*arguments: Any, **options: Any) -> str:
    raise NotInGrader("input() cannot be used while grading, as nobody is there to type")
