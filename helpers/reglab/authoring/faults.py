"""Gather what is wrong with an author's files, so that one run reports all of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from reglab.errors import Refusal


@contextmanager
def all_faults() -> Iterator[list[str]]:
    """Give a list to add faults to, and refuse at the end of the block if it has any."""
    faults: list[str] = []
    yield faults
    if faults:
        raise Refusal(faults[0] if len(faults) == 1 else "\n".join([f"{len(faults)} faults:", *faults]))


@contextmanager
def noted_in(faults: list[str]) -> Iterator[None]:
    """Add a refusal from the block to `faults`, and carry on after the block."""
    try:
        yield
    except Refusal as refusal:
        faults.append(str(refusal))
