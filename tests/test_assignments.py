"""Setting an assignment: its file, what comes with an exercise, an instructor's own material, and what is refused."""

import json

import nbformat
import pytest

from classroom import AUTOMATIC, LESSON, Work, command, edit, graded, hand_in, set_up
from own_course import CARS, answered, own_course, write_files
from reglab import data
from reglab.checking.key_files import notebook_keys
from reglab.errors import Refusal
from reglab.staff.assignments.freeze import freeze, package_data, try_out
from reglab.staff.assignments.material import Material
from reglab.staff.course_folder import open_course
from worked import LESSONS, lesson

HW3 = """title = "Homework 3"
due = "2027-02-01 17:00"
exercises = ["hubble_age", "origin_residuals", "mean_distance", "why_curved"]

[points]
hubble_age = 5
why_curved = 6
"""


def released(course, name):
    return nbformat.read(course / "release" / name / f"{name}.ipynb", 4)


@pytest.fixture(scope="module")
def homework(tmp_path_factory, runner):
    course = own_course(tmp_path_factory.mktemp("course"), hw3=HW3)
    return course, set_up(course, runner, "HW3.toml")[0]


def test_an_exercise_brings_what_it_builds_on_for_no_points(homework):
    course, was_set = homework
    assert was_set.brought_in == ["origin_slope"]
    points = {key.name: key.points for key in notebook_keys(course / "release" / "hw3" / "keys", "hw3")}
    assert list(points.items()) == [
        ("origin_slope", 0), ("hubble_age", 5), ("origin_residuals", 2), ("mean_distance", 1), ("why_curved", 6),
    ]  # fmt: skip
    assert was_set.assignment.written["why_curved"].rubric == {"Names the energy": 4, "Says that it is a square": 2}


def test_the_notebook_reads_as_one_piece(homework):
    notebook = released(homework[0], "hw3")
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert notebook.cells[0].source.startswith("# Homework 3\n\n**Due 2027-02-01 17:00. 14 points.**")
    assert [line[:15] for line in text.split("\n") if line.startswith("### Ex")] == [
        f"### Exercise {n}." for n in range(1, 6)
    ]
    assert [text.count(words) for words in ("\n# ", "import numpy", "progress()", ".ipynb")] == [0, 1, 1, 0]


def test_a_release_holds_its_data_and_no_answer(homework):
    folder = homework[0] / "release" / "hw3"
    assert (folder / "data" / "cars.csv").read_text() == CARS
    text = "".join(path.read_text() for path in folder.rglob("*.*"))
    assert not [secret for secret in ("19.2", "share them out", "kinetic", '"solution":"') if secret in text]


def test_a_composed_assignment_is_checked_and_graded_on_its_own_data(homework, tmp_path, runner):
    course = homework[0]
    work = hand_in(
        tmp_path, {"ann": answered(course, "hw3", why_curved=None), "bob": answered(course, "hw3").stripped()}
    )
    results = graded(work, course, runner)
    assert (results.summary.assignments, results.points("ann"), results.points("bob")) == ({"hw3": "Homework 3"}, 8, 8)
    mine = course / "release" / "hw3" / "mine.ipynb"
    mine.write_bytes(answered(course, "hw3").bytes())
    said = command("reglab", "check", mine)
    mine.unlink()
    assert said.returncode == 0 and "4. mean_distance: Marked later" in said.stdout, said.stdout + said.stderr


def test_a_lesson_less_some_keeps_its_prose(tmp_path, runner):
    write_files(tmp_path, {"assignments/short.toml": 'exercises = "02"\ndrop = ["variance_powers"]'})
    set_up(tmp_path, runner, "short")
    cells = released(tmp_path, "short").cells
    assert "hubble_age" in [cell.id for cell in cells] and "variance_powers" not in [cell.id for cell in cells]
    assert any("What to remember" in cell.source for cell in cells)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('title = "A"\nexercises = [\n  "hubble_age",\n  "origin_slop",\n]', ":4: .*Did you mean 'origin_slope'"),
        ('title = "A"\nexercise = ["hubble_age"]', ":2: .*Did you mean 'exercises'"),
        ('exercises = "02"\ntitle = “Homework”', ":2: .*straight quotes"),
        ('exercises = "02"\ndue = "01/02/2027"', ":2: .*could be"),
        ('exercises = ["hubble_age"]\n[points]\nhubble_age = -1', ":3: .*from 0"),
        ('exercises = ["hubble_age"]\n[points]\nhubble_ag = 2', ":3: .*Did you mean 'hubble_age'"),
        ('exercises = ["hubble_age"]\n[points]\nhubble_age = 2\ndue = 2027-02-01', ":4: move due above"),
        ('exercises = ["hubble_age"]\npoints = {hubble_age = 0}', ":1: nothing here is worth"),
        ('exercises = "02"\ndrop = ["origin_slope"]', ":2: origin_slope cannot be dropped, because .* uses it"),
        ('exercises = "02"\ndrop = ["origin_residuals"]', ":2: .*in no whole lesson"),
        ('exercises = "02"\ntimeout = "long"', ":2: write this as in timeout = 30"),
        ("", ":1: say what to set"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, runner, text, said):
    write_files(tmp_path, {"assignments/hw.toml": text})
    with pytest.raises(Refusal, match=f"assignments/hw.toml{said}"):
        set_up(tmp_path, runner, "hw")
    assert not (tmp_path / "release").exists()


