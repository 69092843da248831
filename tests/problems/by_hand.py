"""Work a problem as a student with a calculator would, by running its generator with every step rounded."""

import ast
import functools
import random
from pathlib import Path

from reglab.problems import Draft, Quantity
from reglab.problems.draft import Redraw


def rounded(value, figures):
    if isinstance(value, Quantity):
        return Quantity(rounded(value.value, figures), value.formula)
    return float(f"{value:.{figures}g}") if isinstance(value, float) else value


class RoundEveryStep(ast.NodeTransformer):
    """Arithmetic keeps four figures. Roots, logarithms, exponentials and the answers to earlier parts keep three."""

    def visit_BinOp(self, node):
        return self.wrap(node, 4)

    def visit_Call(self, node):
        name = getattr(node.func, "id", getattr(node.func, "attr", ""))
        return self.wrap(node, 3 if name in ("sqrt", "log", "exp", "number") else 4 if name == "dot" else 17)

    def wrap(self, node, figures):
        return ast.Call(ast.Name("rounded", ast.Load()), [self.generic_visit(node), ast.Constant(figures)], [])


class Lenient(Draft):
    def require(self, condition, reason=""):
        pass


@functools.cache
def rounding_module(path):
    tree = ast.fix_missing_locations(RoundEveryStep().visit(ast.parse(Path(path).read_text(encoding="utf-8"))))
    namespace = {"rounded": rounded, "__name__": __name__}
    exec(compile(tree, path, "exec"), namespace)
    return namespace


def exact_and_by_hand(generator, source):
    """One usable draft, and the same draft worked with rounding."""
    while True:
        again = random.Random()
        again.setstate(source.getstate())
        exact, by_hand = Draft(source), Lenient(again)
        try:
            generator.write(exact)
        except Redraw:
            continue
        rounding_module(generator.write.__code__.co_filename)[generator.name].write(by_hand)
        return exact, by_hand
