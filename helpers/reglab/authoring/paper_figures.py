"""The figures of a notebook, for printing: those that a student sees before answering, so none shows an answer."""

import functools
import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reglab import explore
from reglab.files import write_atomic

DRAWS = re.compile(r"\b(explore|plt|sns)\.\w+\(|\.(plot|scatter|hist)\(")
_PICTURE = re.compile(r'src="data:image/png;base64,([^"]+)"')


@dataclass(frozen=True)
class Picture:
    """One figure of a notebook."""

    png: str
    """Its file, in base 64."""
    caption: str


def pictures(name: str, sources: list[str], data: Mapping[str, bytes]) -> dict[str, list[Picture]]:
    """The pictures that each of these code cells draws, by the cell's source."""
    return _drawn(name, tuple(sources), tuple(data.items())) if any(map(DRAWS.search, sources)) else {}


# Every version of a quiz has the same figures.
@functools.lru_cache(maxsize=1)
def _drawn(name: str, sources: tuple[str, ...], data: tuple[tuple[str, bytes], ...]) -> dict[str, list[Picture]]:
    from reglab.authoring.kernel import run_cells  # Jupyter's libraries are slow to load.

    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "notebook")).mkdir()
        for file, content in data:
            write_atomic(folder / file, content)
        outputs = run_cells(name, list(sources), folder)
    found = (
        (source, [_picture(each.get("data", {}), source) for each in its])
        for source, its in zip(sources, outputs, strict=True)
    )
    return {source: list(filter(None, its)) for source, its in found}


def _picture(output: dict[str, Any], source: str) -> Picture | None:
    if found := _PICTURE.search(output.get("text/html", "")):
        return Picture(found[1], f"{output['text/plain']} {_settings(source)}".strip())
    return Picture(output["image/png"].strip(), "") if "image/png" in output else None


def _settings(source: str) -> str:
    """Where the controls of a cell's figure stand in its picture, as a sentence. It is empty if there are none."""
    called = re.fullmatch(r"explore\.(\w+)\(.*\)", source)
    controls = getattr(explore, called[1]).controls.values() if called else ()
    settings = "; ".join(f"{c.label}: {c.words[c.values.index(c.start)]}" for c in controls)
    return f"(Drawn at one setting of its controls. {settings}.)" if settings else ""
