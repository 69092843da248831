"""Time each control of each explorable in JupyterLab, from key press to picture on screen, against `interact`.

    python benchmarks/sliders.py [NAME or lesson_NN ...]

Every control is timed through a link like Binder's (100 ms round trip, 20 Mbit/s), on a plain and on a dense screen.
Each figure's first control is also timed on loopback, alone. `interact` gets the same drawing code and dots per inch;
it builds the figure afresh for each value and shows it through pyplot, as notebooks usually do.

The pace: a control is given the focus, and after half a second is pressed about ten times a second, though never
before the last picture has shown. It sweeps up to five values that have not been shown, then goes back and forth four
times. A ratio uses the slower of those two medians. A press that comes with no such pause, or a jump to a far value,
waits for a round trip: "Jump" times one, with the End or Home key. Every time includes the browser's wait for a frame.
"Cell's wait" is how much longer an empty cell takes just after a jump, while the kernel is drawing ahead.
"""

import inspect
import statistics
import sys
import tempfile
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from rich.console import Console
from rich.table import Table

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from slow_link import slow_link  # noqa: E402

from browser import PANEL, Notebook, chromium, jupyterlab  # noqa: E402
from figures import MODULES, arguments, load  # noqa: E402
from reglab.explore.style import PAGE_DPI, course_style  # noqa: E402

# Whether each goes through the slow link, and its screen's pixels to a page's pixel.
CONDITIONS = {"link, plain": (True, 1), "link, dense": (True, 2), "loopback": (False, 1)}
PAUSE_MS = 500
PACE_MS = 100
SWEEP, BACK_AND_FORTH, INTERACT_PRESSES = 5, 4, 3

# Chromium's Element Timing reports when a marked image or text reached the screen. It does not cover a canvas,
# so when the viewer draws the picture for the present setting, a marked dot is put into the same frame.
STOPWATCH = """cell => {
    window.watcher?.disconnect();
    window.watcher = new MutationObserver(changes => {
        cell.querySelectorAll(".jp-RenderedImage img").forEach(img => img.setAttribute("elementtiming", "new"));
        if (!changes.some(change => change.attributeName === "data-shown" && !change.target.ariaBusy)) return;
        window.dot?.remove();
        window.dot = Object.assign(document.createElement("div"), {textContent: "."});
        dot.style = "position: fixed; top: 0; z-index: 9999; contain: content";
        dot.setAttribute("elementtiming", "new");
        document.body.append(dot);
    });
    watcher.observe(cell, {childList: true, subtree: true, attributeFilter: ["data-shown"]});
    window.startLap = () => void (window.lap = new Promise(finish => document.addEventListener("keydown", key => {
        new PerformanceObserver((entries, observer) => {
            const shown = entries.getEntries().find(entry => entry.renderTime > key.timeStamp);
            if (!shown) return;
            observer.disconnect();
            finish(shown.renderTime - key.timeStamp);
        }).observe({type: "element"});
        setTimeout(finish, 20000, null);
    }, {capture: true, once: true})));
}"""

EMPTY_CELL = f"""async () => {{
    const began = performance.now();
    await {PANEL}.sessionContext.session.kernel.requestExecute({{code: "pass"}}).done;
    return performance.now() - began;
}}"""


@dataclass(frozen=True)
class Timing:
    """One control under one condition. Times are in milliseconds; the first three are medians."""

    condition: str
    name: str
    control: str
    sweep: float
    back_and_forth: float
    interact: float | None
    slowest: float
    jump: float | None
    cell_wait: float | None

    @property
    def ours(self):
        return max(self.sweep, self.back_and_forth)

    @property
    def ratio(self):
        return self.interact and self.interact / self.ours


def with_interact(name, scale):
    """The usual way to put a figure under sliders. This runs in the notebook."""
    import ipywidgets
    import matplotlib.pyplot as plt
    from matplotlib_inline.backend_inline import set_matplotlib_formats

    def draw(**values):
        with course_style():
            print(explorable.build(plt.figure(dpi=PAGE_DPI), **given)(**values))
            plt.show()

    def widget(control):
        if control.input_type == "checkbox":
            return ipywidgets.Checkbox(control.start)
        kind = ipywidgets.SelectionSlider if control.input_type == "range" else ipywidgets.RadioButtons
        return kind(options=list(zip(control.words, control.values, strict=True)), value=control.start)

    explorable, given = load(name), arguments(name)
    plt.close(plt.figure())  # Starting the inline backend changes settings, so get that over with.
    set_matplotlib_formats("retina" if scale > 1 else "png")
    ipywidgets.interact(draw, **{key: widget(control) for key, control in explorable.controls.items()})


