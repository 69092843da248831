"""An instructor's own CSV file, read into the same kind of record as our data sets."""

import csv
import io
import keyword
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import make_dataclass
from pathlib import Path

import numpy as np

from reglab.data.table import Table, column
from reglab.errors import nearest

MISSING = {"", "na", "n/a", "nan", "."}
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# Each row's cells, by the number of the line on which it ends.
Rows = dict[int, list[str]]


def read(name: str, gaps: bool = False) -> Table:
    """The file data/NAME, with an array for each column. A column headed "Speed (mph)" is `.speed_mph`.

    A missing number is refused, since it would make every mean and fit NaN. With `gaps=True` it is read as NaN.
    """
    path = Path("data", name.removeprefix("data/"))
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no {path.as_posix()} here.{nearest(path.name, (p.name for p in path.parent.glob('*')))}"
        )
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise ValueError(f'{name} is not in UTF-8. Save it as "CSV UTF-8".') from None
    rows = _table(text, name)
    headings = rows.pop(min(rows))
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
    columns = ({line: row[at] for line, row in rows.items()} for at in range(len(headings)))
    return kind(*(_array(cells, heading, name, gaps) for heading, cells in zip(headings, columns, strict=True)))


def _rows(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    numbered = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    return {line: cells for line, cells in numbered if any(cells)}


def _regularity(rows: Rows) -> tuple[bool, int]:
    """Whether the commonest row has several cells, and how many rows are as wide as that."""
    width, count = max(Counter(map(len, rows.values())).items(), key=lambda pair: pair[::-1], default=(0, 0))
    return width > 1, count


def _filled(rows: Iterable[list[str]]) -> list[int]:
    """The positions of the columns that hold anything."""
    return sorted({at for row in rows for at, cell in enumerate(row) if cell})


def _table(text: str, name: str) -> Rows:
    """The header and rows, without empty rows and columns or a title above the header."""
    readings = {separator: _rows(text, separator) for separator in "\t;,"}
    separator, rows = max(readings.items(), key=lambda reading: _regularity(reading[1]))
    lines, fewest = list(rows), min(len(_filled(rows.values())), 2)
    wide_enough = (n for n in lines[:20] if sum(map(bool, rows[n])) >= fewest and len(rows[n]) >= len(rows[lines[-1]]))
    start = next(wide_enough, 0)
    rows = {line: row for line, row in rows.items() if line >= start}
    if len(rows) < 2:
        raise ValueError(f"{name} needs a row of headings, and rows of data under it.")
    header = rows[min(rows)]
    last_heading = _filled([header])[-1]
    for line, row in rows.items():
        if any(row[len(header) :]) or len(row) <= last_heading:
            typed = separator.join(row)
            raise ValueError(f"{name}, line {line}: the row {typed!r} does not have one cell for each heading.")
    kept = _filled(rows.values())
    return {line: [row[at] if at < len(row) else "" for at in kept] for line, row in rows.items()}


def _array(cells: dict[int, str], heading: str, name: str, gaps: bool) -> np.ndarray:
    """One column as numbers, or as text if most of what it holds is not numbers."""

    def refusal(line: int, fault: str) -> ValueError:
        return ValueError(f"{name}, line {line}: the column {heading!r} {fault}")

    given = {line: cell.replace("−", "-") for line, cell in cells.items() if cell.lower() not in MISSING}
    words = [line for line, text in given.items() if not NUMBER.fullmatch(text)]
    if 2 * len(words) >= len(given):
        return np.array(list(cells.values()))
    if words:
        raise refusal(words[0], f"holds numbers, but also {cells[words[0]]!r}. Write a plain number there.")
    with_commas = [line for line, text in given.items() if "," in text]
    if with_commas and all(re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", given[line]) for line in with_commas):
        raise refusal(with_commas[0], f"holds {given[with_commas[0]]}: decimals or thousands? Write it with no comma.")
    if not gaps and (missing := [line for line in cells if line not in given]):
        others = f", nor on {len(missing) - 1} more" if missing[1:] else ""
        advice = f'Fill it in, delete the row, or use data.read("{name}", gaps=True) to get NaN there.'
        raise refusal(missing[0], f"has no number on this line{others}. {advice}")
    return np.array([given.get(line, "nan").replace(",", ".") for line in cells], dtype=float)
