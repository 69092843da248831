"""Problems with each student's own numbers, in a notebook and on paper."""

import json
import shutil
import unicodedata

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom import Work, command, graded, hand_in, set_up, stock_gradebook
from downloads import write_sample
from own_course import CLASS, write_files
from reglab.checking.kinds.problem import right_answer
from reglab.checking.own_numbers import draw_number, find_draw, typed_id
from reglab.errors import Refusal
from reglab.problems import generators
from reglab.staff.assignments.material import Material
from reglab.staff.assignments.printing import write_paper
from reglab.staff.course_folder import open_course
from reglab.staff.gradescope.run import Autograder, grade_submission
from test_nbgrader import nbgrader

ANN, BOB, CY = CLASS
PROBLEMS = ["slope_from_table", "own_sum"]
OWN = """from reglab.problems import generator

@generator("01", "A sum")
def own_sum(p):
    a, b = p.integer(100, 900), p.integer(1000, 9000)
    p.say(f"Take {a} and {b}.")
    p.number("Add them.", a + b, hint="Carry.", working="Add the columns.", within=0)
"""


@pytest.fixture(scope="module")
def term(tmp_path_factory, runner):
    files = {"problems/mine.py": OWN, "assignments/hw.toml": f"problems = {PROBLEMS}\npoints = {{own_sum = 4}}"}
    course = write_files(tmp_path_factory.mktemp("term") / "course", files)
    return course, set_up(course, runner, "hw")[0].assignment


@pytest.fixture
def course(term, tmp_path):
    return shutil.copytree(term[0], tmp_path / "course")


@pytest.fixture
def solved(term):
    """A notebook with an id typed in it, and the right answers to that id's numbers or to another's."""

    def solve(typed, numbers_of=None):
        work = Work.of(term[0] / "release" / "hw" / "hw.ipynb")
        (cell,) = (cell for cell in work.cells if cell["source"].startswith("student_id"))
        cell["source"] = f"student_id = {typed!r}" if typed else cell["source"]
        for key in term[1].for_student(numbers_of or typed).keys:
            work.set(key.name, f"{key.name} = {right_answer(key)!r}")
        return work

    return solve


def test_each_id_has_its_own_numbers_and_the_release_has_no_answer(term):
    course, assignment = term
    drawn = [find_draw([course / "release" / "hw" / "keys"], "hw", "own_sum", f"s{n}") for n in range(100)]
    assert len({prompt for prompt, _ in drawn}) > 90
    assert [prompt for prompt, _ in drawn] == [assignment.for_student(f"s{n}").prompts["own_sum"] for n in range(100)]
    text = "".join(path.read_text() for path in (course / "release").rglob("*.*"))
    secrets = (course / "secret" / "seed").read_text().strip(), '"truth"', '"solution":"', "Add the columns"
    assert not [secret for secret in secrets if secret in text]


def test_another_course_has_other_numbers(term, tmp_path, runner):
    for part in "problems", "assignments":
        shutil.copytree(term[0] / part, tmp_path / part)
    assert not set(set_up(tmp_path, runner, "hw")[0].assignment.draws["own_sum"][:20]) & set(
        term[1].draws["own_sum"][:20]
    )


@given(st.from_regex(r"[a-z1-9][a-z0-9@.]{2,12}", fullmatch=True), st.sampled_from([" {} ", "00{}", "#{}"]))
def test_an_id_gives_the_same_numbers_however_it_is_typed(text, form):
    typed = typed_id(["student_id = ...", f"student_id = '{form.format(text.upper())}'  # mine"])
    assert draw_number("hw", "p", typed, 1000) == draw_number("hw", "p", text, 1000)


