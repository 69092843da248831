"""Leave out the course's demonstrations that no answer can depend on. They are a quarter of a notebook's time."""

import ast
import functools
import re
import symtable
import warnings
from dataclasses import replace

from reglab.runner.find_answers import Step

# A notebook with more code than this is run whole, so that none of it is parsed outside the limits.
MAX_CHARACTERS = 60_000
READS_ANYTHING = {"eval", "exec", "globals", "locals", "vars", "dir", "get_ipython", "__main__", "run", "who_ls"}
CELL_FILE = "<notebook cell>"

warnings.filterwarnings("ignore", module=CELL_FILE)


def without_demonstrations(steps: list[Step]) -> list[Step]:
    """The steps, less each `with once_written:` block of the course's that changes nothing which is read later."""
    if sum(len(step.source) for step in steps) > MAX_CHARACTERS:
        return steps
    if any(names & READS_ANYTHING for step in steps for names in _reads(step.source)):
        return steps
    # A function may be called at any time, so what those that are kept read is always needed.
    needed: frozenset[str] = frozenset()
    while True:
        kept = _giving(steps, needed)
        if (later := needed.union(*(_reads(step.source)[1] for step in kept))) == needed:
            return kept
        needed = later


def _giving(steps: list[Step], needed: frozenset[str]) -> list[Step]:
    kept = []
    for step in reversed(steps):
        before, changes = (step.source, None) if step.own else _demonstration(step.source)
        if changes is None or changes & needed:
            kept.append(step)
        elif before.strip():
            kept.append(replace(step, source=before))
        else:
            continue
        needed |= _reads(kept[-1].source)[0]
    return kept[::-1]


@functools.lru_cache(maxsize=512)
def _reads(source: str) -> tuple[frozenset[str], frozenset[str]]:
    """The notebook's variables that a cell reads as it runs, and those that its functions may read later."""
    try:
        top = symtable.symtable(source, CELL_FILE, "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        words = frozenset(re.findall(r"\w+", source))
        return words, words
    later, scopes = set(), top.get_children()
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        # A class body looks among the notebook's variables even for the names that it sets.
        later |= {s.get_name() for s in scope.get_symbols() if s.is_global() or isinstance(scope, symtable.Class)}
    # Names that are only set count too, since `total += 1` and `del total` need what was there.
    return frozenset(top.get_identifiers()), frozenset(later)


@functools.lru_cache(maxsize=512)
def _demonstration(cell: str) -> tuple[str, frozenset[str] | None]:
    """What comes before a cell's closing demonstration, and what that changes."""
    try:
        statements = ast.parse(cell).body
    except SyntaxError:
        return cell, None
    lines, start = cell.split("\n"), statements[-1].lineno - 1 if statements else 0
    return "\n".join(lines[:start]), _changes("\n".join(lines[start:]))


def _changes(source: str) -> frozenset[str] | None:
    """The variables that a demonstration may set or alter; None for any other code, or if that cannot be told."""
    if not re.match("with once_written[:,]", source) or re.search(
        r"random\.(?!default_rng)|open\(|save|check\(", source
    ):
        return None
    tree = ast.parse(source)
    altered: list[ast.AST] = []
    names = set(re.findall(r"\w*(?:rng|generator)\w*", source))
    for node in ast.walk(tree):
        match node:
            case ast.Name(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                altered.append(node)
            case ast.Expr(ast.Call(ast.Attribute(owner))):
                altered.append(owner)
            case ast.FunctionDef() | ast.ClassDef():
                names.add(node.name)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
    names |= {node.id for part in altered for node in ast.walk(part) if isinstance(node, ast.Name)}
    return frozenset(names)
