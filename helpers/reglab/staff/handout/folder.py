"""Keeping a generated folder up to date. Its manifest lists what was written, so nothing else is ever touched."""

import hashlib
from pathlib import Path
from typing import TypeVar

import msgspec

from reglab.errors import Refusal
from reglab.files import write_if_changed
from reglab.staff.zip_file import is_script

Manifest = TypeVar("Manifest", bound=msgspec.Struct)


def read_manifest(path: Path, kind: type[Manifest]) -> Manifest:
    """What the last run recorded, or the defaults in a new folder."""
    if path.parent.is_file():
        raise Refusal(f"{path.parent} is a file. Name a folder.")
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return kind()
    except msgspec.MsgspecError as error:
        raise Refusal(f"{path} is damaged ({error}). Restore it from git, or use a new folder.") from None


def write_manifest(path: Path, manifest: msgspec.Struct) -> None:
    """Record what this run chose and wrote."""
    write_if_changed(path, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def update_folder(
    folder: Path, files: dict[str, bytes], written: dict[str, str], command: str, customisable: tuple[str, ...] = ()
) -> list[str]:
    """Replace and remove only what an earlier run wrote. Gives the customised files, which stay as they are."""
    theirs = []
    for name in sorted(files.keys() | written.keys()):
        path = folder / name
        if not path.resolve().is_relative_to(folder):
            raise Refusal(f"{path} leads out of the {command}. Remove it, or use a new folder.")
        if (
            path.exists()
            and (content := path.read_bytes()) != files.get(name)
            and file_digest(content) != written.get(name)
        ):
            theirs.append(name)
    if blocking := [name for name in theirs if not name.startswith(customisable)]:
        raise Refusal(
            f"Nothing was written, because these files in {folder} are not as `reglab {command}` left them: "
            f"{', '.join(blocking[:10])}. Move them away, and run it again."
        )
    for name in files.keys() - set(theirs):
        write_if_changed(folder / name, files[name])
        if is_script(files[name]):
            (folder / name).chmod(0o755)
    for name in written.keys() - files.keys() - set(theirs):
        (folder / name).unlink(missing_ok=True)
    return theirs


def file_digest(content: bytes) -> str:
    """What a manifest keeps of a file, to know it again."""
    # Git on Windows changes line endings at checkout, which is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