def test_own_numbers_earn_full_marks_and_a_friends_earn_nothing(course, term, solved, tmp_path, runner):
    # A friend whose answers are far from Bob's own, as nearly all are.
    def far(friend):
        pairs = zip(*(right_answer(term[1].for_student(who).keys[0]) for who in (BOB.sid, friend)), strict=True)
        return all(abs(own - theirs) > 0.2 * abs(own) for own, theirs in pairs)

    friend = next(filter(far, map(str, range(1, 999))))
    work = {ANN.name: solved(ANN.username).bytes(), BOB.name: solved(BOB.sid, numbers_of=friend).bytes()}
    sample = write_sample("canvas", tmp_path, work, title="hw", maximum=6)
    results = graded(sample.download, course, runner, sample.sheet, answers_released=True)
    assert results.points(ANN.number) == 6 and results.score(BOB.number, "own_sum")["points"] == "0"
    assert results.points(BOB.number) <= 1  # a later part may follow from the friend's earlier one
    own = term[1].for_student(ANN.username)
    assert own.prompts["own_sum"].split("\n")[0] in results.feedback(
        ANN.number
    ) and "Add the columns" in results.feedback(ANN.number)


def test_an_id_that_is_mistyped_shared_or_missing_is_held(course, solved, tmp_path, runner):
    typed = {"ann": "ann", "bob": "ann", "cy": "cyy", "di": "", "ed": "ED"}
    work = {student: solved(text) for student, text in typed.items()}
    work["flo"] = Work.of(course / "release" / "hw" / "hw.ipynb")
    results = graded(hand_in(tmp_path / "in", work), course, runner)
    assert [(row["status"], row["points"]) for row in results.rows("grades.csv")] == [
        *[("held", "")] * 4,
        ("graded", "6"),
        ("graded", "0"),
    ]
    assert (
        "same id" in results.triage("ann")
        and "`cyy`, is not known" in results.triage("cy")
        and "no id" in results.triage("di")
    )
    assert graded(tmp_path / "in", course, runner, accept=["cy"]).points("cy") == 6


def test_a_classmates_figures_are_held_though_a_later_part_follows_from_them(tmp_path, runner):
    follows = (
        OWN.replace("    p.number(", "    total = p.number(")
        + '    p.number("Treble it.", 3 * total, hint=".", working=".")\n'
    )
    write_files(tmp_path, {"problems/mine.py": follows, "assignments/hw.toml": 'problems = "own_sum"'})
    assignment = set_up(tmp_path, runner, "hw")[0].assignment
    total, trebled = right_answer(assignment.for_student("ann").keys[0])
    work = {}
    for student, answer in ("ann", [total, trebled]), ("bob", [total, trebled]), ("cy", [total + 1, trebled + 3]):
        work[student] = Work.of(tmp_path / "release" / "hw" / "hw.ipynb").set("own_sum", f"own_sum = {answer}")
        work[student].add("own_sum", f"student_id = {student!r}", offset=0)
    results = graded(hand_in(tmp_path / "in", work), tmp_path, runner)
    assert [row["points"] for row in results.rows("grades.csv")] == [
        "2",
        "",
        "1",
    ] and "figure for figure" in results.triage("bob")


def test_a_classmates_figures_are_held_though_they_earn_nothing(tmp_path, runner):
    apart = OWN + '    p.number("Subtract them.", b - a, hint=".", working=".", within=0)\n'
    write_files(tmp_path, {"problems/mine.py": apart, "assignments/hw.toml": 'problems = "own_sum"'})
    answer = right_answer(set_up(tmp_path, runner, "hw")[0].assignment.for_student("ann").keys[0])
    work = {}
    for student in "ann", "bob", "cy":
        typed = [1.25, 2.75] if student == "cy" else answer
        work[student] = Work.of(tmp_path / "release" / "hw" / "hw.ipynb").set("own_sum", f"own_sum = {typed}")
        work[student].add("own_sum", f"student_id = {student!r}", offset=0)
    results = graded(hand_in(tmp_path / "in", work), tmp_path, runner)
    assert [row["points"] for row in results.rows("grades.csv")] == ["2", "", "0"]


