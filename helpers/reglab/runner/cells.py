"""The marks by which a notebook's generated cells are known again."""

import ast
import hashlib
import json
import re
import warnings
from typing import Any

LONGEST_STRING_CELL = 10_000
_FILE = "<answer cell>"

warnings.filterwarnings("ignore", module=_FILE)


def digest(text: str) -> str:
    """A short hash. A cell that belongs to no exercise has that of its source for an id."""
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def build_id(versions: dict[str, Any]) -> str:
    """The name of a build, from the version of each exercise that it has."""
    return digest(json.dumps(versions, sort_keys=True))


def check_id(name: str) -> str:
    """The id of the cell that checks an exercise."""
    return f"{name}-check"


def check_call(name: str) -> str:
    """The source of the cell that checks an exercise."""
    return f'check("{name}", {name})'


def strings_in(source: str) -> set[str]:
    """The strings that a short cell holds outside its functions, as Python reads them. Nothing in it is run."""
    try:
        constants = compile(source, _FILE, "exec").co_consts if len(source) <= LONGEST_STRING_CELL else ()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    return {constant for constant in constants if isinstance(constant, str)}


def is_display_only(source: str) -> bool:
    """Whether a generated cell only shows a card, a figure or a variable, so that a grader may skip it."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return False
    shows = re.compile(r"(check|hint|progress|solution|explore\.\w+)\(|\w+$")
    return all(isinstance(node, ast.Expr) and shows.match(ast.unparse(node)) for node in statements)
