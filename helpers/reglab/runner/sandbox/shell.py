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

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from reglab.checking.calling import MAX_TEXT, failure_of
from reglab.checking.key import Failure
from reglab.runner.sandbox.protocol import Ran

REAL_LINE_MAGICS = {"cd", "env", "precision", "pwd", "reset", "run", "set_env", "who_ls", "xdel"}
REAL_CELL_MAGICS = {"capture", "file", "writefile"}
MEASURING_MAGICS = {"debug", "prun", "time", "timeit"}
MAX_SKIPPED = 20


class NobodyToAsk(SystemExit):
    """Raised by input(). As a SystemExit, it gets out of a loop that asks again after any Exception."""


class Sink(io.RawIOBase):
    def __init__(self, cap: int) -> None:
        self.cap, self.kept = cap, b""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self.kept += data[: self.cap - len(self.kept)]
        return len(data)


class Unclosable(io.BufferedWriter):
    def close(self) -> None:
        pass


class Shell(InteractiveShell):
    """IPython's syntax and magics, without its history, display and traceback machinery."""

    def __init__(self, output_bytes: int, folder: str) -> None:
        super().__init__(ipython_dir=folder, config=Config(HistoryManager={"enabled": False}))
        self.sink = Sink(output_bytes)
        self.buffer = Unclosable(self.sink)
        self.stream = io.TextIOWrapper(self.buffer, "utf-8", "backslashreplace", "\n", write_through=True)
        self.skipped: list[str] = []
        self.cells_run = 0
        self.loop: asyncio.AbstractEventLoop | None = None
        self.builtin_trap.__enter__()
        vars(builtins).update(exit=sys.exit, quit=sys.exit)
        builtins.input = getpass.getpass = _nobody_to_ask
        # As under the inline backend, showing a figure is the end of it.
        plt.show = lambda *arguments, **options: plt.close("all")
        formatter: Any = self.display_formatter
        formatter.format = lambda *arguments, **options: ({}, {})

    def run_student_cell(self, source: str) -> Ran:
        self.skipped, failure = [], None
        self.buffer.flush()
        self.sink.kept = b""
        try:
            self.run_cell(source, first_line=1)
        except MemoryError:
            raise
        except BaseException as error:
            failure = self._describe(error, source)
        if plt.get_fignums():
            plt.close("all")
        self.buffer.flush()
        return Ran(self.sink.kept.decode(errors="ignore"), failure, self.skipped)

    def run_cell(self, raw_cell: str, *ignored: Any, first_line: int = 2, **options: Any) -> Any:
        """Magics call this too, with a body that starts on the cell's second line."""
        self.cells_run += 1
        name = f"<cell {self.cells_run}>"
        source = "\n" * (first_line - 1) + raw_cell
        linecache.cache[name] = (len(source), None, io.StringIO(source, None).readlines(), name)
        statements = self._parse(source, name).body
        unanswered = False
        for statement in statements:
            try:
                self._execute(statement, name, last=statement is statements[-1])
            except NobodyToAsk:
                unanswered = True
                self._skip("input()")
            except SystemExit:
                self._skip("sys.exit()")
            except Exception as error:
                # What follows input() may lean on the reply that never came.
                if not unanswered or isinstance(error, MemoryError):
                    raise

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

    def _skip(self, what: str) -> None:
        what = what.strip()[:MAX_TEXT]
        if what not in self.skipped and len(self.skipped) < MAX_SKIPPED:
            self.skipped.append(what)

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name == "time" or (magic_name == "timeit" and "-o" in line.split()):
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        if magic_name == "pylab":
            return self.ex("import numpy, matplotlib; from pylab import *")
        if magic_name in REAL_LINE_MAGICS:
            try:
                return super().run_line_magic(magic_name, line, _stack_depth + 1)
            except Exception:
                pass  # It names a file on the student's own computer, say.
        if (magic_name, line.strip()) != ("matplotlib", "inline"):
            self._skip(f"%{magic_name} {line}")
        return None

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in REAL_CELL_MAGICS:
            return super().run_cell_magic(magic_name, line, cell)
        if magic_name in MEASURING_MAGICS:
            return self.run_cell(cell)
        self._skip(f"%%{magic_name} {line}")
        # IPython's other cell magics hold another language. One from an extension may well hold Python.
        return None if self.find_cell_magic(magic_name) else self.run_cell(cell)

    def system(self, cmd: str) -> None:
        self._skip(f"!{cmd}")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList:
        self.system(cmd)
        return SList()

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def init_user_ns(self) -> None:
        super().init_user_ns()
        self.user_ns.update(exit=sys.exit, quit=sys.exit)

    def init_virtualenv(self) -> None:
        pass


def _nobody_to_ask(*arguments: Any, **options: Any) -> str:
    raise NobodyToAsk("input() cannot be used while grading, as nobody is there to type")
