"""Which files a child may touch where there is no Landlock: a chroot that holds only Python, and a user of its own.

Filling one copies Python, where hard links cannot be used. So an image can hold one that is ready: make it with
`python -m reglab.staff.make_jail FOLDER`, and set TMPDIR to FOLDER/runs.
"""

import contextlib
import ctypes
import itertools
import os
import shutil
import stat
import sys
from collections.abc import Collection
from pathlib import Path

from reglab.runner.sandbox import linux, readable

# Docker grants all of these by default.
CAPABILITIES = {"chown": 0, "dac_override": 1, "fowner": 3, "kill": 5, "setgid": 6, "setuid": 7, "sys_chroot": 18}
# Below 65,536, which is as many users as a rootless container has.
FIRST_USER = 50_000
PR_SET_DUMPABLE = 4
READY = ".reglab-jail"
# What a manylinux wheel may expect of the system.
WHEEL_LIBRARIES = "libm.so.6 libdl.so.2 librt.so.1 libpthread.so.0 libutil.so.1 libgcc_s.so.1 libstdc++.so.6 libz.so.1"
# Bulky folders that hold nothing to import: a third of the files.
UNNEEDED = """
    jedi/third_party babel/locale-data debugpy/_vendored jupyterlab/static jupyterlab/staging notebook/static
    nbgrader/docs nbgrader/server_extensions/formgrader/static nbgrader/tests scipy/**/tests sympy/**/tests
"""


def missing_capabilities() -> list[str]:
    """The powers of root that a jail needs and this process lacks."""
    return [name for name, bit in CAPABILITIES.items() if not linux.capabilities() >> bit & 1]


def free_user(taken: Collection[int]) -> int:
    """A user id that neither a living child nor the grader has."""
    return next(user for user in itertools.count(FIRST_USER) if user not in taken and user != os.geteuid())


class Jail:
    """A folder that becomes each child's `/`. A child can write only in its scratch folder."""

    def __init__(self, hidden: list[Path], root: Path) -> None:
        """`root` is where the scratch folders are made. It is filled, unless it lies in a jail that is ready."""
        self._root = _ready_jail_around(root, hidden) or root
        if self._root == root:
            self._fill(hidden)
        else:
            # A child must pass through the runner's folder, and see nothing else in it.
            for private in root.parent.iterdir():
                private.chmod(0o700)
            root.parent.chmod(0o711)
        root.chmod(0o711)
        _load_shared_libraries()

    def _fill(self, hidden: list[Path]) -> None:
        root = self._root
        # There a link first copies the file, and waits for the disk, which is several times slower than a plain copy.
        self._may_link = not linux.is_overlay(root)
        names = readable.python_files()
        roots = {name.resolve() for name in names}
        left_out = {*hidden, *readable.course_material(roots), root.parent}
        left_out.update(path for folder in roots for pattern in UNNEEDED.split() for path in folder.glob(pattern))
        mask = os.umask(0o022)
        self._add_all(roots, left_out)
        for name in sorted(names):
            if not os.path.lexists(alias := self._inside(name)):
                self._make_folder(alias.parent)
                alias.symlink_to(name.resolve())
        self._add_null_device()
        os.umask(mask)

    def enforce(self, scratch: str, user: int) -> str:
        """Lock this process in, and return the name that its scratch folder has from then on."""
        os.chown(scratch, user, user)
        os.chroot(self._root)
        os.chdir("/")
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
        # A change of user drops capabilities only if the old user was root.
        linux.keep_capabilities(0)
        linux.die_with_parent()
        # Otherwise the grader could not measure the files that the child holds open.
        linux.system_call("prctl", PR_SET_DUMPABLE, 1, 0, 0, 0)
        return f"/{Path(scratch).relative_to(self._root)}"

    def _inside(self, path: Path) -> Path:
        return self._root / path.relative_to("/")

    def _make_folder(self, folder: Path) -> None:
        # Links are meant to be followed inside the jail. Followed from here, one would lead to the real files.
        if not folder.resolve().is_relative_to(self._root):
            raise OSError(f"{folder.relative_to(self._root)} is reached through too many symbolic links to confine")
        folder.mkdir(parents=True, exist_ok=True)

    def _add_all(self, roots: set[Path], left_out: set[Path]) -> None:
        pending, skipped = list(roots - left_out), roots | left_out
        while pending:
            path = pending.pop()
            status, target = path.lstat(), self._inside(path)
            if path in roots:
                target.parent.mkdir(parents=True, exist_ok=True)
            if stat.S_ISDIR(status.st_mode):
                target.mkdir(exist_ok=True)
                # Another environment's packages, which may lie inside the standard library's folder, are not ours.
                pending += [entry for entry in path.iterdir() if entry not in skipped and entry.name != "site-packages"]
            elif stat.S_ISLNK(status.st_mode):
                target.symlink_to(path.readlink())
            elif stat.S_ISREG(status.st_mode):
                _add_file(path, status, target, self._may_link)

    def _add_null_device(self) -> None:
        null = self._inside(Path(os.devnull))
        null.parent.mkdir(exist_ok=True)
        # A rootless container cannot make devices, and little code misses this one.
        with contextlib.suppress(OSError):
            os.mknod(null, stat.S_IFCHR, Path(os.devnull).stat().st_rdev)
            null.chmod(0o666)


def make_ready(folder: Path) -> None:
    """Fill a new folder as a jail for every later run whose temporary files go in its runs/."""
    folder.mkdir()
    Jail([], folder)
    (folder / "runs").mkdir()
    (folder / "runs").chmod(0o711)
    (folder / READY).touch()


def _ready_jail_around(root: Path, hidden: list[Path]) -> Path | None:
    for folder in root.parents[2:3]:
        ours = (folder / READY).exists() and (folder / READY).lstat().st_uid in (0, os.geteuid())
        if ours and not any((folder / path.relative_to("/")).exists() for path in hidden):
            return folder
    return None


def _add_file(path: Path, status: os.stat_result, target: Path, may_link: bool) -> None:
    """A hard link costs no space, but shares the file's owner and mode, and cannot cross file systems."""
    if may_link and status.st_uid in (0, os.geteuid()) and status.st_mode & 0o066 == 0o044:
        with contextlib.suppress(OSError):
            return os.link(path, target)
    shutil.copyfile(path, target)
    # Compiled modules are valid only for a source of the same date.
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))


def _load_shared_libraries() -> None:
    """The jail has no system libraries, so load now those that a later import could ask for."""
    extensions = [
        str(path) for folder in sys.path if folder.endswith("lib-dynload") for path in Path(folder).glob("*.so")
    ]
    for library in *WHEEL_LIBRARIES.split(), *extensions:
        # One that does not load here cannot be imported outside the jail either.
        with contextlib.suppress(OSError):
            ctypes.CDLL(library)
