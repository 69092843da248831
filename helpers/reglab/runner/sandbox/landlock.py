"""Which files a child may touch. See https://docs.kernel.org/userspace-api/landlock.html."""

import os
import stat
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

from reglab.runner.sandbox import readable
from reglab.runner.sandbox.linux import system_call

WRITE_FILE, READ_FILE, LIST, TRUNCATE = 1 << 1, 1 << 2, 1 << 3, 1 << 14
REMOVE, MAKE_FOLDER, MAKE_FILE, MOVE = 3 << 4, 1 << 7, 1 << 8, 1 << 13
READ = READ_FILE | LIST
FILE_RIGHTS = READ_FILE | WRITE_FILE | TRUNCATE
OWN = READ | FILE_RIGHTS | REMOVE | MAKE_FOLDER | MAKE_FILE | MOVE
RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446

ABOUT_ITSELF = ("stat", "statm", "status", "maps", "environ")

Rule = tuple[str, int]


def version() -> int:
    """The kernel's version of Landlock, or 0 if it offers none."""
    try:
        return system_call("syscall", CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


class FileRules:
    """Two layers, and a file must pass both. The long one is built once; the short one names one child."""

    def __init__(self, hidden: list[Path], scratch_folders: Path) -> None:
        self._known = (1 << RIGHTS_BY_VERSION[min(version(), 5)]) - 1
        roots = {path.resolve() for path in readable.python_files() | readable.system_files()}
        null = (os.devnull, FILE_RIGHTS)
        shared = _carve(roots, [*hidden, *readable.course_material(roots)], unlisted=hidden)
        self._shared = self._ruleset([*shared, null, ("/proc", READ_FILE), (str(scratch_folders), OWN)])
        self._common = [
            *_carve(_outermost(roots, scratch_folders), [scratch_folders], [scratch_folders]),
            null,
        ]

    def enforce(self, scratch: str) -> None:
        """Lock this process in."""
        itself = [(f"/proc/self/{name}", READ_FILE) for name in ABOUT_ITSELF]
        for ruleset in self._shared, self._ruleset([*self._common, *itself, (scratch, OWN)]):
            system_call("syscall", RESTRICT_SELF, ruleset, 0)
            os.close(ruleset)

    def _ruleset(self, rules: Iterable[Rule]) -> int:
        ruleset = system_call("syscall", CREATE_RULESET, struct.pack("=Q", self._known), 8, 0)
        for path, rights in rules:
            try:
                target = os.open(path, os.O_PATH)
            except (FileNotFoundError, PermissionError):
                continue
            rights &= self._known if stat.S_ISDIR(os.fstat(target).st_mode) else self._known & FILE_RIGHTS
            system_call("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, target), 0)
            os.close(target)
        return ruleset


def _outermost(roots: set[Path], hole: Path) -> list[Path]:
    whole = {root for root in roots if not hole.is_relative_to(root)}
    return [root for root in roots if whole.isdisjoint(root.parents)]


def _carve(paths: Iterable[Path], holes: list[Path], unlisted: list[Path]) -> Iterator[Rule]:
    """Landlock can only allow, so a folder with a hole in it is allowed entry by entry."""
    above = {parent for hole in holes for parent in hole.parents}
    for path in paths:
        if path in holes:
            continue
        if path not in above:
            yield str(path), READ
        elif path.is_dir():
            # Imports list folders, but the right to list reaches all the way down.
            if not any(hole.is_relative_to(path) for hole in unlisted):
                yield str(path), LIST
            yield from _carve((entry for entry in path.iterdir() if not entry.is_symlink()), holes, unlisted)
