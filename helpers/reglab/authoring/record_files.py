"""Run a lesson's file in autograde_tests/ for its records, and report each statement of it that fails."""

import ast
import contextlib
import runpy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reglab.authoring.needs import global_names
from reglab.authoring.records import Record
from reglab.errors import error_line


@dataclass(frozen=True)
class Records:
    """The records of one file, by name."""

    path: Path
    sound: dict[str, Record] = field(default_factory=dict)
    where: dict[str, str] = field(default_factory=dict)
    """The file and line of each sound record."""
    failed: set[str] = field(default_factory=set)
    """The names that failing statements would have defined."""
    file_was_read: bool = True
    """False after a syntax error, when it is not known which records the file has."""

    def has_failed(self, name: str) -> bool:
        """Whether a fault that is already reported may be why there is no record of this name."""
        return name in self.failed or not self.file_was_read


def read_records(root: Path, lesson: str, faults: list[str]) -> Records:
    """The records in autograde_tests/LESSON.py under `root`, whose faults are added to `faults`."""
    file = f"autograde_tests/{lesson}.py"
    path = root.absolute() / file
    try:
        statements = ast.parse(path.read_bytes()).body
    except FileNotFoundError:
        return Records(root / file)
    except SyntaxError as error:
        faults.append(f"{file}:{error.lineno or 1}: {type(error).__name__}: {error.msg}")
        return Records(root / file, file_was_read=False)
    records = Records(root / file)
    # A record reads its own data as a notebook does, from data/.
    with contextlib.chdir(root):
        try:
            namespace = runpy.run_path(str(path))
        except Exception as first_error:
            namespace, errors = _run_past_errors(statements, path, records.failed)
            faults += [
                f"{file}:{error_line(error, path)}: {type(error).__name__}: {error}"
                for error in errors or [first_error]
            ]
    for node in statements:
        target = node.targets[0] if isinstance(node, ast.Assign) else None
        if isinstance(target, ast.Name) and isinstance(record := namespace.get(target.id), Record):
            records.sound[target.id], records.where[target.id] = record, f"{file}:{node.lineno}"
    return records


def _run_past_errors(
    statements: list[ast.stmt], path: Path, failed: set[str]
) -> tuple[dict[str, Any], list[Exception]]:
    """Run each statement that needs no name from one that failed, and add the names left undefined to `failed`."""
    namespace: dict[str, Any] = {"__name__": __name__, "__file__": str(path)}
    errors = []
    for statement in statements:
        read, assigned = global_names(ast.unparse(statement))
        try:
            if not read & failed:
                exec(compile(ast.Module([statement], []), path, "exec"), namespace)
                continue
        except Exception as error:
            errors.append(error)
        failed |= assigned
    return namespace, errors
