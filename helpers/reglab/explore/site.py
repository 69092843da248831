"""Putting a figure on a web page: pictures drawn beforehand, for the same viewer as the notebook's."""

import io
import itertools
import json
import math
import random
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from reglab.errors import Refusal
from reglab.explore.controls import Control, Steps
from reglab.explore.frame import Explorable
from reglab.explore.markup import html, source
from reglab.explore.pictures import changed_pixels
from reglab.explore.style import PAGE_DPI

# Sharp on a phone, and nearly so on a dense desktop screen, for little over half the pixels.
SITE_DPI = 150
SAMPLES = 8


@dataclass(frozen=True)
class Patch:
    """One picture's file, where it goes on the first picture, and its caption."""

    file: bytes
    x: int
    y: int
    caption: str


def viewer_files() -> dict[str, str]:
    """The style sheet and the script, by file name, that every page with a figure must load."""
    script = f'"use strict";\n{{\n{source("viewer.js", "site.js")}\n}}\n'
    return {"figures.css": source("picture.css", "viewer.css", "site.css"), "figures.js": script}


def write_figure(
    figure: Explorable,
    arguments: Iterable[Any],
    folder: Path,
    address: str,
    *,
    keywords: Mapping[str, Any] | None = None,
    must_have: Iterable[Mapping[str, Any]] = (),
    budget: int = 4_000_000,
    most_pictures: int = 400,
) -> str:
    """Write a figure's pictures to `folder`, within `budget` bytes, and give the HTML that shows them.

    `address` is the folder's URL as the page sees it, and no two figures of a page may share one. Sliders are
    thinned to fit, but keep their ends, their starts and every value in `must_have`, such as `[{"theta": 424}]`.
    Those are kept even where they come to more than `most_pictures`.
    """
    scene = figure.scene(*arguments, **keywords or {})
    pixels, description = scene.draw(figure.start, SITE_DPI)
    first = pixels.copy()
    picture = f"{address}/first.webp", description, round(len(first) * PAGE_DPI / SITE_DPI)
    first_file = {"first.webp": _webp(first)}
    if not figure.controls:
        _write(folder, first_file)
        return html("still", *picture, on_site=True)

    @cache
    def patch_at(*values: Any) -> Patch:
        pixels, caption = scene.draw(dict(zip(figure.controls, values, strict=True)), SITE_DPI)
        changed, x, y = changed_pixels(pixels, first)
        return Patch(_webp(changed), x, y, caption)

    kept, rng = _values_to_keep(figure, list(must_have)), random.Random(0)
    samples = [patch_at(*(rng.choice(c.values) for c in figure.controls.values())) for _ in range(SAMPLES)]
    typical = statistics.mean(len(patch.file) + len(patch.caption) for patch in samples)
    count = min(most_pictures, 0.9 * (budget - len(first_file["first.webp"])) / typical)
    while True:
        controls = _thinned(figure.controls, kept, count)
        grid = itertools.product(*(enumerate(control.values) for control in controls))
        patches = {"_".join(str(i) for i, _ in cell): patch_at(*(value for _, value in cell)) for cell in grid}
        files = first_file | _files(patches)
        if (size := sum(map(len, files.values()))) <= budget:
            _write(folder, files)
            return html("viewer", f"reglab-{address}".replace(" ", "-"), controls, *picture, folder=address)
        if len(patches) == math.prod(map(len, kept.values())):
            raise Refusal(f"{figure.__name__} needs {size:,} bytes at its coarsest, and its budget is {budget:,}.")
        count = 0.9 * len(patches) * budget / size


def _values_to_keep(figure: Explorable, must_have: list[Mapping[str, Any]]) -> dict[str, set[Any]]:
    kept = {
        name: {c.start, c.values[0], c.values[-1]} if c.input_type == "range" else set(c.values)
        for name, c in figure.controls.items()
    }
    for name, value in (item for setting in must_have for item in setting.items()):
        if name not in kept or value not in figure.controls[name].values:
            raise Refusal(f"{figure.__name__} has no setting {name} = {value!r}.")
        kept[name].add(value)
    return kept


def _thinned(controls: Mapping[str, Control], kept: dict[str, set[Any]], count: float) -> list[Control]:
    """The controls with no more than `count` settings among them, if they can be, thinning the longest first."""
    strides = dict.fromkeys(controls, 1)

    @cache
    def options(name: str, stride: int) -> dict[str, Any]:
        control = controls[name]
        start, every = control.values.index(control.start), enumerate(zip(control.words, control.values, strict=True))
        return {word: value for i, (word, value) in every if (i - start) % stride == 0 or value in kept[name]}

    while True:
        sizes = {name: len(options(name, stride)) for name, stride in strides.items()}
        spare = [name for name in controls if sizes[name] > len(kept[name])]
        if not spare or math.prod(sizes.values()) <= count:
            break
        strides[max(spare, key=sizes.__getitem__)] += 1
    return [
        Steps(c.label, options(name, strides[name]), c.start) if strides[name] > 1 else c
        for name, c in controls.items()
    ]


def _files(patches: dict[str, Patch]) -> dict[str, bytes]:
    index = {key: {"x": p.x, "y": p.y, "caption": p.caption, "bytes": len(p.file)} for key, p in patches.items()}
    script = f"document.currentScript.pictures = {json.dumps(index, separators=(',', ':'))};\n"
    return {"index.js": script.encode()} | {f"{key}.webp": patch.file for key, patch in patches.items()}


def _webp(pixels: np.ndarray) -> bytes:
    # A quarter of the PNG's size, for ten times its time. More effort than this saves little.
    # `exact` skips a pass that blanks the clear pixels, which are blank already.
    Image.fromarray(pixels).save(file := io.BytesIO(), "WEBP", lossless=True, method=1, quality=25, exact=True)
    return file.getvalue()


def _write(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
