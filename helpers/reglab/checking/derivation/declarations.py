"""What an author declares about a derivation. It is plain data, and holds neither a chain nor an answer."""

from msgspec import Struct


class Fixed(Struct, frozen=True, omit_defaults=True, tag=True):
    """A number, vector or matrix that is not random."""

    shape: str = ""
    """Empty for a number, "n" for a column, "n x p" for a matrix."""
    positive: bool = False
    probability: bool = False
    """Whether it lies strictly between 0 and 1."""
    such_that: str = ""
    """An assumption that is linear in this symbol, such as "A' = A" or "D X = 0"."""


class Random(Struct, frozen=True, omit_defaults=True, tag=True):
    """A random number or column, of which nothing is assumed but what is declared here."""

    shape: str = ""
    mean: str = ""
    variance: str = ""
    given: str = ""
    """The variable on which the mean, the variance and the independence are conditional."""
    independent: bool = False
    """Whether its entries are independent of each other and of the random symbols declared before it."""
    binary: bool = False
    """Whether it takes only the values 0 and 1."""


class Defined(Struct, frozen=True, omit_defaults=True, tag=True):
    """A name for an expression in the symbols declared before it."""

    expression: str
    called: str = ""
    """The reason that the card gives for using it, in place of "the definition of ..."."""


class Smooth(Struct, frozen=True, omit_defaults=True, tag=True):
    """A function of which nothing is known but that it has derivatives."""

    positive: bool = False


Declaration = Fixed | Random | Defined | Smooth


class Problem(Struct, frozen=True, omit_defaults=True):
    """One derivation's setting and task, as `Key.details` holds it."""

    symbols: list[tuple[str, Declaration]]
    start: str
    goal: str = ""
    ending_in: list[str] = []
    results: list[tuple[str, list[str]]] = []
    """The name and the equations of each result that was proved earlier."""
    ideas_per_step: int = 2
    by_definition: bool = False
    leniency: int = 0
    """An index into `ideas.PROGRESS`: what counts as progress between the start and the end."""
