"""An instructor's own CSV file, read into the same kind of record as our data sets."""

import csv
import io
import keyword
import re
from collections import Counter
from dataclasses import make_dataclass
from pathlib import Path

import numpy as np

from reglab.data.table import Table, column
from reglab.errors import nearest

MISSING = {"", "na", "n/a", "nan", "."}


def read(name: str) -> Table:
    """The file data/NAME, with an array for each column. A column headed "Speed (mph)" is `.speed_mph`."""
    path = Path("data", name.removeprefix("data/"))
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no {path.as_posix()} here.{nearest(path.name, (p.name for p in path.parent.glob('*')))}"
        )
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise ValueError(f'{name} is not in UTF-8. Save it as "CSV UTF-8".') from None
    headings, *rows = _table(text, name)
    names = [re.sub(r"\W+", "_", heading.lower()).strip("_") for heading in headings]
    names = [f"column_{n}" if not n.isidentifier() or keyword.iskeyword(n) or hasattr(Table, n) else n for n in names]
    if len(set(names)) < len(names):
        raise ValueError(f"Two columns of {name} have the same heading. Give each its own.")
    kind = make_dataclass(
        "OwnTable",
        [(each, np.ndarray, column(heading)) for each, heading in zip(names, headings, strict=True)],
        bases=(Table,),
        namespace={"title": name, "credit": "your instructor"},
        frozen=True,
        eq=False,
        repr=False,
    )
    columns = zip(headings, zip(*rows, strict=True), strict=True)
    return kind(*(_array(cells, f"{heading!r} in {name}") for heading, cells in columns))


def _table(text: str, name: str) -> list[list[str]]:
    """The header and rows, without empty rows and columns or a title above the header."""
    readings = []
    for separator in "\t;,":
        rows = [
            [cell.strip() for cell in row]
            for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        ]
        rows = [row for row in rows if any(row)]
        width, count = max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1], default=(0, 0))
        readings.append(((width > 1, count), separator, rows))
    _, separator, rows = max(readings, key=lambda reading: reading[0])
    used = Counter(at for row in rows for at, cell in enumerate(row) if cell)
    start = next(
        (
            n
            for n, row in enumerate(rows[:20])
            if sum(map(bool, row)) >= min(len(used), 2) and len(row) >= len(rows[-1])
        ),
        0,
    )
    if len(rows) - start < 2:
        raise ValueError(f"{name} needs a row of headings, and rows of data under it.")
    for row in rows[start + 1 :]:
        if any(row[len(rows[start]) :]) or len(row) < max(at for at, cell in enumerate(rows[start]) if cell) + 1:
            raise ValueError(f"In {name}, the row {separator.join(row)!r} does not have a cell for each heading.")
    kept = sorted({at for row in rows[start:] for at, cell in enumerate(row) if cell})
    return [[row[at] if at < len(row) else "" for at in kept] for row in rows[start:]]


def _array(cells: tuple[str, ...], where: str) -> np.ndarray:
    texts = ["nan" if cell.lower() in MISSING else cell.replace("−", "-") for cell in cells]
    with_commas = [text for text in texts if re.fullmatch(r"[+-]?\d+,\d+", text)]
    if with_commas and all(re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text) for text in with_commas):
        raise ValueError(f"The column {where} holds {with_commas[0]}: decimals or thousands? Write it with no comma.")
    numbers = [re.fullmatch(r"[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?|nan", text) for text in texts]
    if all(numbers):
        return np.array([text.replace(",", ".") for text in texts], dtype=float)
    if 2 * sum(found is not None and found[0] != "nan" for found in numbers) > len(texts):
        raise ValueError(
            f"The column {where} holds numbers, but also {cells[numbers.index(None)]!r}. Mend or empty that cell."
        )
    return np.array(cells)
