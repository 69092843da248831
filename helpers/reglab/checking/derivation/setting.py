"""Read an author's declarations: what each symbol means, and which assumptions can be switched off."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from reglab.checking.derivation import expressions as ex
from reglab.checking.derivation.chains import read_expression
from reglab.checking.derivation.declarations import Declaration, Defined, Fixed, Problem, Random, Smooth
from reglab.checking.derivation.expressions import CannotCheck, Node, node, shown_as
from reglab.checking.derivation.typesetting import latex, symbol
from reglab.checking.derivation.vocabulary import Vocabulary


@dataclass(frozen=True)
class Symbol:
    """A declared symbol, with the expressions in its declaration parsed."""

    declared: Declaration
    shape: ex.Shape
    indexed: bool
    parts: dict[str, Node]
    """Its declared expressions by role: definition, mean, variance, or constraint, which must come to zero."""


@dataclass(eq=False)
class Setting:
    """The symbols of one exercise, with its switches, each named by a role and a symbol, as in "mean eps"."""

    problem: Problem
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    symbols: dict[str, Symbol] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    """What to call each definition and assumption."""
    not_given: dict[str, str] = field(default_factory=dict)
    """Assumptions that were not given, as switches that turn them on, each with its wording."""
    notation: set[str] = field(default_factory=set)
    """The definitions that only name a moment, as mu = E[Y] does."""

    def read(self, text: str) -> Node:
        """Parse an expression that the author wrote, or raise ValueError."""
        try:
            return read_expression(text, self.vocabulary)
        except CannotCheck as error:
            raise ValueError(f"in {text!r}, at {text[error.start : error.end]!r}: {error.message}") from None

    def sides(self, equation: str) -> tuple[Node, Node]:
        """Parse the two sides of an equation that the author wrote."""
        left, _, right = equation.partition(" = ")
        return self.read(left), self.read(right)


def read_setting(problem: Problem) -> Setting:
    """The setting that these declarations describe. A faulty one raises ValueError."""
    setting = Setting(problem)
    if any(re.search(r"_i\b", heading) for heading, _ in problem.symbols):
        _declare_size(setting, "n")
    for heading, declared in problem.symbols:
        if not (found := re.fullmatch(r"([A-Za-z]\w*?)(_i)?(?:\((.+)\))?", heading)):
            raise ValueError(f"{heading!r} is not a name such as theta, x_i, Y_bar or g(t)")
        if found[1] in setting.vocabulary.meanings:
            raise ValueError(f"{found[1]} is declared twice, or is also a size")
        if isinstance(declared, Fixed | Random):
            _declare_variable(setting, found[1], bool(found[2]), declared)
        else:
            _declare_function(setting, found[1], re.findall(r"\w+", found[3] or ""), declared)
    setting.vocabulary.sizes.sort(key=lambda size: size != "n")
    return setting


def _declare_size(setting: Setting, size: str) -> None:
    if size != "1" and size not in setting.vocabulary.sizes:
        setting.vocabulary.sizes.append(size)
        setting.vocabulary.meanings[size] = node("size", name=size)


def _declare_variable(setting: Setting, name: str, indexed: bool, declared: Fixed | Random) -> None:
    known = setting.vocabulary
    rows, _, columns = (declared.shape or "1").partition(" x ")
    shape = (rows, columns or "1")
    for size in shape:
        _declare_size(setting, size)
    plain = known.meanings[name] = node("symbol", name=name, shape=shape, free={"i": "n"} if indexed else {})
    shown = shown_as(plain, symbol(name, "i" * indexed))
    parts: dict[str, Node] = {}
    reasons: dict[str, str] = {}
    not_given: dict[str, str] = {}
    inherited: frozenset[str] = frozenset()
    if isinstance(declared, Fixed):
        if declared.such_that:
            left, right = setting.sides(declared.such_that)
            parts["constraint"] = ex.add("minus", left, right)
            reasons["constraint"] = f"${latex(left)} = {latex(right)}$"
        elif shape[0] == shape[1] != "1":
            not_given["symmetric"] = f"${shown.latex}$ were symmetric"
        elif indexed and not (declared.positive or declared.probability):
            not_given["centred"] = f"the ${shown.latex}$ summed to zero"
    else:
        if shape[1] != "1" or (indexed and shape != ex.NUMBER):
            raise ValueError(f"{name}: a random symbol is a number, a column, or a sample of numbers")
        if declared.given not in ("", known.condition):
            raise ValueError(f"{name}: only the first random symbol can be given")
        if declared.binary and (declared.variance or declared.given or not (declared.mean and declared.independent)):
            raise ValueError(f"{name}: a binary symbol has a mean and is independent, with no variance or given")
        inherited = ex.CONDITIONING if declared.given else inherited
        for role, op, text in (("mean", "E", declared.mean), ("variance", "Var", declared.variance)):
            if text:
                moment, parts[role] = ex.moment(op, [shown], declared.given), setting.read(text)
                if not ex.common_shape(moment.shape, parts[role].shape):
                    raise ValueError(f"{name}: its {role} must be {ex.described(moment.shape)}")
                reasons[role] = f"${latex(moment)} = {latex(parts[role])}$"
        if declared.binary:
            reasons["binary"] = f"${shown.latex}$ is 0 or 1"
        if declared.independent:
            reasons["independent"] = "independence"
        not_given = _not_given(known, shown, declared)
        known.random.add(name)
        known.condition = known.condition or name
    setting.reasons |= {f"{role} {name}": reason for role, reason in reasons.items()}
    setting.not_given |= {f"if_{role} {name}": wording for role, wording in not_given.items()}
    own = [f"{role} {name}" for role in reasons] + [f"if_{role} {name}" for role in not_given]
    known.meanings[name] = replace(plain, switches=inherited.union(own, *(part.switches for part in parts.values())))
    setting.symbols[name] = Symbol(declared, shape, indexed, parts)


def _not_given(known: Vocabulary, variable: Node, declared: Random) -> dict[str, str]:
    shown, several = variable.latex, bool(variable.free) or variable.shape != ex.NUMBER
    found = {}
    if not declared.mean:
        found["centred"] = f"${shown}$ had mean zero"
    if not declared.variance and not declared.binary and (variable.free or declared.given):
        spread = f"the variance of ${shown}$ did not depend on ${symbol(declared.given or 'i')}$"
        found["equal_variances"] = spread
    if not declared.independent and (several or known.random):
        earlier = " and ".join(f"${symbol(name)}$" for name in known.meanings if name in known.random)
        entries = f"the entries of ${symbol(variable.name)}$ were independent" + (f", and of {earlier}" * bool(earlier))
        found["independent"] = entries if several else f"${shown}$ were independent of {earlier}"
    if not declared.variance and not declared.binary and not declared.given:
        found["constant"] = f"${shown}$ were a constant"
    return found


def _declare_function(setting: Setting, name: str, arguments: list[str], declared: Defined | Smooth) -> None:
    known = setting.vocabulary
    placeholders = [each for each in arguments if each.removesuffix("_i") not in known.meanings]
    known.meanings |= {each: node("symbol", name=each) for each in placeholders}
    parameters = tuple(map(setting.read, arguments))
    if any(parameter.op != "symbol" for parameter in parameters) or not (parameters or isinstance(declared, Defined)):
        raise ValueError(f"{name}: a function is declared with symbols as its arguments, as in g(t)")
    if isinstance(declared, Smooth):
        body, own = node("smooth", *parameters, name=name), set()
    else:
        body, own = setting.read(declared.expression), {f"definition {name}"}
        setting.reasons[f"definition {name}"] = declared.called or f"the definition of ${symbol(name)}$"
        if body.op in ("E", "Var", "Cov") and not body.name and all(each.op == "symbol" for each in body.args):
            setting.notation |= own
    if set(body.free) - {"i"}:
        raise ValueError(f"{name}: the only free index of a definition may be i")
    for each in placeholders:
        del known.meanings[each]
    if known.is_random(body):
        known.random.add(name)
    meaning = node("symbol", name=name, shape=body.shape, free=body.free, switches=body.switches | own)
    known.meanings[name] = replace(meaning, derivatives=body.derivatives)
    if parameters:
        known.parameters[name] = parameters
    setting.symbols[name] = Symbol(declared, body.shape, bool(body.free), {"definition": body})
