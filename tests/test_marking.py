"""What the marking server saves and refuses, for one TA or several, and what a regrade does to it."""

import itertools
import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from classroom import (
    AUTOMATIC,
    LESSON,
    WRITTEN,
    Results,
    Work,
    command,
    enter_mark,
    graded,
    hand_in,
    published,
    set_up,
    stock_gradebook,
)
from own_course import write_files
from reglab.checking.prose import card_line, prose
from reglab.errors import Refusal
from reglab.staff.course_folder import open_course
from reglab.staff.gradebook import Gradebook
from reglab.staff.marking.actions import grade_chosen, update_results
from reglab.staff.marking.classwork import ClassworkCache
from reglab.staff.marking.messages import (
    DECISIONS,
    Chosen,
    DecisionEdit,
    Entry,
    MarkEdit,
    PriceEdit,
    Request,
    Row,
    Seat,
)
from reglab.staff.marking.seats import LEASE, take_seat
from reglab.staff.marking.sync import sync
from test_nbgrader import nbgrader

STUDENTS = [f"sample-{letter}" for letter in "abcd"]
WRONG_SLOPE = "def origin_slope(x, y):\n    return y.sum() / x.sum()"
NEEDS_A_MODULE = "def origin_slope(x, y):\n    import not_installed_here\n    return x @ y / (x @ x)"
ids = map(str, itertools.count())


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory, runner):
    folder = tmp_path_factory.mktemp("class")
    work = {student: Work().set(WRITTEN, f"Answer {n}.") for n, student in enumerate(STUDENTS)}
    work["sample-a"].add("origin_slope", "A stray thought.", cell_type="markdown").add("origin_slope", "stray = 1")
    work |= {"wrong": Work().blank(WRITTEN).set("origin_slope", WRONG_SLOPE), "unreadable": b"%PDF-1.7"}
    work |= {"held": Work().blank(WRITTEN).set("origin_slope", NEEDS_A_MODULE)}
    work |= {
        "two/one.ipynb": Work().blank(WRITTEN),
        "two/other.ipynb": Work().blank(WRITTEN).set("hubble_age", "hubble_age = 99"),
    }
    return graded(hand_in(folder / "in", work), folder / "course", runner).folder


@pytest.fixture
def course(graded_class, tmp_path):
    return shutil.copytree(graded_class, tmp_path / "course")


class Page:
    """Speaks to the server as the page does, over a connection of its own to the gradebook."""

    def __init__(self, course, name, row, assignment):
        self.course, self.cache = course, ClassworkCache(course.book)
        self.seat = Seat(next(ids), 0, assignment, name)
        self.look(row)

    def send(self, *edits):
        self.seat = replace(self.seat, turn=self.seat.turn + 1)
        self.reply = sync(self.course, self.cache, Request(self.seat, list(edits), overview=True))
        return " ".join(self.reply.refusals.values()).strip()

    def look(self, row=None):
        self.seat = replace(self.seat, row=self.seat.row if row is None else row)
        self.send()
        self.rows, self.items = {row.id: row for row in self.reply.rows}, [item for item, _, _ in self.reply.rubric]
        if self.seat.row:
            self.card, self.entry = self.reply.cards[self.seat.row], self.rows[self.seat.row].entry
        return self

    def edit(self, *ticks, **changes):
        was, seat = self.entry, self.seat
        self.entry = replace(was, **changes, **({"ticked": tuple(self.items[n] for n in ticks)} if ticks else {}))
        return MarkEdit(next(ids), seat.assignment, seat.list, seat.row, self.card.version, was, self.entry)

    def mark(self, *ticks, **changes):
        return self.send(self.edit(*ticks, **changes))

    def price(self, item, was, now):
        return self.send(PriceEdit(next(ids), LESSON, WRITTEN, self.items[item], was, now))

    def decide(self, choice):
        was, self.entry = self.entry, choice
        return self.send(DecisionEdit(next(ids), self.seat.assignment, self.seat.row, self.card.version, was, choice))


@pytest.fixture
def sit(course):
    with ExitStack() as stack:
        yield lambda row="", name=WRITTEN, assignment=LESSON: Page(
            stack.enter_context(open_course(course, lock=False)), name, row, assignment
        )


def stored(course, student):
    """As Formgrader reads it."""
    with stock_gradebook(course) as book:
        grade = book.find_grade(WRITTEN, LESSON, LESSON, student)
        comment = book.find_comment(WRITTEN, LESSON, LESSON, student)
        return grade.manual_score, grade.needs_manual_grade, comment.manual_comment


def test_a_card_shows_all_that_the_student_wrote_and_no_name(sit):
    page = sit("sample-a")
    assert {row.id for row in page.reply.rows if row.waits} == set(STUDENTS)
    assert all(text in page.card.body for text in ("Answer 0.", "A stray thought.", "stray = 1"))
    assert "sample-a" not in page.card.body and "Model answer" in page.card.reference


