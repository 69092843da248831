"""A data set as a record of NumPy arrays, read from a CSV file beside this one."""

import csv
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

FOLDER = Path(__file__).parent
ROWS_SHOWN = 5
# In the grader: the files as they were when the assignment was set, which a later release must not change.
FROZEN: dict[str, bytes] = {}


def column(heading: str, unit: str = "", dtype: type = float) -> Any:
    """Declare an attribute that holds the CSV column `heading`."""
    return field(metadata={"heading": heading, "unit": unit, "dtype": dtype})


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Arrays of equal length, one entry per row."""

    file: ClassVar[str]
    title: ClassVar[str]
    credit: ClassVar[str]

    @classmethod
    def read(cls) -> Self:
        """Read the file afresh, so that changing one copy never changes another."""
        content = FROZEN.get(cls.file) or (FOLDER / cls.file).read_bytes()
        headings, *rows = csv.reader(content.decode().splitlines())
        cells = dict(zip(headings, zip(*rows, strict=True), strict=True))
        return cls(**{f.name: _array(cells[f.metadata["heading"]], f.metadata["dtype"]) for f in fields(cls)})

    def where(self, rows: ArrayLike) -> Self:
        """The rows picked by a mask or by indices: `penguins.where(penguins.species == "Gentoo")`."""
        return replace(self, **{name: values[rows] for name, values in vars(self).items()})

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __repr__(self) -> str:
        return f"<{self.title}: {len(self)} rows of {', '.join(vars(self))}>"

    def _repr_html_(self) -> str:
        from jinja2 import Template  # Only a notebook's display needs it.

        return Template((FOLDER / "table.html").read_text(encoding="utf-8"), autoescape=True).render(
            table=self,
            units={f.name: f.metadata["unit"] for f in fields(self)},
            rows=list(zip(*(values[:ROWS_SHOWN].tolist() for values in vars(self).values()), strict=True)),
        )


def _array(cells: tuple[str, ...], dtype: type) -> np.ndarray:
    # Any non-empty text is true, "0" included.
    return np.array(cells, dtype=int).astype(bool) if dtype is bool else np.array(cells, dtype=dtype)
