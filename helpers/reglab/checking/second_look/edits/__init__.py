"""The small edits that undo common slips. Costs run from 1, for the commonest, to about 3."""

import ast
from collections.abc import Iterator
from types import ModuleType

from reglab.checking.second_look.edits.arithmetic import brackets, operators
from reglab.checking.second_look.edits.flow import statements
from reglab.checking.second_look.edits.functions import calls, options
from reglab.checking.second_look.edits.omissions import missing_factors_and_terms, missing_steps
from reglab.checking.second_look.edits.values import names, numbers
from reglab.checking.second_look.program import Edit
from reglab.checking.second_look.sites import Sites


def small_edits(sites: Sites) -> Iterator[Edit]:
    """Every small edit that suits the program and the values that it computed."""
    for node in sites.expressions:
        if _is_called(sites, node):
            continue
        for family in (missing_steps, missing_factors_and_terms, operators, brackets, calls, options, names, numbers):
            yield from family(sites, node)
    yield from statements(sites)


def _is_called(sites: Sites, node: ast.expr) -> bool:
    return getattr(sites.parents[node], "func", None) is node or isinstance(sites.value(node), ModuleType)
