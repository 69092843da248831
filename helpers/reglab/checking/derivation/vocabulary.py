"""The symbols that an exercise lets a student type."""

from dataclasses import dataclass, field

from reglab.checking.derivation.expressions import Node


@dataclass(eq=False)
class Vocabulary:
    """What each symbol means, which are functions, and which are random."""

    meanings: dict[str, Node] = field(default_factory=dict)
    """An indexed symbol's meaning has the free index i."""
    parameters: dict[str, tuple[Node, ...]] = field(default_factory=dict)
    """The declared arguments of each function."""
    sizes: list[str] = field(default_factory=list)
    random: set[str] = field(default_factory=set)
    condition: str = ""
    """The one random variable that may follow a bar."""

    def is_random(self, tree: Node) -> bool:
        """Whether the expression's value can differ between outcomes."""
        if tree.op in ("E", "Var", "Cov"):
            return bool(tree.name)
        return tree.name in self.random if tree.op == "symbol" else any(map(self.is_random, tree.args))
