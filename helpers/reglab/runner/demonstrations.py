"""Leave out the course's demonstrations that no answer can depend on. They are a quarter of a notebook's time."""

import ast
import functools
import re
import symtable
import warnings

from reglab.runner.find_answers import Step

# A notebook with more code than this is run whole, so that none of it is parsed outside the limits.
MAX_CHARACTERS = 60_000
READS_ANYTHING = {"eval", "exec", "globals", "locals", "vars", "dir", "get_ipython", "__main__", "run", "who_ls"}
_FILE = "<notebook cell>"

warnings.filterwarnings("ignore", module=_FILE)


def without_demonstrations(steps: list[Step]) -> list[Step]:
    """The steps, less each `with once_written:` cell of the course's that changes nothing which is read afterwards."""
    if sum(len(step.source) for step in steps) > MAX_CHARACTERS:
        return steps
    reads = [_reads(step.source) for step in steps]
    if any((now | later) & READS_ANYTHING for now, later in reads):
        return steps
    # A function may be called at any time, so what it reads is always needed.
    needed = {name for _, later in reads for name in later}
    kept = []
    for step, (now, _) in zip(reversed(steps), reversed(reads), strict=True):
        changes = None if step.own else _changes(step.source)
        if changes is None or changes & needed:
            kept.append(step)
            needed |= now
    return kept[::-1]


@functools.lru_cache(maxsize=512)
def _reads(source: str) -> tuple[frozenset[str], frozenset[str]]:
    """The notebook's variables that a cell reads as it runs, and those that its functions may read later."""
    try:
        top = symtable.symtable(source, _FILE, "exec")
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
def _changes(source: str) -> frozenset[str] | None:
    """The variables that a demonstration may set or alter; None for any other cell, or if that cannot be told."""
    if not source.startswith("with once_written:") or re.search(r"random\.(?!default_rng)|open\(|save|check\(", source):
        return None
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return None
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
    return frozenset(names) if len(tree.body) == 1 else None