def test_work_on_numbers_that_have_since_changed_is_held(course, solved, tmp_path, runner):
    write_files(course, {"problems/mine.py": OWN.replace("900)", "800)")})
    set_up(course, runner, "hw")
    results = graded(hand_in(tmp_path / "in", {"ann": solved("ann")}), course, runner)
    assert results.grade("ann")["status"] == "held" and "numbers of `own_sum` have changed" in results.triage("ann")


def test_the_notebook_shows_them_and_stock_nbgrader_gives_the_same_scores(course, term, solved, tmp_path, runner):
    work = {"ann": solved("ann"), "bob": solved("bob").set("own_sum", "own_sum = 5")}
    hand_in(course / "submitted", {f"{who}/hw/hw.ipynb": notebook for who, notebook in work.items()})
    ours = graded(course / "submitted", shutil.copytree(term[0], tmp_path / "ours"), runner)
    nbgrader(course, "autograde", "hw")
    with stock_gradebook(course) as book:
        assert [book.find_submission("hw", who).score for who in work] == [ours.points(who) for who in work] == [6, 2]
    cells = nbformat.read(course / "autograded" / "ann" / "hw" / "hw.ipynb", 4).cells
    shown = {cell.source.split("\n")[0]: json.dumps(cell.get("outputs")) for cell in cells}
    assert term[1].for_student("ann").prompts["own_sum"].split("\n")[0] in shown['my_problem("own_sum", student_id)']
    assert "has the right form" in shown['check("own_sum", own_sum)']


@pytest.mark.parametrize(("typed", "score"), [("ann", 6), ("bob", 0)])
def test_gradescope_grades_only_a_students_own_id(course, solved, tmp_path, runner, typed, score):
    write_files(
        tmp_path, {"submission_metadata.json": json.dumps({"users": [{"email": "ann@example.edu", "sid": None}]})}
    )
    with open_course(course) as opened:
        autograder = Autograder(opened.book.assignment("hw"), opened.book.settings("hw"), "visible")
    results = grade_submission(
        hand_in(tmp_path, {"submission/hw.ipynb": solved(typed)}) / "submission", autograder, runner
    )
    assert results["score"] == score and ("student_id must be" in results["tests"][0]["output"]) == (not score)
    assert results["tests"][1]["name"].startswith("HELD") == (not score)


def test_paper_has_numbered_versions_and_separate_keys_and_is_the_same_on_every_run(course, term):
    place = write_paper(course, term[1], 3)
    pages = {path.name: path.read_text() for path in place.iterdir()}
    assert len(set(pages.values())) == 6
    for version in 1, 2, 3:
        quiz, key = pages[f"version-{version}.html"], pages[f"key-{version}.html"]
        a, b = map(int, quiz.split("Take ")[1].split(".")[0].split(" and "))
        assert f"Take {a} and {b}" in key and str(a + b) in unicodedata.normalize("NFKC", key) and "4 points" in key
        assert (
            "Add the columns" not in quiz and "student_id" not in quiz and "http" not in quiz.replace("http-equiv", "")
        )
    assert command("reglab", "print", "hw", "--course", course, "--versions", 2).returncode == 0
    assert {path.name: path.read_text() for path in place.iterdir()} == {n: t for n, t in pages.items() if "3" not in n}


@pytest.mark.slow
@pytest.mark.parametrize("example", ["homework", "section", "quiz"])
def test_the_example_assignments_can_be_set_and_printed(tmp_path, runner, example):
    Material(tmp_path).copy(example)
    (was_set,) = set_up(tmp_path, runner, example)
    quiz = (write_paper(tmp_path, was_set.assignment, 1) / "version-1.html").read_text()
    assert quiz.count('<section class="question">\n<h3>') == len(was_set.assignment.keys) > 3
    key = (tmp_path / "paper" / example / "key-1.html").read_text()
    assert "as a set such as" not in quiz and "moment_derivation =" not in key


