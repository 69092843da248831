"""`reglab mark`, and stock Formgrader, in a real browser."""

import csv
import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from browser import PATIENCE, SETTINGS, chromium, jupyterlab, needs_browser
from classroom import AUTOMATIC, LESSON, RIGHT_SLOPE, WRITTEN, Results, Work, command, graded, hand_in, stock_gradebook
from reglab.staff.gradebook import Gradebook

pytestmark = needs_browser

SCRIPTS = '<script>window.ran = 1</script><img src="data:," onerror="window.ran = 1">'
LIVELY = rf"It moves by $d x_j / S$. {SCRIPTS} [a](javascript:window.ran=1) \$\href{{javascript:window.ran=1}}{{b}}\$"


@contextmanager
def marking(course, home, **window):
    """Run `reglab mark`, and give a page at the address that it prints. Leaving stops it, as a TA would."""
    private = [f"JUPYTER_{kind}_DIR" for kind in ("CONFIG", "DATA", "RUNTIME")]
    private += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR"]
    plugin = "apputils-extension/notification"
    settings = home / "JUPYTERLAB_SETTINGS_DIR/@jupyterlab" / f"{plugin}.jupyterlab-settings"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(json.dumps(SETTINGS[plugin]), encoding="utf-8")
    line = [Path(sys.executable).with_name("reglab"), "mark", "--course", course, "--no-browser"]
    with (log := home / "log").open("wb") as output:
        variables = os.environ | {name: str(home / name) for name in private}
        process = subprocess.Popen(line, env=variables, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (printed := re.search(r"http://127\.0\.0\.1:\d+\S*token=\w+\n", log.read_text("utf-8"))):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")
            time.sleep(0.1)
        with chromium(**window) as page:
            page.goto(printed[0].strip())
            page.locator(".reglab-marking[aria-busy=false]:focus").wait_for()
            page.locator("#jupyterlab-splash").wait_for(state="detached")
            yield page
    finally:
        process.terminate()
        process.wait(PATIENCE)
    assert process.returncode == 0, log.read_text("utf-8")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.locator(".reglab-marking[aria-busy=false]").wait_for()


def test_three_marks_reach_the_sheet_and_the_feedback(tmp_path, runner):
    students = ["sample-a", "sample-b", "sample-c"]
    work = {student: Work().set(WRITTEN, f"{LIVELY} Number {n}.") for n, student in enumerate(students)}
    sheet, course = tmp_path / "sheet.csv", tmp_path / "the TA's course"
    rows = "".join(f"Student {student},{student},,\n" for student in students)
    sheet.write_text(f"Student,ID,Section,Lesson 02 (7001)\n    Points Possible,,,{AUTOMATIC + 3}\n{rows}")
    results = graded(hand_in(tmp_path / "in", work), course, runner, roster=sheet)
    order = []

    def filled():
        with (course / "results" / "filled-sheet.csv").open(encoding="utf-8") as file:
            grades = {row["ID"]: row["Lesson 02 (7001)"] for row in csv.DictReader(file)}
        return [float(grades[student]) - AUTOMATIC for student in order]

    with marking(course, tmp_path) as page:
        form, answer = page.locator(".reglab-marking"), page.locator(".reglab-marking .answer")

        def note_whose():
            order.append(students[int(re.search(r"Number (\d)", answer.inner_text())[1])])

        assert "3 left" in form.inner_text() and "sample-" not in form.inner_html()
        assert answer.locator("math").count() == 1 and r"$\href{" in answer.inner_text()
        assert answer.locator("script, img, a, mjx-container").count() == 0
        note_whose()
        press(page, "1", "3", "c")
        page.keyboard.type("Nearly: 1 more step.")
        press(page, "Control+Enter")
        note_whose()
        press(page, "0")
        form.get_by_role("button", name="Next unmarked").click()
        form.get_by_text("1 left", exact=True).wait_for()
        press(page, "s")
        note_whose()
        page.keyboard.type("7")
        press(page, "Enter")
        assert "from 0 to 3" in form.get_by_role("alert").inner_text()
        press(page, "s")
        page.keyboard.type("2.5")
        press(page, "Enter")
        form.get_by_text("Results are up to date").wait_for()
        assert filled() == [2, 0, 2.5]
        form.get_by_label("Show names").check()
        form.get_by_text(order[2]).wait_for()
        form.get_by_label("Points for this item").first.fill("0.5")
        press(page, "Enter", "c")
        page.keyboard.type("Typed just before closing.")
        assert page.evaluate("window.ran") is None
        page.close()
        with Gradebook(course) as book:
            deadline = time.monotonic() + PATIENCE
            while not (book.marks(LESSON)[order[2]][WRITTEN].comment or "").endswith("closing."):
                assert time.monotonic() < deadline
                time.sleep(0.1)
    assert filled() == [1.5, 0, 2.5]
    first = results.feedback(order[0])
    assert "Nearly: 1 more step." in first and "Concludes that" in first and "whichever nebula is misread" not in first
    assert "Typed just before closing." in results.feedback(order[2])


def test_formgrader_saves_a_mark_that_survives_a_regrade_and_runs_no_script(tmp_path, runner):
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
    with jupyterlab(course) as server, chromium() as page:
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