def test_each_edit_reaches_nbgraders_tables(course, sit):
    page = sit("sample-a")
    assert not page.send(page.edit(0), page.edit(0, 2), page.edit(comment="Good."))
    assert stored(course, "sample-a") == (2, False, "Good.")
    assert not page.mark(ticked=()) and page.reply.heading.left == 4
    assert stored(course, "sample-a") == (None, True, "Good.")
    assert not page.mark(zero=True) and page.reply.heading.left == 3
    assert stored(course, "sample-a") == (0, False, "Good.")
    assert page.entry == page.look().entry


def test_an_edit_that_comes_again_changes_nothing_whether_it_was_saved_or_refused(course, sit):
    page, other = sit("sample-a"), sit("sample-a")
    tick, refused = page.edit(0), other.edit(1)
    assert not page.send(tick) and "Someone else" in other.send(refused)
    assert not page.mark(ticked=())
    assert not page.send(tick) and "Someone else" in other.send(refused)
    assert stored(course, "sample-a")[0] is None


def test_of_several_tas_on_one_answer_one_is_saved_and_the_rest_are_told(course, sit):
    pages = [sit("sample-a") for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        refusals = list(pool.map(lambda n: pages[n].mark(n, comment=f"TA {n}"), range(3)))
    (winner,) = (n for n, refusal in enumerate(refusals) if not refusal)
    assert stored(course, "sample-a") == (1, False, f"TA {winner}")


def test_a_formgrader_edit_is_a_clash_and_a_comment_leaves_its_score_alone(course, sit):
    page = sit("sample-a")
    enter_mark(course, "sample-a", WRITTEN, 3.5, "From Formgrader.")
    assert "in Formgrader" in page.mark(0)
    assert not page.look().mark(comment="More.")
    assert stored(course, "sample-a") == (3.5, False, "More.") and page.look().entry.formgrader


def test_what_is_out_of_range_is_refused(course, sit):
    page = sit("sample-a")
    page.mark(0)
    for points in (-1, 3.01, float("nan"), float("inf")):
        assert "from 0 to 3" in page.look().mark(typed=points)
        assert "from 0 to 3" in page.price(0, 1, points)
    assert "rubric changed" in page.look().mark(ticked=("No such item",))
    assert "at most 20,000" in page.look().mark(comment="x" * 20_001)
    assert "changed" in page.send(replace(page.look().edit(1), row="nobody"))
    assert "not set" in page.send(replace(page.look().edit(1), assignment="nothing"))
    assert stored(course, "sample-a") == (1, False, None)


def test_new_points_reach_ticked_scores_only_and_survive_a_regrade(course, sit, runner):
    page, (one, full, by_hand, formgrader) = sit(), STUDENTS
    page.look(full).mark(0, 1, 2)
    page.look(by_hand).mark(0, typed=1)
    page.look(formgrader).mark(0)
    enter_mark(course, formgrader, WRITTEN, 0.5)
    page.look(one).mark(0)
    assert not sit().price(0, 1, 2) and "Someone else" in page.price(0, 1, 0.5)
    assert not page.mark(comment="A new price is no clash.")
    shutil.rmtree(course / "autograded" / one)
    results = graded(course / "submitted", course, runner)
    assert results.summary.ran == 1
    assert [results.points(who) - AUTOMATIC for who in STUDENTS] == [2, 3, 1, 0.5]
    page.look(by_hand).mark(typed=None)
    assert stored(course, by_hand)[0] == 2


def test_work_that_is_graded_while_the_page_is_open_appears_and_takes_no_stale_mark(course, sit, runner, tmp_path):
    page = sit("sample-a")
    page.mark(2, comment="<script>first</script>")
    work = {"sample-a": Work().set(WRITTEN, "Second thoughts."), "late": Work()}
    graded(hand_in(tmp_path / "again", work), course, runner)
    assert "changed while you were marking" in page.mark(0, 2)
    assert page.look().entry == Entry() and page.reply.heading.left == 5 and page.rows["late"].waits
    assert all(text in page.card.body for text in ("Second thoughts", "old mark, 1,", "&lt;script&gt;first"))


def test_an_edit_that_meets_a_locked_gradebook_is_saved_when_it_is_sent_again(course, sit):
    page, other = sit("sample-a"), sit()
    page.course.book._db.execute("PRAGMA busy_timeout = 0")
    edit = page.edit(comment="Kept.")
    with other.course.book.transaction(), pytest.raises(Refusal, match="could not be written"):
        page.send(edit)
    assert not page.send(edit) and stored(course, "sample-a")[2] == "Kept."


def test_publishing_waits_for_the_grader_but_marking_does_not(course, sit):
    page = sit("sample-a")
    with open_course(course):
        assert not page.mark(1, comment="See [the notes](https://example.org/a_b?c=1&d=2) and [this](javascript:x).")
        with pytest.raises(Refusal, match="already working"):
            update_results(course)
    feedback = published(course).feedback("sample-a")
    assert "whichever nebula is misread" in feedback and "Concludes that" not in feedback
    assert "<a " not in feedback and "the notes (https://example.org/a_b?c=1&amp;d=2)" in feedback


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("ABC"), st.sampled_from(["ask", "move", "move", "replay"])), max_size=40))
def test_pages_are_never_given_the_same_answer(tmp_path_factory, graded_class, steps):
    folder = tmp_path_factory.mktemp("seats")
    shutil.copy(graded_class / "gradebook.db", folder)
    rows = {str(n): Row(str(n), "", "", Entry()) for n in range(9)}
    seats, history = {page: Seat(page, 0) for page in "ABC"}, {page: [] for page in "ABC"}
    with Gradebook(folder) as book, book.transaction():
        for page, step in steps:
            seat = seats[page]
            if step == "replay" and history[page]:
                take_seat(book, history[page][0], list(rows.values()), 0)
            elif step == "move" and seat.reserved:
                rows |= {seat.row: replace(rows[seat.row], entry=Entry(zero=True))} if seat.row else {}
                seats[page] = replace(seat, row=seat.reserved[0], reserved=seat.reserved[1:])
            else:
                history[page].append(seat := replace(seat, turn=seat.turn + 1))
                allotted = take_seat(book, seat, list(rows.values()), 0)
                seats[page] = replace(seat, reserved=allotted.reserved[: allotted.share])
            theirs = [row for each in seats.values() for row in (each.row, *each.reserved) if row]
            assert len(theirs) == len(set(theirs))


