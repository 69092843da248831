"""The marks by which a notebook's generated cells are known again."""

import ast
import hashlib
import json
import re
from typing import Any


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


def is_display_only(source: str) -> bool:
    """Whether a generated cell only shows a card, a figure or a variable, so that a grader may skip it."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return False
    shows = re.compile(r"(check|hint|progress|solution|explore\.\w+)\(|\w+$")
    return all(isinstance(node, ast.Expr) and shows.match(ast.unparse(node)) for node in statements)
