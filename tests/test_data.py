import json
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from own_course import write_files
from reglab import data
from reglab.data.table import FOLDER, Table

ROWS = dict(
    hubble=24, galton=928, anscombe=44, penguins=342, challenger=23, longley=16,
    noint1=11, puromycin=12, leukaemia=33, sleep=10, michelson=100,
)  # fmt: skip
PUBLISHED = json.loads((Path(__file__).parent / "data/reference_fits.json").read_text(encoding="utf-8"))
every_set = pytest.mark.parametrize("name", ROWS)


def test_every_file_has_a_function():
    assert {getattr(data, name)().file for name in ROWS} == {path.name for path in FOLDER.glob("*.csv")}


@every_set
def test_columns_are_complete_and_documented(name):
    load = getattr(data, name)
    for attribute, values in vars(load()).items():
        assert values.shape == (ROWS[name],)
        assert values.dtype.kind == "U" or np.isfinite(values).all()
        assert f"`{attribute}`" in load.__doc__
    assert f"| `{name}` |" in (FOLDER / "SOURCES.md").read_text(encoding="utf-8")


@every_set
def test_display_gives_names_units_and_credit(name):
    table = getattr(data, name)()
    page = table._repr_html_().replace("&#39;", "'")
    assert table.credit in page
    assert page.count("<tr>") == 6
    assert all(f".{f.name}<" in page and f.metadata["unit"] in page for f in fields(table))


def test_changing_one_copy_leaves_the_next_alone():
    data.hubble().velocity[0] = 0
    assert data.hubble().velocity[0] == 170


def test_ag_positive_is_a_mask():
    patients = data.leukaemia()
    assert len(patients.where(patients.ag_positive)) == 17


@given(st.lists(st.booleans(), min_size=24, max_size=24))
def test_where_keeps_rows_together(mask):
    hubble = data.hubble()
    rows = list(zip(hubble.name, hubble.velocity, strict=True))
    picked = hubble.where(mask)
    expected = [row for row, keep in zip(rows, mask, strict=True) if keep]
    assert list(zip(picked.name, picked.velocity, strict=True)) == expected
    assert f"{sum(mask)} rows" in picked._repr_html_()


def test_hubble_slope_through_the_origin():
    x, y = data.hubble().distance, data.hubble().velocity
    assert x @ y / (x @ x) == pytest.approx(423.94, abs=0.005)


def test_longley_gives_the_certified_fit():
    y, *predictors = vars(data.longley()).values()
    theta = np.linalg.lstsq(np.column_stack([np.ones(16), *predictors]), y)[0]
    assert theta == pytest.approx(PUBLISHED["nist_longley"]["values"]["params"], rel=1e-6)


def test_noint1_gives_the_certified_fit():
    x, y = data.noint1().x, data.noint1().y
    assert [x @ y / (x @ x)] == pytest.approx(PUBLISHED["nist_noint1"]["values"]["params"])


@pytest.mark.parametrize(
    "text",
    [
        "Speed (mph),Distance\n4,2.5\n7,\n",
        "\ufeffSPEED (MPH);Distance\r\n4;2,5\r\n\r\n7;NA\r\n;\r\n",
        'Braking trials,\n\n"Speed (mph)", Distance\n4, 2.5\n7, \n',
        "Trials\nSpeed (mph)\tDistance\t\n4\t2.5\t\n7\t\t\n",
    ],
)
def test_an_own_csv_as_people_save_it(tmp_path, monkeypatch, text):
    monkeypatch.chdir(write_files(tmp_path, {"data/cars.csv": text}))
    cars = data.read("cars.csv", gaps=True)
    assert isinstance(cars, Table) and len(cars.where(cars.speed_mph > 5)) == 1
    np.testing.assert_array_equal([cars.speed_mph, cars.distance], [[4, 7], [2.5, np.nan]])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a;b\n1,234;2\n", "decimals or thousands"),
        ("a,b\n1,2\n3,4\nx,5\n", "line 4: .*also 'x'"),
        ("a,b\n1,2\n\n3,\n5,NA\n", "cars.csv, line 4: the column 'b' has no number on this line, nor on 1 more"),
        ("a,b\n,2\n3,4\n", "line 2: the column 'a' has no number"),
        ("a,b\n1,2\n2,3\n3,\n4,\n5,x\n", "line 6: .*also 'x'"),
        ("a,b\n1,2\n3\n5,6\n", "line 3: the row '3'"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "'3,4,5'"),
    ],
)
def test_an_ambiguous_csv_says_why(tmp_path, monkeypatch, text, said):
    monkeypatch.chdir(write_files(tmp_path, {"data/cars.csv": text}))
    with pytest.raises(ValueError, match=said):
        data.read("cars.csv")
