"""Leave out imports of SciPy, SymPy and Matplotlib that a notebook never uses. Loading them takes up to a second."""

import ast
import functools
import re
import unicodedata
from collections.abc import Iterable

from reglab.runner.demonstrations import CELL_FILE, MAX_CHARACTERS, READS_ANYTHING

# Only imports that cannot fail, since a student's mistyped one must still give its error.
DROPPABLE = {
    "matplotlib.pyplot", "scipy.integrate", "scipy.linalg", "scipy.optimize", "scipy.special", "scipy.stats", "sympy",
}  # fmt: skip
_LINE = re.compile(r"(import|from) (scipy|sympy|matplotlib)[\w ,.]*(#.*)?", re.ASCII)

Import = ast.Import | ast.ImportFrom


def without_unused_imports(sources: list[str], exercises: Iterable[str] = ()) -> list[str]:
    """The cells, less each such import whose name appears nowhere else. Every line keeps its number."""
    if sum(map(len, sources)) > MAX_CHARACTERS or not any(map(_imports, sources)):
        return sources
    lines = (line for cell in sources for number, line in enumerate(cell.split("\n")) if number not in _imports(cell))
    # Python reads a name in its normal form, whichever way it is typed.
    words = {*re.findall(r"\w+", unicodedata.normalize("NFKC", "\n".join(lines))), *exercises}
    return sources if words & READS_ANYTHING else [_with_only(words, source) for source in sources]


def _with_only(words: set[str], source: str) -> str:
    lines = source.split("\n")
    for number, statement in _imports(source).items():
        kept = [alias for alias in statement.names if not _is_unused(alias, statement, words)]
        if len(kept) < len(statement.names):
            start = f"from {statement.module} import " if isinstance(statement, ast.ImportFrom) else "import "
            lines[number] = start + ", ".join(map(ast.unparse, kept)) if kept else "pass"
    return "\n".join(lines)


def _is_unused(alias: ast.alias, statement: Import, words: set[str]) -> bool:
    module = f"{statement.module}.{alias.name}" if isinstance(statement, ast.ImportFrom) else alias.name
    return module in DROPPABLE and (alias.asname or alias.name.partition(".")[0]) not in words


@functools.lru_cache(maxsize=512)
def _imports(source: str) -> dict[int, Import]:
    """The top-level imports of those libraries that have a line to themselves, by its number from 0."""
    # Python would count a carriage return as the end of a line.
    if "import " not in source or "\r" in source:
        return {}
    try:
        statements = ast.parse(source, CELL_FILE).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    lines = source.split("\n")
    found = {s.lineno - 1: s for s in statements if isinstance(s, Import) and not s.col_offset}
    return {number: statement for number, statement in found.items() if _LINE.fullmatch(lines[number])}