def test_an_idle_page_gives_up_the_last_answers_and_a_silent_one_loses_its_own(course):
    rows = [Row(name, "", "", Entry()) for name in "xy"]
    with Gradebook(course) as book:
        assert take_seat(book, Seat("idle", 1, row="x"), rows, 0).reserved == ("y",)
        assert take_seat(book, Seat("eager", 1, mood="waiting"), rows, 1).reserved == ()
        assert take_seat(book, Seat("idle", 2, row="x", reserved=("y",)), rows, 2).share == 0
        take_seat(book, Seat("idle", 3, row="x"), rows, 3)
        assert take_seat(book, Seat("eager", 2, mood="waiting"), rows, 4).reserved == ("y",)
        assert take_seat(book, Seat("eager", 3, row="y"), rows, 4 + LEASE).reserved == ("x",)


@pytest.mark.parametrize(("points", "word"), [(2, "Correct"), (0.5, "Partly right")])
def test_feedback_agrees_with_an_overridden_score(course, sit, points, word):
    page = sit("wrong", "origin_slope")
    assert "y.sum() / x.sum()" in page.card.body and "Not right" in page.card.body
    why = card_line(page.course.book.submission(LESSON, "wrong").result.outcomes["origin_slope"].verdict.message)
    assert why and why in Results(course).feedback("wrong")
    assert not page.mark(typed=points)
    results = published(course)
    assert results.points("wrong") == AUTOMATIC - 2 + points and results.rows("changes.csv")
    assert f"{word}.</strong>" in results.feedback("wrong") and why not in results.feedback("wrong")


@pytest.mark.parametrize("way", ["keep the automatic score", "use the old mark"])
def test_an_overridden_answer_that_is_resubmitted_is_held_until_a_ta_settles_it(course, sit, runner, tmp_path, way):
    sit("wrong", "origin_slope").mark(typed=2)
    work = Work().blank(WRITTEN).set("origin_slope", f"{WRONG_SLOPE}  # again")
    results = graded(hand_in(tmp_path / "again", {"wrong": work}), course, runner)
    assert results.grade("wrong")["status"] == "held"
    if way == "use the old mark":
        page = sit("wrong", "origin_slope")
        assert not page.mark(typed=page.card.old.typed)
    else:
        page = sit("wrong", DECISIONS)
        assert "after a TA gave it 2, and now scores 0" in page.card.body and not page.decide("accepted")
    results = graded(hand_in(tmp_path / "again", {"wrong": work.add("origin_slope", "more = 1")}), course, runner)
    assert results.summary.ran == 1 and not results.triage("wrong")
    assert results.points("wrong") == AUTOMATIC - (0 if way == "use the old mark" else 2)


def test_a_held_grade_is_let_through_and_can_be_held_again(course, sit):
    page, other = sit("held", DECISIONS), sit("held", DECISIONS)
    assert "for want of a module" in page.card.body
    assert not sit("held", "origin_slope").mark(typed=2) and not page.decide("accepted")
    assert "Someone else" in other.decide("dismissed")
    assert published(course).points("held") == AUTOMATIC
    assert not page.decide("open") and published(course).grade("held")["status"] == "held"


