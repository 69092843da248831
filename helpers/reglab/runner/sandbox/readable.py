"""Which files student code may read, and which it must never see."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from reglab.files import PACKAGE as PACKAGE_AS_IMPORTED

PACKAGE = PACKAGE_AS_IMPORTED.resolve()
SYSTEM_DATA = "/usr/share/fonts /usr/local/share/fonts /usr/share/zoneinfo /etc/localtime /etc/mime.types"
SYSTEM_LIBRARIES = "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache"
FROM_THE_KERNEL = "/dev/urandom /sys/devices/system/cpu /proc/cpuinfo /proc/meminfo /proc/stat"


def python_files() -> set[Path]:
    """What Python imports from, with fonts and time zones, by the names that Python knows them by."""
    return _existing([PACKAGE, *filter(None, sys.path), *_in_prefixes("share/zoneinfo", "fonts"), *SYSTEM_DATA.split()])


def system_files() -> set[Path]:
    """Shared libraries, and a few facts about the machine."""
    return _existing([*_in_prefixes("lib"), *SYSTEM_LIBRARIES.split(), *FROM_THE_KERNEL.split()])


def course_material(roots: set[Path]) -> list[Path]:
    """Solutions, records and keys, in this copy of the package and in any other that is installed."""
    copies = {PACKAGE}
    for root in roots:
        copies.update(root.glob("reglab"), root.glob("python*/*-packages/reglab"))
    inside = [copy / name for copy in copies for name in ("course", "checking/keys")]
    checkouts = [copy.parents[1] for copy in copies if copy.parent.name == "helpers"]
    beside = [
        top / name for top in checkouts for name in ("solutions", "autograde_tests", "notebooks", "tests", ".git")
    ]
    return [path.resolve() for path in inside + beside]


def _in_prefixes(*names: str) -> list[Path]:
    # Not the whole prefix, which may be a home folder or the checkout.
    return [Path(prefix, name) for prefix in (sys.prefix, sys.base_prefix) for name in names]


def _existing(paths: Iterable[Path | str]) -> set[Path]:
    return {Path(path).absolute() for path in paths if os.access(path, os.F_OK)}