def route(control):
    """The places that a control visits: a sweep away from its start, and then back and forth."""
    start, size = control.values.index(control.start), len(control.values)
    if control.input_type != "range":
        sweep = [place for place in range(size) if place != start]
    else:
        sweep = list(max(range(start + 1, size), range(start - 1, -1, -1), key=len))[:SWEEP]
    return sweep, [[start, *sweep][-2], sweep[-1]] * (BACK_AND_FORTH // 2)


def press(page, key):
    """Milliseconds from this key to the next picture."""
    page.evaluate("startLap()")
    page.keyboard.press(key)
    if (delay := page.evaluate("window.lap")) is None:
        raise RuntimeError(f"{key} gave no new picture.")
    return delay


def visit(page, row, control, places):
    """The delay of each move of the control in `row` to these places."""
    inputs, here, delays = row.locator("input, [role=slider]"), control.values.index(control.start), []
    inputs.first.focus()
    page.wait_for_timeout(PAUSE_MS if row.evaluate("row => row.matches('.reglab-control')") else 0)
    for place in places:
        if control.input_type == "radio":
            inputs.nth(place).focus()
        arrow = "ArrowRight" if place > here else "ArrowLeft"
        delays.append(press(page, arrow if control.input_type == "range" else "Space"))
        here = place
        # Uneven pauses keep the presses out of step with the screen's frames.
        page.wait_for_timeout(max(PACE_MS - 25 - delays[-1], 0) + 7 * len(delays) % 17)
    return delays


def show(notebook, source, rows):
    """Run `source` in the second cell, and give the rows of its controls."""
    notebook.run(notebook.type_into(1, source))
    cell = notebook.cell(1)
    cell.locator("img").first.wait_for()
    cell.locator("img").first.scroll_into_view_if_needed()
    notebook.page.mouse.move(0, 0)
    cell.evaluate(STOPWATCH)
    return cell.locator(rows).all()


def time_interact(notebook, name, scale):
    """The median delay of each control under `interact`, which draws afresh whether or not a value is new."""
    rows = show(notebook, f"with_interact({name!r}, {scale})", ".widget-slider, .widget-radio, .widget-checkbox")
    for row, control in zip(rows, load(name).controls.values(), strict=True):
        sweep, back = route(control)
        yield statistics.median(visit(notebook.page, row, control, (sweep + back)[:INTERACT_PRESSES]))


def time_figure(notebook, name, condition):
    is_slow, scale = CONDITIONS[condition]
    page, controls = notebook.page, load(name).controls.items()
    theirs = list(time_interact(notebook, name, scale)) if is_slow else [None]
    rows = show(notebook, f"load({name!r})(**arguments({name!r}))", ".reglab-control")
    for row, (key, control), interact in zip(rows, controls, theirs, strict=False):
        sweep, back = route(control)
        delays, jump, cell_wait = visit(page, row, control, sweep + back), None, None
        if len(control.values) > 60:
            jump = press(page, "End" if 2 * sweep[-1] < len(control.values) else "Home")
            # Drawing pauses after a cell, so the second runs undisturbed.
            cell_wait = page.evaluate(EMPTY_CELL) - page.evaluate(EMPTY_CELL)
        medians = statistics.median(delays[: len(sweep)]), statistics.median(delays[len(sweep) :])
        yield Timing(condition, name, key, *medians, interact, max(delays), jump, cell_wait)


def measure(names=()):
    """A Timing for each control of each explorable named (or in a lesson named), or of all, under each condition."""
    chosen = [n for n in MODULES if (not names or {n, MODULES[n]} & set(names)) and load(n).controls]
    set_up = (
        f"import sys; sys.path.insert(0, {str(TESTS)!r})\nfrom figures import arguments, load\n"
        f"from reglab.explore.style import PAGE_DPI, course_style\n{inspect.getsource(with_interact)}"
    )
    content = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in (set_up, "")])
    content.cells[0].metadata.jupyter = {"source_hidden": True}
    content.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    timings = []
    for condition, (is_slow, scale) in CONDITIONS.items():
        with tempfile.TemporaryDirectory() as folder, jupyterlab(folder) as server:
            nbformat.write(content, Path(folder) / "sliders.ipynb")
            link = (slow_link if is_slow else nullcontext)(urlsplit(server.url).port)
            with link as port, chromium(scale=scale) as page:
                notebook = Notebook.open(page, replace(server, url=f"http://127.0.0.1:{port}/"), "sliders.ipynb")
                notebook.run(0)
                for name in chosen:
                    print(f"{condition}: {name}", file=sys.stderr)
                    timings += time_figure(notebook, name, condition)
    return timings


def table(timings):
    """A row for each control, and a summary of each condition."""
    title = "Key press to picture, ms: sweep, back and forth / interact"
    result = Table("Control", *CONDITIONS, title=title)
    rows = {}
    for t in timings:
        cell = f"{t.sweep:.0f}, {t.back_and_forth:.0f}"
        cell += f" / {t.interact:.0f} = {t.ratio:.1f}×" if t.interact else ""
        rows.setdefault(f"{MODULES[t.name][-2:]} {t.name}: {t.control}", []).append(cell)
    for control, cells in rows.items():
        result.add_row(control, *cells)
    result.add_section()
    summaries = {
        "Median ratio": (statistics.median, "ratio"),
        "Least ratio": (min, "ratio"),
        "Our median (ms)": (statistics.median, "ours"),
        "Our slowest press (ms)": (max, "slowest"),
        "Jump, median (ms)": (statistics.median, "jump"),
        "Cell's wait, longest (ms)": (max, "cell_wait"),
    }
    for words, (summary, field) in summaries.items():
        columns = [[getattr(t, field) for t in timings if t.condition == c and getattr(t, field)] for c in CONDITIONS]
        result.add_row(words, *(f"{summary(column):.1f}" if column else "" for column in columns))
    return result


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - {*MODULES, *MODULES.values()}:
        sys.exit(f"No figure or lesson module is called {', '.join(sorted(unknown))}.")
    Console(width=130).print(table(measure(sys.argv[1:])))