def test_everything_can_leave_the_list_and_a_new_file_brings_its_note_back(course, sit, runner, tmp_path):
    page = sit("", DECISIONS)
    for row in list(page.rows):
        assert not page.look(row).decide("dismissed")
    results = published(course)
    assert page.reply.heading.left == 0 and not results.summary.triage
    assert [results.grade(who)["status"] for who in ("held", "two")] == ["held", "ambiguous"]
    results = graded(hand_in(tmp_path / "again", {"unreadable": b"%PDF-1.8"}), course, runner, assignments=["02"])
    assert "is a PDF" in results.triage("unreadable")


def test_a_dismissed_note_on_a_download_stays_dismissed_when_it_is_graded_again(course, sit, runner, tmp_path):
    download = hand_in(tmp_path / "more", {"x": Work(), "y": Work(), "y/next_week.ipynb": Work(start="03")})
    (stray,) = (problem for problem in graded(download, course, runner).summary.triage if "only kept" in problem[1])
    page = sit("", DECISIONS)
    (row,) = (row.id for row in page.reply.rows if row.name == "y")
    assert not page.look(row).decide("dismissed")
    assert stray not in graded(download, course, runner).summary.triage


def test_choosing_between_two_files_grades_that_one_for_good(course, sit, runner, graded_class):
    page = sit("two", DECISIONS)
    assert "hubble_age = 99" in page.card.body and "def origin_slope" not in page.card.body
    one, other = (Chosen(LESSON, "two", digest) for _, digest in page.course.book.submission(LESSON, "two").candidates)
    grade_chosen(course, other, confined=sys.platform == "linux")
    assert Results(course).points("two") == AUTOMATIC - 1 and "two" not in page.look("").rows
    with pytest.raises(Refusal, match="no longer on offer"):
        grade_chosen(course, one, confined=False)
    results = graded(graded_class.with_name("in"), course, runner)
    assert results.points("two") == AUTOMATIC - 1 and not results.triage("two")


def test_a_problem_is_shown_with_the_students_own_numbers(course, sit, runner, tmp_path):
    write_files(course, {"assignments/hw.toml": 'problems = ["slope_from_table"]'})
    set_up(course, runner, "hw")
    work = {who: Work.of(course / "release" / "hw" / "hw.ipynb") for who in ("ann", "bob")}
    for who, theirs in work.items():
        next(cell for cell in theirs.cells if cell["source"].startswith("student_id"))["source"] = (
            f"student_id = {who!r}"
        )
    graded(hand_in(tmp_path / "hw", work), course, runner, assignments=["hw"])
    for who in work:
        page = sit(who, "slope_from_table", "hw")
        own = page.course.book.assignment("hw").for_student(who)
        assert prose(own.prompts["slope_from_table"]) in page.card.reference
        assert prose(own.keys[0].solution) in page.card.reference


def test_formgrader_learns_a_name_that_comes_later_and_keeps_one_that_was_typed(course):
    with stock_gradebook(course) as book:
        book.update_or_create_student("sample-a", first_name=None, last_name="Typed")
    with Gradebook(course) as book:
        submission = book.submission(LESSON, "sample-a")
        book.save([replace(submission, sender=replace(submission.sender, name="Sample, Ann"))])
    with stock_gradebook(course) as book:
        assert (book.find_student("sample-a").first_name, book.find_student("sample-a").last_name) == ("Ann", "Typed")


def test_nbgrader_releases_feedback_under_the_secret_that_it_collected(course, tmp_path):
    from nbgrader.utils import notebook_hash

    (course / "submitted" / "wrong" / LESSON / "submission_secret.txt").write_text("collected")
    published(course)
    for student in STUDENTS[1:]:
        shutil.rmtree(course / "autograded" / student)
    (exchange := tmp_path / "exchange").mkdir(mode=0o777)
    nbgrader(course, "generate_feedback", LESSON)
    nbgrader(course, "release_feedback", LESSON, f"--Exchange.root={exchange}")
    released = {path.stem for path in exchange.rglob("*.html")}
    assert len(released) == 3 and notebook_hash(secret="collected", notebook_id=LESSON) in released


@pytest.mark.slow
def test_a_port_that_is_in_use_is_refused(course):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        finished = command("reglab", "mark", "--course", course, "--no-browser", "--port", ours.getsockname()[1])
    assert finished.returncode == 2 and "another --ip or --port" in finished.stderr


def test_a_folder_that_is_no_course_is_refused_and_left_alone(tmp_path):
    finished = command("reglab", "mark", "--course", tmp_path / "typo", "--no-browser")
    assert finished.returncode == 2 and "no course folder" in finished.stderr
    assert not (tmp_path / "typo").exists()