def test_a_file_as_people_type_it_gives_the_same_assignment(tmp_path):
    clean = 'title = "A"\ndue = "2027-02-01 17:00"\nexercises = ["origin_slope", "hubble_age"]'
    typed = '\ufeffTitle = "A"\r\n\r\nDUE = 2027-02-01 17:00:00\r\nExercises = "Hubble_Age, origin_slope"\r\n'
    write_files(tmp_path, {"assignments/clean.toml": clean, "assignments/typed.toml": typed})
    (one, settings, _), (other, same, _) = map(Material(tmp_path).notebook, ("clean", "typed"))
    assert settings == same and [e.name for e in one.exercises] == [e.name for e in other.exercises]


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("solutions/cars.py", "return x + x", "return x * x", "worked notebook, doubled is judged wrong"),
        ("solutions/cars.py", 'data.read("cars.csv")', 'np.loadtxt("cars.csv")', "(?s)FileNotFoundError.*data/NAME"),
        (
            "solutions/cars.py",
            '# %% [markdown]\n"""\n### Why',
            '# %%\ndoubled(1)\n# %% [markdown]\n"""\n### Why',
            "(?s)blank notebook.*once_written",
        ),
        ("solutions/cars.py", 'exercise="doubled"', 'exercise="doubled" use=[]', r"cars.py:\d+: .*Did you mean 'uses'"),
        ("autograde_tests/cars.py", 'square": 1', 'square": 2', r"cars.py:\d+: why_curved: the rubric must add up"),
    ],
)
def test_a_broken_assignment_is_refused_and_the_one_that_was_set_stays(tmp_path, runner, file, old, new, said):
    set_up(own_course(tmp_path), runner, "cars")
    before = {path: path.read_bytes() for path in tmp_path.glob("[rs][eo][lcu]*/**/*.*")}
    edit(tmp_path / file, old, new)
    with pytest.raises(Refusal, match=said):
        set_up(tmp_path, runner, "cars")
    assert {path: path.read_bytes() for path in before if "solutions" not in path.parts}.items() <= before.items()
    assert graded(hand_in(tmp_path / "in", {"ann": answered(tmp_path, "cars")}), tmp_path, runner).points("ann") == 3


def test_a_copied_lesson_is_reworded_and_graded_like_ours(tmp_path, runner):
    assert command("reglab", "copy", "2", "--course", tmp_path).returncode == 0
    edit(tmp_path / "solutions" / f"{LESSON}.py", "The age of the universe", "How old is everything")
    with pytest.raises(Refusal, match="there already"):
        Material(tmp_path).copy("02")
    set_up(tmp_path, runner, "02")
    assert "How old is everything" in json.dumps(released(tmp_path, LESSON))
    work = Work.of(tmp_path / "release" / LESSON / f"{LESSON}.ipynb")
    assert graded(hand_in(tmp_path / "in", {"ann": work}), tmp_path, runner).points("ann") == AUTOMATIC


def test_corrected_data_reaches_both_keys_and_the_grader_only_on_an_update(tmp_path, runner):
    set_up(own_course(tmp_path), runner, "cars")
    edit(tmp_path / "data" / "cars.csv", "20,52", "20,57")
    work = {
        "computes": answered(tmp_path, "cars"),
        "typed": answered(tmp_path, "cars", mean_distance="mean_distance = 20.2"),
    }
    results = graded(hand_in(tmp_path / "in", work), tmp_path, runner)
    assert (results.points("computes"), results.points("typed")) == (3, 2)
    (was_set,) = set_up(tmp_path, runner, "cars")
    assert [keys[0].truth.targets[0].value for keys in (was_set.assignment.secret, was_set.assignment.practice)] == [
        20.2
    ] * 2
    results = graded(tmp_path / "submitted", tmp_path, runner)
    assert (results.points("computes"), results.points("typed")) == (3, 3)


def test_our_own_data_is_frozen_too(runner):
    for name in (name for name in dir(data) if isinstance(getattr(data, name), type(data.hubble)) and name != "read"):
        assert list(package_data(f"data.{name}()")) == [getattr(data, name)().file]
    earlier = {"hubble_1929.csv": package_data("data.hubble()")["hubble_1929.csv"].rsplit(b"\n", 2)[0]}
    with runner.session(files=earlier) as session:
        assert session.run("from reglab import data\nassert len(data.hubble()) == 23").failure is None


def test_an_option_stands_until_the_file_says_something_new(tmp_path, runner):
    def timeout_and_due():
        with open_course(tmp_path) as course:
            return course.book.settings("hw").timeout, course.book.settings("hw").due

    set_up(own_course(tmp_path, hw='exercises = "cars"\ndue = 2027-02-01\ntimeout = 5'), runner, "hw")
    graded(hand_in(tmp_path / "in", {"ann": answered(tmp_path, "hw")}), tmp_path, runner, timeout=7)
    set_up(own_course(tmp_path, hw='exercises = "cars"\ntimeout = 5'), runner, "hw")
    assert timeout_and_due() == (7, None)
    set_up(own_course(tmp_path, hw='exercises = "cars"\ntimeout = 9'), runner, "hw")
    assert timeout_and_due() == (9, None)


@pytest.mark.parametrize("name", [n if n == LESSON else pytest.param(n, marks=pytest.mark.slow) for n in LESSONS])
def test_every_exercise_can_be_set_alone(tmp_path, runner, name):
    files = {f"assignments/{e.name}.toml": f'exercises = ["{e.name}"]' for e in lesson(name).exercises}
    material = Material(write_files(tmp_path, files))
    for exercise in lesson(name).exercises:
        assert exercise.uses is not None
        composed, _, brought_in = material.notebook(exercise.name)
        assignment = freeze(composed, material, 0, [])
        try_out(assignment, composed, runner)
        assert [key.name for key in assignment.keys] == [*brought_in, exercise.name]
