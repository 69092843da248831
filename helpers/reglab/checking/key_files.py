"""Keys on disk. A notebook called NAME has one file for each exercise, in keys/NAME/ beside it."""

import json
from pathlib import Path

import msgspec

from reglab.checking.key import Key
from reglab.files import course_root

KEYS = "keys"
BLANK_NOTEBOOK = "blank-notebook.json"
PRACTICE_KEYS = course_root() / "notebooks" / KEYS
SECRET_KEYS = Path("secret", KEYS)


def key_text(key: Key) -> str:
    """The content of a key's file."""
    # The standard library writes NaN and infinity, which mistakes produce; msgspec's JSON does not.
    return json.dumps(msgspec.to_builtins(key), ensure_ascii=False, separators=(",", ":")) + "\n"


def read_key(path: Path) -> Key:
    """Read one key's file."""
    return msgspec.convert(json.loads(path.read_bytes()), Key)


def key_folders(start: Path) -> list[Path]:
    """Where a notebook in `start` looks for keys: beside it, then above it, then in the installed course."""
    near = [folder / name for folder in (start, *start.parents) for name in (KEYS, f"notebooks/{KEYS}")]
    return [*near, PRACTICE_KEYS]


def find_key(folder: Path, name: str, notebook: str = "") -> Key | None:
    """The exercise's key for the named notebook, or else for its lesson, whose number sorts first."""
    paths = folder.glob(f"*/{name}.json") if name.isidentifier() else []
    path = min(paths, key=lambda path: (path.parent.name != notebook, path.parent.name), default=None)
    return read_key(path) if path else None


def key_paths(folder: Path, notebook: str = "*") -> list[Path]:
    """The key files of one notebook, or of all."""
    return sorted(path for path in folder.glob(f"{notebook}/*.json") if path.name != BLANK_NOTEBOOK)


def notebook_keys(folder: Path, notebook: str) -> list[Key]:
    """A notebook's keys in order, the extra ones last."""
    return sorted(map(read_key, key_paths(folder, notebook)), key=lambda key: key.position)
