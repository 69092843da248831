"""The files of a zip or a folder as one list, read on demand and within limits. Nothing is extracted."""

import io
import os
import re
import stat
import threading
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from reglab.errors import Refusal
from reglab.staff.lms.model import Problem

MB = 1024 * 1024
MAX_FILE_BYTES = 50 * MB
MAX_ENTRIES = 200_000
MAX_UNPACKED_BYTES = 30_000 * MB
MAX_STUDENT_ZIP_ENTRIES = 2_000
MAX_STUDENT_ZIP_BYTES = 200 * MB

_CLUTTER = re.compile(
    r"__MACOSX|__pycache__|\._.*|~\$.*|Thumbs\.db|desktop\.ini|site-packages"
    r"|\.(DS_Store|ipynb_checkpoints|virtual_documents|git|gitkeep|gitignore|venv|vscode|idea|Trash.*)"
)
_NOTEBOOK_SUFFIX = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)
_NOTEBOOK_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{.*"(cells|nbformat)"\s*:', re.DOTALL)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


@dataclass(frozen=True)
class Member:
    """One file or folder in a download."""

    origin: str
    parts: tuple[str, ...]  # the path below the folder being looked at
    fetch: Callable[[int], bytes] | None  # gives up to so many bytes; None for a folder
    zipped: datetime | None = None  # its date in a zip

    @property
    def is_file(self) -> bool:
        """Whether it is a file and not a folder."""
        return self.fetch is not None

    @property
    def is_loose(self) -> bool:
        """Whether it is a file at the top of the folder being looked at."""
        return self.is_file and len(self.parts) == 1

    @property
    def is_zip(self) -> bool:
        """Whether it is a file with the name of a zip."""
        return self.is_file and self.origin.lower().endswith(".zip")

    @property
    def stem(self) -> str:
        """Its name without the ending."""
        name = self.parts[-1]
        return (_NOTEBOOK_SUFFIX.sub("", name) if _NOTEBOOK_SUFFIX.search(name) else Path(name).stem) or name

    def is_notebook(self) -> bool:
        """Whether it is a notebook by its name, so that a damaged one is reported, or else by how it starts."""
        if self.fetch is None or _NOTEBOOK_SUFFIX.search(self.origin):
            return self.is_file
        with suppress(Refusal):
            return bool(_NOTEBOOK_START.match(self.fetch(4096)))
        return False

    def read(self) -> bytes:
        """The whole content of the file."""
        assert self.fetch is not None
        return self.fetch(MAX_FILE_BYTES)

    def refused(self, reason: str) -> "Member":
        """A copy that refuses to be read, for this reason."""
        return replace(self, fetch=partial(_refuse, reason))


def inside(members: list[Member], folder: str) -> list[Member]:
    """The members within one folder, with their paths from there."""
    return [replace(e, parts=e.parts[1:]) for e in members if e.parts[0] == folder and len(e.parts) > 1]


@contextmanager
def open_members(path: Path, problems: list[Problem]) -> Iterator[list[Member]]:
    """The members of a folder, a zip or a single file, in order of path."""
    if not path.exists():
        raise Refusal(f"{path} does not exist. Give the zip from your LMS, a folder or one notebook.")
    if path.is_dir():
        yield sorted(_folder_members(path, problems), key=lambda member: member.parts)
    elif path.suffix.lower() in (".7z", ".rar", ".tar", ".gz", ".tgz"):
        raise Refusal(f"{path} is not a zip. Unpack it and give the folder.")
    elif path.suffix.lower() == ".zip" or (not path.suffix and path.is_file() and zipfile.is_zipfile(path)):
        with _open_zip(path, path.name) as archive:
            yield _zip_members(archive, "", MAX_ENTRIES, MAX_UNPACKED_BYTES, problems)
    else:
        name = _tidy(path.name)
        yield [Member(name, (name,), partial(_fetch_file, path.resolve()))]


@contextmanager
def open_student_zip(member: Member, problems: list[Problem]) -> Iterator[list[Member]]:
    """The members of a student's own zip."""
    with _open_zip(io.BytesIO(member.read()), member.parts[-1]) as archive:
        limits = MAX_STUDENT_ZIP_ENTRIES, MAX_STUDENT_ZIP_BYTES
        yield _zip_members(archive, f"{member.origin}/", *limits, problems)


def _folder_members(root: Path, problems: list[Problem]) -> Iterator[Member]:
    # The rest of a course folder is large, and holds nothing that a student sent.
    top = "submitted" if (root / "submitted").is_dir() else None
    pending: list[tuple[Path, tuple[str, ...]]] = [(root, ())]
    count = 0
    while pending:
        folder, above = pending.pop()
        try:
            children = list(os.scandir(folder))
        except OSError as error:
            problems.append(("/".join(above) or str(root), f"The folder cannot be read: {error.strerror}."))
            continue
        count += len(children)
        if count > MAX_ENTRIES:
            raise Refusal(f"{root} holds over {MAX_ENTRIES:,} files. Give the folder of submissions alone.")
        for child in children:
            if _CLUTTER.fullmatch(child.name) or (top and not above and child.name != top):
                continue
            parts = (*above, _tidy(child.name))
            if child.is_dir(follow_symlinks=False):
                pending.append((Path(child), parts))
                yield Member("/".join(parts), parts, None)
            else:
                yield Member("/".join(parts), parts, partial(_fetch_file, Path(child)))


def _fetch_file(path: Path, limit: int) -> bytes:
    try:
        status = path.lstat()
        _check_file(status.st_mode, status.st_size)
        with path.open("rb") as file:
            return file.read(min(limit, status.st_size))
    except OSError as error:
        raise Refusal(f"The file cannot be read: {error.strerror}.") from None


def _open_zip(source: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except _ZIP_ERRORS as error:
        raise Refusal(f"{name} is damaged, cut short or not a zip ({error}). Get a fresh copy.") from None


def _zip_members(
    archive: zipfile.ZipFile, prefix: str, max_members: int, max_bytes: int, problems: list[Problem]
) -> list[Member]:
    lock = threading.Lock()
    members, unpacked = [], 0
    for info in archive.infolist():
        name = _member_name(info)
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if parts and (".." in parts or re.match(r"/|[A-Za-z]:/", name)):
            problems.append((prefix + name, "This path leads outside the zip, so the file was not read."))
            continue
        # The folders above clutter are kept: a student who sent nothing else must still be noticed.
        end = next((i for i, part in enumerate(parts) if _CLUTTER.fullmatch(part)), len(parts))
        is_file = end == len(parts) and not name.endswith("/")
        if end:
            fetch = partial(_fetch_member, archive, lock, info) if is_file else None
            members.append(Member(prefix + "/".join(parts[:end]), parts[:end], fetch, _date(info)))
        # A file over its own limit is never unpacked, and must not count against the rest.
        unpacked += info.file_size if is_file and info.file_size <= MAX_FILE_BYTES else 0
        if len(members) > max_members or unpacked > max_bytes:
            raise Refusal(
                f"The zip holds over {max_members:,} entries or unpacks to over {max_bytes // MB:,} MB. "
                "Split it, or leave out what is not a notebook."
            )
    return sorted(members, key=lambda member: member.parts)


def _date(member: zipfile.ZipInfo) -> datetime | None:
    with suppress(ValueError):
        return datetime(*member.date_time)
    return None


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):  # macOS writes UTF-8 names without the flag that says so
            name = name.encode("cp437").decode()
    return _tidy(name).replace("\\", "/")


def _fetch_member(archive: zipfile.ZipFile, lock: threading.Lock, member: zipfile.ZipInfo, limit: int) -> bytes:
    _check_file(member.external_attr >> 16, member.file_size)
    if member.flag_bits & 1:
        raise Refusal("The file is encrypted. Ask for a copy with no password.")
    # zipfile bounds the memory of these two methods only.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("The zip uses an unusual compression method. Unpack it and give the folder.")
    try:
        with lock, archive.open(member) as file:
            return file.read(limit)
    except _ZIP_ERRORS as error:
        raise Refusal(f"The file is damaged inside its zip ({error}). Get a fresh copy.") from None


def _check_file(mode: int, size: int) -> None:
    if stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        raise Refusal("This is a link or a special file, which is never followed. Put a copy in its place.")
    if size > MAX_FILE_BYTES:
        raise Refusal(f"The file is over the limit of {MAX_FILE_BYTES // MB} MB. Ask for a copy with outputs cleared.")


def _refuse(reason: str, limit: int) -> bytes:
    raise Refusal(reason)


def _tidy(name: str) -> str:
    """One spelling of a name, whichever system wrote it, and always valid Unicode."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
