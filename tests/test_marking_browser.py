"""`reglab mark`, and stock Formgrader, in a real browser."""

import base64
import csv
import io
import random
import re
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from browser import PATIENCE, chromium, jupyterlab, needs_browser
from classroom import (
    AUTOMATIC,
    LESSON,
    RIGHT_SLOPE,
    WRITTEN,
    Results,
    Work,
    command,
    enter_mark,
    graded,
    hand_in,
    stock_gradebook,
)
from marking_page import Line, eventually, marking, open_page, press, saved
from reglab.staff.gradebook import Gradebook, Mark
from test_marking import NEEDS_A_MODULE, WRONG_SLOPE

pytestmark = needs_browser
expect.set_options(timeout=PATIENCE * 1000)

SCRIPTS = '<script>window.ran = 1</script><img src="data:," onerror="window.ran = 1">'
LIVELY = rf"It moves by $d x_j / S$. {SCRIPTS} [a](javascript:window.ran=1) \$\href{{javascript:window.ran=1}}{{b}}\$"
STUDENTS = [f"sample-{n}" for n in range(16)]
ON_SCREEN = """() => [
    "sample-" + document.querySelector(".answer")?.textContent.match(/Number ([0-9]+)/)[1],
    [...document.querySelectorAll("[name=tick]")].map((box) => box.checked),
    document.querySelector("[name=comment]").value,
]"""


def answer(n):
    page = io.BytesIO()
    Image.linear_gradient("L").resize((600, 800)).save(page, "JPEG")
    work = Work().set(WRITTEN, f"{LIVELY} Number {n}.\n\n![page](attachment:page.jpg)" + "\n\nAnd so on." * 40)
    work.cell(WRITTEN)["attachments"] = {"page.jpg": {"image/jpeg": base64.b64encode(page.getvalue()).decode()}}
    return work


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory, runner):
    folder = tmp_path_factory.mktemp("class")
    rows = "".join(f"Student {student},{student},,\n" for student in STUDENTS)
    (sheet := folder / "sheet.csv").write_text(
        f"Student,ID,Section,Lesson 02 (7001)\n    Points Possible,,,{AUTOMATIC + 3}\n{rows}"
    )
    work = {student: answer(n) for n, student in enumerate(STUDENTS)}
    return graded(hand_in(folder / "in", work), folder / "course", runner, roster=sheet).folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as first:
        yield first


