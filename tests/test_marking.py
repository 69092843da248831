"""Marking written answers: what is saved, by one TA or two, and what a regrade does to it."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom import AUTOMATIC, LESSON, WRITTEN, Results, Work, command, enter_mark, graded, hand_in, stock_gradebook
from reglab.staff.course_folder import open_course
from reglab.staff.marking.desk import Desk
from reglab.staff.marking.pile import merged
from worked import LESSONS, lesson

STUDENTS = [f"sample-{letter}" for letter in "abcd"]


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory, runner):
    folder = tmp_path_factory.mktemp("class")
    work = {student: Work().set(WRITTEN, f"Answer {n}.") for n, student in enumerate(STUDENTS)}
    work |= {"blank": Work().blank(WRITTEN), "unreadable": b"%PDF-1.7"}
    return graded(hand_in(folder / "in", work), folder / "course", runner).folder


@pytest.fixture
def course(graded_class, tmp_path):
    return shutil.copytree(graded_class, tmp_path / "course")


@pytest.fixture
def sit(course):
    """Seats one more TA, with a connection of their own."""
    with ExitStack() as stack:

        def seated():
            desk = Desk(stack.enter_context(open_course(course, lock=False)))
            desk.handle("show")
            return desk

        yield seated


def stored(course, student):
    """As Formgrader reads it."""
    with stock_gradebook(course) as book:
        grade = book.find_grade(WRITTEN, LESSON, LESSON, student)
        comment = book.find_comment(WRITTEN, LESSON, LESSON, student)
        return grade.manual_score, grade.needs_manual_grade, comment.manual_comment


def ticks(view):
    return [ticked for _, _, ticked in view["rubric"]]


def test_only_answers_are_shown_and_names_only_on_request(sit):
    desk = sit()
    assert sorted(desk.pile.sheets) == STUDENTS
    assert "sample-" not in str(desk.handle("show"))
    assert desk.handle("names", True)["who"] == desk.student


def test_each_change_is_saved_at_once(course, sit):
    desk = sit()
    desk.handle("tick", [0, True])
    desk.handle("comment", ["", "Good."])
    assert stored(course, desk.student) == (1, False, "Good.")
    assert desk.handle("tick", [0, False])["left"] == 4
    assert stored(course, desk.student) == (None, True, "Good.")
    assert desk.handle("zero")["left"] == 3
    assert stored(course, desk.student) == (0, False, "Good.")


def test_moving(sit):
    desk, other = sit(), sit()
    other.handle("next")
    other.handle("zero")
    moves = ["unmarked", "next", "unmarked", "previous"]
    assert [desk.handle(move)["place"] for move in moves] == [3, 4, 1, 4]
    assert [desk.handle("place", place)["place"] for place in (2, 99, -1, None)] == [2, 4, 1, 1]


def test_a_finished_question_leads_to_the_next(course, sit, runner, tmp_path):
    other = next(
        lesson(name) for name in LESSONS if name != LESSON and any(e.kind.by_hand for e in lesson(name).exercises)
    )
    desk = sit()
    graded(hand_in(tmp_path / "more", {f"sample-a/{other.name}.ipynb": Work(start=other.name)}), course, runner)
    view = desk.handle("publish")
    assert len(view["questions"]) > 1 and desk.pile.scheme.name == LESSON
    for _ in STUDENTS:
        desk.handle("zero")
        desk.handle("unmarked")
    assert desk.pile.scheme.name == other.name
    assert desk.handle("question", view["question"])["left"] == 0


@pytest.mark.parametrize("points", [-1, 3.01, float("nan"), float("inf")])
def test_points_out_of_range_are_refused(course, sit, points):
    desk = sit()
    desk.handle("tick", [0, True])
    assert "from 0 to 3" in desk.handle("score", points)["problem"]
    assert "from 0 to 3" in desk.handle("reprice", [0, points])["problem"]
    assert stored(course, desk.student)[0] == 1


def test_new_points_reach_ticked_scores_only_and_survive_a_regrade(course, sit, runner, tmp_path):
    desk = sit()
    one, full, by_hand, formgrader = desk.pile.sheets
    for items in ([0], [0, 1, 2], [0], [0]):
        for item in items:
            desk.handle("tick", [item, True])
        desk.handle("next")
    desk.handle("place", 3)
    desk.handle("score", 1)
    enter_mark(course, formgrader, WRITTEN, 0.5)
    assert desk.handle("reprice", [0, 2])["notice"].endswith(": 2.")
    shutil.rmtree(course / "autograded")
    results = graded(course / "submitted", course, runner)
    assert results.summary.ran >= 4
    assert [results.points(who) - AUTOMATIC for who in (one, full, by_hand, formgrader)] == [2, 3, 1, 0.5]
    assert [points for _, points, _ in sit().handle("show")["rubric"]] == [2, 1, 1]
    assert desk.handle("score", None)["score"] == 2


def test_a_formgrader_mark_is_replaced_only_on_purpose(course, sit):
    desk = sit()
    enter_mark(course, desk.student, WRITTEN, 2.5, "From Formgrader.")
    assert "someone else" in desk.handle("zero")["problem"]
    view = desk.handle("tick", [0, True])
    assert "Formgrader" in view["problem"] and view["source"] == "formgrader"
    assert "Formgrader" in desk.handle("zero")["problem"]
    assert stored(course, desk.student) == (2.5, False, "From Formgrader.")
    desk.handle("clear")
    assert desk.handle("tick", [0, True])["score"] == 1


def test_a_changed_answer_loses_its_ticks_and_shows_its_old_mark(course, sit, runner, tmp_path):
    desk = sit()
    desk.handle("tick", [2, True])
    desk.handle("comment", ["", "<script>first</script>"])
    graded(hand_in(tmp_path / "again", {desk.student: Work().set(WRITTEN, "Second thoughts.")}), course, runner)
    view = desk.handle("tick", [0, True])
    assert "new answer" in view["problem"] and "Second thoughts" in view["answer"]
    assert view["score"] is None and not any(ticks(view))
    assert "old mark, 1," in view["old"] and "Concludes" in view["old"] and "&lt;script&gt;first" in view["old"]
    enter_mark(course, desk.student, WRITTEN, 1)
    assert not any(ticks(desk.handle("show")))


def test_three_tas_on_the_same_answers_lose_nothing(course, sit):
    def work(item, desk):
        for _ in STUDENTS:
            assert not desk.handle("tick", [item, True])["problem"]
            desk.handle("comment", ["", f"TA {item}"])
            desk.handle("comment", [f"TA {item}", f"TA {item} agrees."])
            desk.handle("next")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3), [sit() for _ in range(3)]))
    for student in STUDENTS:
        score, _, comment = stored(course, student)
        assert (score, sorted(comment.split("\n\n"))) == (3, [f"TA {item} agrees." for item in range(3)])


def test_a_comment_that_meets_a_locked_gradebook_is_kept(course, sit):
    desk, other = sit(), sit()
    first = desk.student
    desk.book._db.execute("PRAGMA busy_timeout = 0")
    other.book._db.execute("BEGIN IMMEDIATE")
    assert "could not be written" in desk.handle("comment", ["", "Kept."])["problem"]
    assert desk.handle("next")["place"] == 1
    other.book._db.rollback()
    assert desk.handle("next")["place"] == 2
    assert stored(course, first)[2] == "Kept."


@given(st.lists(st.text("ab \n", max_size=6), min_size=1), st.text("XY", min_size=1))
def test_typing_never_removes_what_another_ta_wrote(drafts, theirs):
    comment, was = theirs, ""
    for draft in drafts:
        comment, was = merged(comment, was, draft), draft
        assert theirs in comment and draft in comment


def test_publishing_waits_for_the_grader_but_marking_does_not(course, sit):
    desk = sit()
    with open_course(course):
        assert desk.handle("tick", [2, True])["score"] == 1
        assert "already working" in desk.handle("publish")["problem"]
    assert "up to date" in desk.handle("publish")["notice"]
    assert Results(course).points(desk.student) == AUTOMATIC + 1
    desk.handle("tick", [2, False])
    desk.handle("tick", [1, True])
    desk.handle("publish")
    feedback = Results(course).feedback(desk.student)
    assert "whichever nebula is misread" in feedback and "Concludes that" not in feedback


def test_a_folder_that_is_no_course_is_refused_and_left_alone(tmp_path):
    finished = command("reglab", "mark", "--course", tmp_path / "typo", "--no-browser")
    assert finished.returncode == 2 and "no graded work" in finished.stderr
    assert not (tmp_path / "typo").exists()
