"""A record's alternatives and mistakes, written out as the cells that a student might have typed."""

import ast
from collections.abc import Iterator

from reglab.authoring.lesson import Exercise
from reglab.authoring.records import Answer, Computed


def answer_cells(exercise: Exercise) -> tuple[list[str], list[str]]:
    """The right answers, the worked one first, and the wrong ones."""
    record, name = exercise.record, exercise.name
    if isinstance(record, Computed):
        module = ast.parse(exercise.record_file.read_bytes())
        right = [_cell(exercise, answer, module) for answer in record.alternatives]
        wrong = [_cell(exercise, mistake.answer, module) for mistake in record.mistakes]
        return [exercise.worked, *filter(None, right)], list(filter(None, wrong))
    return [exercise.worked], [f"{name} = {value!r}" for value in record.wrong_values()]


def _cell(exercise: Exercise, answer: Answer, module: ast.Module) -> str:
    """The answer as the source of a cell, or nothing if it cannot stand without the rest of its record."""
    code = getattr(answer, "__code__", None)
    if code is None or code.co_freevars:
        return ""
    nodes = [
        n for n in ast.walk(module) if isinstance(n, ast.Lambda | ast.FunctionDef) and n.lineno == code.co_firstlineno
    ]
    if len(nodes) != 1:
        return ""
    (node,) = nodes
    body = node.body if isinstance(node, ast.FunctionDef) else [ast.Return(node.body)]
    if not exercise.kind.is_function:
        if not isinstance(node, ast.Lambda):
            return ""
        statement = f"{exercise.name} = {ast.unparse(node.body)}"
    else:
        lines = "\n".join(map(ast.unparse, body)).replace("\n", "\n    ")
        statement = f"def {exercise.name}({ast.unparse(node.args)}):\n    {lines}"
    helpers = sorted(_helpers(node, module, {node}), key=lambda helper: helper.lineno)
    text = "\n\n".join([*map(ast.unparse, helpers), statement])
    return "" if "reglab.authoring" in text else text


def _helpers(node: ast.AST, module: ast.Module, seen: set[ast.AST]) -> Iterator[ast.stmt]:
    """The module's statements that define what this node uses."""
    own = {inner.arg for inner in ast.walk(node) if isinstance(inner, ast.arg)}
    used = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)} - own
    for statement in module.body:
        if statement not in seen and used & _defined(statement):
            seen.add(statement)
            yield statement
            yield from _helpers(statement, module, seen)


def _defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in statement.names}
    if isinstance(statement, ast.Assign):
        return {n.id for target in statement.targets for n in ast.walk(target) if isinstance(n, ast.Name)}
    return {statement.name} if isinstance(statement, ast.FunctionDef | ast.ClassDef) else set()