@pytest.fixture(scope="module")
def served(graded_class, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    with marking(course := shutil.copytree(graded_class, folder / "the TA's course"), folder / "home") as address:
        yield course, address


@pytest.fixture
def course(served):
    """The served course, with no marks and nobody at work."""
    with Gradebook(served[0]) as book, book.transaction():
        book.set_value("seats", {})
        book.set_rubric(LESSON, WRITTEN, {})
        for student in STUDENTS:
            book.set_mark(LESSON, student, WRITTEN, Mark())
    return served[0]


@pytest.fixture
def sit(browser, served):
    pages = []

    def seated(address=served[1]):
        pages.append(open_page(browser, address))
        return pages[-1]

    yield seated
    for page in pages:
        assert not page.errors
        page.context.close()


def whose(page):
    return f"sample-{re.search(r'Number ([0-9]+)', page.locator('.answer').inner_text())[1]}"


def marks(course):
    with Gradebook(course) as book:
        return {who: theirs[WRITTEN] for who, theirs in book.marks(LESSON).items() if WRITTEN in theirs}


def points(course):
    return {who: mark.points for who, mark in marks(course).items()}


def go_to(page, student):
    page.get_by_label("Show names").check()
    page.get_by_label("Student", exact=True).select_option(student)
    page.get_by_text(f"Number {student.removeprefix('sample-')}.").wait_for()


def in_sight(page, selector):
    box = page.locator(selector).bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


def test_the_server_wants_its_token_and_the_pages_own_header(course, served, sit, browser):
    page, start = sit(), served[1].partition("?")[0]
    action = f"{start}{page.locator('body').get_attribute('data-course')}/publish"
    picture = start + page.locator(".answer img").get_attribute("src")
    assert [browser.request.get(url, max_redirects=0).status for url in (start, picture)] == [302, 302]
    assert browser.request.post(action, data="null").status == page.request.post(action, data="null").status == 403
    header = {"X-XSRFToken": page.locator("body").get_attribute("data-xsrf")}
    assert page.request.post(action, data="{", headers=header).status == 400
    assert page.request.post(f"{start}another/publish", data="null", headers=header).status == 409


def test_every_key_counts_at_50_ms_and_students_text_is_inert(course, sit):
    page = sit()
    assert "sample-" not in page.locator("body").inner_text()
    assert page.locator(".answer math").count() == 1 and page.locator(".answer :is(script, a, [onerror])").count() == 0
    press(page, "ArrowRight", "1", "2", "3")
    first = whose(page)
    press(page, "Enter", "1", "3", "s", "0", "Enter")
    second = whose(page)
    press(page, "Enter", "2", "c", *"ok 1", "Control+Enter", "1", "u", "Backspace", "3")
    third = whose(page)
    saved(page)
    assert points(course) == {first: 3, second: 0, third: 2} and marks(course)[third].comment == "ok 1"
    assert page.evaluate("window.ran") is None


def test_a_small_window_keeps_its_controls_and_refusals_in_sight(course, sit):
    page = sit()
    press(page, "1", "PageDown", "PageDown", "s", "2", "5")
    assert page.locator("#card").evaluate("card => card.scrollTop") > 100
    expect(page.locator("#problem")).to_contain_text("from 0 to 3")
    assert all(in_sight(page, part) for part in ("header", "#problem", "#rubric", "textarea"))
    press(page, "Enter", "p")
    expect(page.locator("#photo canvas")).to_have_attribute("width", "600")
    press(page, "r")
    expect(page.locator("#photo canvas")).to_have_attribute("width", "800")
    press(page, "2")
    saved(page)
    assert points(course) == {whose(page): 2} and not page.locator("#photo").is_visible()


def test_two_tas_on_one_link_are_kept_apart_and_a_clash_is_shown(course, sit):
    one, other = sit(), sit()
    student = whose(one)
    one.reload()
    assert whose(one) == student != whose(other)
    go_to(other, student)
    other.get_by_text("Another TA has this open").wait_for()
    press(one, "1", "2", "3")
    other.get_by_text("Someone else has just changed this. 3 of 3").wait_for()
    press(other, "1", "2", "c", *"mine", "Escape")
    expect(other.locator("#clash")).to_contain_text("2 of 3, items 1, 2: “mine”")
    other.reload()
    expect(other.locator("#saved")).to_have_text("Not saved")
    assert points(course) == {student: 3}
    other.get_by_role("button", name="Save mine instead").click()
    saved(other)
    assert points(course) == {student: 2} and marks(course)[student].comment == "mine"
    enter_mark(course, student, WRITTEN, 0.5)
    press(other, "3")
    expect(other.locator("#clash")).to_contain_text("in Formgrader")
    other.get_by_role("button", name="Keep what is saved").click()
    press(other, "0")
    expect(other.locator("#problem")).to_contain_text("marked in Formgrader")
    assert points(course) == {student: 0.5}


def test_marks_made_while_the_line_is_down_go_to_the_answers_on_screen_and_outlast_the_tab(course, served, sit):
    with Line(served[1]) as line:
        page, expected = sit(line.address), {}
        line.down = True
        while page.locator(".answer").count():
            expected[whose(page)] = 1
            press(page, "2", "Enter")
        press(page, "3")
        expect(page.locator("#problem")).to_contain_text("did nothing")
        expect(page.locator("#saved")).to_have_text("Not saved")
        assert len(expected) > 2 and not marks(course)
        page.close()
        again = page.context.new_page()
        again.goto(line.address)
        expect(again.locator("#saved")).to_have_text("Not saved")
        line.down = False
        saved(again)
        assert points(course) == expected


def test_finishing_a_question_updates_the_sheet_and_formgrader_has_the_class(course, sit):
    for student in STUDENTS[1:]:
        enter_mark(course, student, WRITTEN, 1)
    page = sit()
    page.get_by_label("Points for this item").first.fill("0.5")
    press(page, "Enter", "1", "3", "Enter")
    page.get_by_text("Every answer is marked.").wait_for()
    page.get_by_text("The results were updated").wait_for()
    with (course / "results" / "filled-sheet.csv").open(encoding="utf-8") as file:
        grades = {row["ID"]: row["Lesson 02 (7001)"] for row in csv.DictReader(file)}
    assert float(grades[STUDENTS[0]]) == AUTOMATIC + 1.5
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Formgrader").click()
    expect(opened.value.get_by_text("Submission #")).to_have_count(len(STUDENTS))
    opened.value.goto(opened.value.url.partition("/gradebook")[0] + "/manage_students")
    expect(opened.value.locator("td.name").first).to_contain_text("sample-")
    opened.value.goto(opened.value.url.replace("manage_students", f"manage_submissions/{LESSON}"))
    opened.value.locator("td.autograde a").first.click()
    expect(opened.value.locator("#error-modal")).to_contain_text("Use `reglab grade`")


def test_one_screen_settles_everything_and_sees_work_that_is_graded_meanwhile(browser, tmp_path, runner):
    work = {"held": Work().set("origin_slope", NEEDS_A_MODULE), "two/a.ipynb": Work(), "two/b.ipynb": Work()}
    work["two/b.ipynb"].set("origin_slope", f"# {SCRIPTS}\n{WRONG_SLOPE}")
    course = tmp_path / "course"
    results = graded(hand_in(tmp_path / "in", {k: v.blank(WRITTEN) for k, v in work.items()}), course, runner)
    with marking(course, tmp_path / "home") as address:
        page = open_page(browser, address)
        page.get_by_role("button", name="Let the grade through").wait_for()
        page.locator(".scores [value=origin_slope]").click()
        page.get_by_text("import not_installed_here").first.wait_for()
        press(page, "s", "2", "Enter", "Backspace")
        page.get_by_text(f"{AUTOMATIC:g} of {AUTOMATIC + 3:g}").wait_for()
        page.get_by_role("button", name="Let the grade through").click()
        press(page, "Enter")
        page.locator("section", has_text="b.ipynb").get_by_role("button", name="Grade this one").click()
        page.get_by_text("Every answer is marked. Still to decide: 1.").wait_for()
        press(page, "Enter")
        page.get_by_role("button", name="Dismiss").click()
        press(page, "Enter")
        page.get_by_text("Every answer is marked.", exact=True).wait_for()
        assert (results.points("held"), results.points("two")) == (AUTOMATIC, AUTOMATIC - 2)
        late = hand_in(tmp_path / "late", {"late": Work()})
        eventually(lambda: command("reglab", "grade", late, "--course", course).returncode < 2)
        page.get_by_text("Answers still unmarked: 1.").wait_for()
        press(page, "Enter")
        page.locator(".answer").wait_for()
        press(page, "1", "c")
        page.keyboard.type("Typed just before closing.")
        assert page.evaluate("window.ran") is None and not page.errors
        page.goto("about:blank")
        eventually(lambda: (marks(course).get("late", Mark()).comment or "").endswith("closing."))
    assert "Typed just before closing." in results.feedback("late")
    assert "Nothing needs attention" in (tmp_path / "home" / "log").read_text("utf-8")


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_two_tas_in_two_processes_mark_a_class_over_bad_lines(course, served, sit, tmp_path, seed):
    chance, seen = random.Random(seed), [{}, {}]
    with marking(course, tmp_path / "home") as second, Line(served[1], seed) as one, Line(second, seed + 9) as other:
        pages = [sit(one.address), sit(other.address)]
        one.faulty = other.faulty = True
        while len([mark for mark in marks(course).values() if mark.points is not None]) < len(STUDENTS):
            page = pages[ta := chance.randrange(2)]
            if chance.random() < 0.12:
                page.reload()
            if page.locator(".answer").count() and not page.locator("#marks:disabled").count():
                for key in [*chance.sample("123", chance.randint(1, 3)), "c", "End", "ab"[ta], "Escape"]:
                    press(page, key)
                    student, *mark = page.evaluate(ON_SCREEN)
                    seen[ta].setdefault(student, []).append(tuple(mark))
            # An arrow takes a TA to answers that the other has, so that there are clashes to be shown.
            press(page, chance.choice(["Enter"] * 4 + ["ArrowLeft"]))
        for page in pages:
            page.wait_for_function("() => Object.values(localStorage).every((kept) => !JSON.parse(kept).edits.length)")
        before = marks(course)
        for line in (one, other):
            line.repeat_everything()
        assert marks(course) == before and len(set(one.faults + other.faults)) == 5
        told = [
            set(page.evaluate("Object.values(localStorage).flatMap((k) => JSON.parse(k).clashes.map((c) => c.row))"))
            for page in pages
        ]
        for page, clashes in zip(pages, told, strict=True):
            expect(page.locator("#saved")).to_have_text("Not saved" if clashes else "Saved")
    with Gradebook(course) as book:
        rubric = list(book.assignment(LESSON).written[WRITTEN].rubric)
    for student, mark in before.items():
        stored = ([item in mark.ticked for item in rubric], mark.comment or "")
        assert any(stored in theirs.get(student, []) for theirs in seen), student
        assert (mark.points or 0) == len(mark.ticked)
        # A TA's last mark is stored, or they were told, or the other TA saw it and went on from it.
        for ta in (ta for ta in (0, 1) if student in seen[ta]):
            last = seen[ta][student][-1]
            assert last == stored or student in told[ta] or (last[1] and stored[1].startswith(last[1])), student


def test_formgrader_saves_a_mark_that_survives_a_regrade_and_runs_no_script(browser, tmp_path, runner):
    work = Work().set(WRITTEN, f"{LIVELY}\n\n{SCRIPTS}\n\n</div>{SCRIPTS}")
    work.set(
        "origin_slope", f"# {SCRIPTS}\nprint({SCRIPTS!r})\ndef origin_slope(x, y):\n    raise ValueError({SCRIPTS!r})"
    )
    work.add("origin_slope", f"print({SCRIPTS!r})")
    work.cell("origin_slope")["outputs"] = [
        {"output_type": "display_data", "metadata": {}, "data": {"text/html": SCRIPTS}},
        {"output_type": "stream", "name": "stdout", "text": SCRIPTS},
    ]
    course = tmp_path / "course"
    graded(hand_in(tmp_path / "in", {"sample": work}), course, runner)
    with stock_gradebook(course) as book:
        submission = book.find_submission_notebook(LESSON, LESSON, "sample").id
    with jupyterlab(course) as server, browser.context.browser.new_page() as page:
        page.set_default_timeout(PATIENCE * 1000)
        # Formgrader's page asks the web for MathJax.
        page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
        page.request.get(f"{server.url}lab?token={server.token}")  # Logs in.
        page.goto(f"{server.url}formgrader/submissions/{submission}/")
        score = page.locator(f"input#{WRITTEN}")
        expect(score).to_have_class(re.compile("needs_manual_grade"), timeout=PATIENCE * 1000)
        for place in (".rendered_html", ".input_area", ".output_stream"):
            assert any("<script>window.ran" in text for text in page.locator(place).all_inner_texts()), place
        with page.expect_response(lambda reply: reply.request.method == "PUT" and reply.ok):
            score.fill("2")
            score.blur()
        assert page.evaluate("window.ran") is None
    assert command("reglab", "mark", "--course", course, "--publish").returncode == 0
    assert float(Results(course).score("sample", WRITTEN)["points"]) == 2
    results = graded(hand_in(tmp_path / "in", {"sample": work.set("origin_slope", RIGHT_SLOPE)}), course, runner)
    assert results.summary.ran == 1 and results.points("sample") == AUTOMATIC + 2
