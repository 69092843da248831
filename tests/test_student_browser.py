"""Lesson 02 as a student meets it, in real JupyterLab."""

import json
import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from browser import PANEL, PATIENCE, needs_browser, open_notebook
from reglab.authoring.notebooks import KERNEL
from reglab.checking.verdict import Verdict
from reglab.checking.verdict_display import verdict_html
from reglab.files import course_root
from worked import lesson

expect.set_options(timeout=PATIENCE * 1000)
pytestmark = needs_browser

LESSON = course_root() / "notebooks" / "02_one_estimator_three_ways.ipynb"
RIGHT = "def origin_slope(x, y):\n    return x @ y / (x @ x)"
CHECK = 'check("origin_slope"'


@pytest.fixture
def notebook(tmp_path):
    shutil.copy(LESSON, tmp_path)
    with open_notebook(tmp_path / LESSON.name) as opened:
        yield opened


def test_a_mistake_is_named_a_right_answer_passes_and_a_slider_moves_the_picture(notebook):
    notebook.run_all()
    card = notebook.cell(CHECK).locator(".reglab-card")
    expect(card).to_contain_text("Not attempted")
    assert not notebook.tracebacks()

    for answer, said in [("y.mean() / x.mean()", "Not yet.*a different moment"), ("x @ y / (x @ x)", "Correct")]:
        notebook.run(notebook.type_into("def origin_slope", f"def origin_slope(x, y):\n    return {answer}"))
        notebook.run(CHECK)
        expect(card).to_contain_text(re.compile(said, re.DOTALL))

    formula = "def squares_derivatives(theta, Sxx, Sxy, Syy):\n    return 2 * (theta * Sxx - Sxy), 2 * Sxx"
    notebook.run(notebook.type_into("def squares_derivatives", formula))
    notebook.run('check("squares_derivatives"')
    expect(notebook.cell('check("squares_derivatives"').locator(".reglab-correct math").first).to_be_visible()

    panel = notebook.cell("explore.three_criteria").locator(".reglab-live")
    before = panel.locator("img").screenshot()
    panel.get_by_role("slider").press("End")
    notebook.wait_for_pictures()
    assert panel.locator("img").screenshot() != before

    notebook.run("progress()")
    expect(notebook.cell("progress()").get_by_text("Correct")).to_have_count(2)


def test_cards_tell_the_truth_and_a_wrong_function_does_not_stop_the_lesson(notebook):
    card = notebook.cell(CHECK).locator(".reglab-card")
    notebook.run("from reglab import")
    notebook.run(CHECK)
    expect(card).to_contain_text("Not attempted")
    assert not notebook.tracebacks()

    answer = notebook.index("def origin_slope")
    for source, said in [(RIGHT, "Correct"), (RIGHT.replace("def", "df"), "failed when it was last run")]:
        notebook.run(notebook.type_into(answer, source))
        notebook.run(CHECK)
        expect(card).to_contain_text(said)

    notebook.type_into(answer, RIGHT)
    wrong = "def origin_log_likelihood(theta, sigma2, x, y):\n    return -n / 2 * np.log(sigma2)"
    notebook.type_into("def origin_log_likelihood", wrong)
    notebook.run_all()
    expect(notebook.page.locator(".reglab-waiting").first).to_contain_text("your origin_log_likelihood")
    progress = notebook.page.locator(".reglab-progress").last
    expect(progress).to_contain_text("Blank when last saved")
    assert not notebook.tracebacks()

    notebook.cell(written := notebook.sources().index("YOUR ANSWER HERE")).dblclick()
    notebook.type_into(written, "A far point has more leverage.")
    notebook.command("docmanager:save")
    notebook.run(notebook.sources().index("progress()"))
    expect(progress).to_contain_text("Marked later")


def test_mathematics_is_shown_once_whether_or_not_the_notebook_is_trusted(tmp_path):
    html = str(verdict_html(Verdict("correct", "It is $\\frac{a}{b}$.")))
    output = nbformat.v4.new_output("display_data", {"text/html": html})
    cell = nbformat.v4.new_code_cell(f"from IPython.display import HTML\nHTML({html!r})", outputs=[output])
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": KERNEL}), tmp_path / "saved.ipynb")
    with open_notebook(tmp_path / "saved.ipynb") as notebook:
        card = notebook.page.locator(".reglab-card")
        expect(card.locator("mjx-container")).to_be_visible()
        expect(card.locator("span", has_text=re.compile("^ab$"))).to_have_css("display", "none")
        notebook.run(0)
        expect(card.locator("span > math > mfrac")).to_be_visible()
        expect(card.locator("mjx-container")).to_have_count(0)
        assert "frac" not in card.inner_text()


def press_until(page, key, condition):
    for _ in range(80):
        if page.evaluate(condition):
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} never led to {condition}")


def test_an_exercise_a_hint_and_a_slider_by_keyboard_alone_in_the_dark(notebook):
    notebook.set_theme("Dark")
    page, keyboard = notebook.page, notebook.page.keyboard

    def go_to(cell):
        keyboard.press("Escape")
        press_until(page, "ArrowDown", f"{PANEL}.content.activeCellIndex === {notebook.index(cell)}")

    go_to("from reglab import")
    keyboard.press("Control+Enter")

    go_to("explore.three_criteria")
    keyboard.press("Control+Enter")
    picture = notebook.cell("explore.three_criteria").locator(".reglab-live img")
    expect(picture).to_have_attribute("alt", re.compile("250"))
    before = picture.screenshot()
    press_until(page, "Tab", "document.activeElement.type === 'range'")
    keyboard.press("ArrowRight")
    expect(picture).to_have_attribute("alt", re.compile("252"))
    assert picture.screenshot() != before
    keyboard.press("Escape")
    assert page.evaluate("document.activeElement.matches('.jp-Cell')")

    go_to("def origin_slope")
    keyboard.press("Enter")
    keyboard.press("ControlOrMeta+a")
    keyboard.type("def origin_slope(x, y): return x @ y / (x @ x)")
    keyboard.press("Shift+Enter")
    keyboard.press("Control+Enter")
    card = notebook.cell(CHECK).locator(".reglab-card")
    expect(card).to_contain_text("Correct")
    expect(card).to_have_css("color", "rgb(255, 255, 255)")

    keyboard.press("b")
    keyboard.press("Enter")
    keyboard.type('hint("origin_slope")')
    keyboard.press("Control+Enter")
    expect(page.locator(".reglab-hint")).to_contain_text("Hint 1 of")
    assert not notebook.tracebacks()


@pytest.mark.slow
def test_a_whole_lesson_by_keyboard_alone_in_the_dark(notebook):
    notebook.set_theme("Dark")
    page, keyboard = notebook.page, notebook.page.keyboard
    answers = {exercise.name: exercise.worked for exercise in lesson("02").exercises}
    keyboard.press("Escape")
    for index, cell in enumerate(json.loads(LESSON.read_bytes())["cells"]):
        page.wait_for_function(f"{PANEL}.content.activeCellIndex === {index}")
        if cell["id"] in answers:
            keyboard.press("Enter")
            page.wait_for_function("document.activeElement.matches('.cm-content')")
            keyboard.press("ControlOrMeta+a")
            keyboard.insert_text(answers[cell["id"]])
        keyboard.press("Shift+Enter")
    expect(page.locator(".reglab-progress")).to_contain_text(re.compile(r"^\s*(\d+) of \1 checked"))
    assert "YOUR ANSWER HERE" not in notebook.sources()
    assert not notebook.tracebacks()
