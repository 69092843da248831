"""Which of a notebook's names a piece of code defines, and which it uses."""

import ast
import dis
import re
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

_TEXT_OR_NAME = re.compile(r""""[^"]*+"|'[^'\n]*+'|#.*|\.\w+|(\w+)""")


def names_typed(source: str) -> list[str]:
    """The words of some source that are not in strings or comments, or attributes. It need not be valid Python."""
    return list(filter(None, _TEXT_OR_NAME.findall(source)))


def names_set(tree: ast.AST) -> set[str]:
    """The names that some statements assign or define, outside the functions and classes that they define."""
    names, nodes = set(), [tree]
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.Lambda | ast.comprehension):
            nodes.extend(ast.iter_child_nodes(node))
    return names


def names_in(code: CodeType) -> Iterator[str]:
    """The notebook's names that some code reads, or that the functions which it defines do."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from names_in(inner)


def names_behind(
    used: Iterable[str], namespace: Mapping[str, Any], made_from: Mapping[str, Iterable[str]] | None = None
) -> list[str]:
    """The given names, and those that they use in turn. `made_from` says what some variables were computed from."""
    names = list(dict.fromkeys(used))
    for name in names:
        further = list(made_from.get(name, ())) if made_from else []
        if isinstance(value := namespace.get(name), FunctionType) and value.__globals__ is namespace:
            further += names_in(value.__code__)
        names += [other for other in dict.fromkeys(further) if other not in names]
    return names