DERIVE = """from reglab.problems import Fixed, Random, generator

@generator("04", "A multiple")
def own_chain(p):
    c = p.integer(11, 19)
    p.say(f"Derive the variance of {c}Y + 100.")
    p.derivation(
        f"Var({c} Y + 100)\\n= Var({c} Y)\\n= {c}^2 Var(Y)\\n= {c * c} s",
        symbols={"s": Fixed(positive=True), "Y": Random(mean="0", variance="s")},
        ending_in=["s"], hints=["Shift, then scale."], working="It comes out squared.", leniency=3,
    )
"""


def chain_of(key):
    return key.solution.split("```text\n")[1].removesuffix("```")


def test_a_derivation_is_judged_on_each_students_own_draw(tmp_path, runner):
    write_files(tmp_path, {"problems/mine.py": DERIVE, "assignments/hw.toml": 'problems = "own_chain"'})
    assignment = set_up(tmp_path, runner, "hw")[0].assignment
    own = {who: chain_of(assignment.for_student(who).keys[0]) for who in (f"s{n}" for n in range(30))}
    other = next(who for who in own if own[who] != own["s0"])
    work = {}
    for who in "s0", other:
        work[who] = Work.of(tmp_path / "release" / "hw" / "hw.ipynb").set("own_chain", f"own_chain = {own['s0']!r}")
        work[who].add("own_chain", f"student_id = {who!r}", offset=0)
    results = graded(hand_in(tmp_path / "in", work), tmp_path, runner)
    assert results.points("s0") == 2 and "figure for figure" in results.triage(other)
    released = "".join(path.read_text() for path in (tmp_path / "release").rglob("*.*"))
    assert "Derive the variance" in released and "^2 Var(Y)" not in released and "squared" not in released
    place = write_paper(tmp_path, assignment, 1)
    assert ["^2 Var(Y)" in (place / f"{page}-1.html").read_text() for page in ("version", "key")] == [False, True]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("{c * c} s", "{c * c + (c == 15)} s", r"(?s)does not earn full points.*226 s"),
        ("    p.derivation(", '    p.number("It?", c, hint=".", working=".") if c < 15 else p.derivation(', "Split it"),
    ],
)
def test_a_generator_of_derivations_that_is_unfair_to_some_is_refused(tmp_path, old, new, said):
    write_files(
        tmp_path, {"problems/mine.py": DERIVE.replace(old, new), "assignments/hw.toml": 'problems = "own_chain"'}
    )
    with pytest.raises(Refusal, match=said):
        Material(tmp_path).notebook("hw")


@pytest.mark.slow
def test_every_derivation_of_the_bank_can_be_set_and_stock_nbgrader_scores_it(tmp_path, runner):
    names = [name for name in generators() if name.startswith("derive_")]
    write_files(tmp_path, {"assignments/hw.toml": f"problems = {names}"})
    keys = set_up(tmp_path, runner, "hw")[0].assignment.for_student("ann").keys
    work = Work.of(tmp_path / "release" / "hw" / "hw.ipynb")
    next(cell for cell in work.cells if cell["source"].startswith("student_id"))["source"] = 'student_id = "ann"'
    for key in keys:
        work.set(key.name, f"{key.name} = {chain_of(key)!r}")
    hand_in(tmp_path / "submitted", {"ann/hw/hw.ipynb": work})
    nbgrader(tmp_path, "autograde", "hw")
    with stock_gradebook(tmp_path) as book:
        assert book.find_submission("hw", "ann").score == 2 * len(names) > 0
    assert (tmp_path / "autograded" / "ann" / "hw" / "hw.ipynb").read_text().count("Correct") >= len(names)


def test_an_answer_that_was_right_before_a_generator_was_changed_is_held(course, solved, tmp_path, runner):
    set_up(write_files(course, {"problems/mine.py": OWN.replace("a + b", "b - a")}), runner, "hw")
    work = {"ann": solved("ann"), "bob": solved("bob").set("own_sum", "own_sum = 1")}
    results = graded(hand_in(tmp_path / "in", work), course, runner)
    assert "`own_sum` has changed" in results.triage("ann") and results.points("bob") == 2
