"""Time each explorable in JupyterLab, from key press to new picture, against `ipywidgets.interact`.

    python benchmarks/sliders.py [NAME or lesson_NN ...]

Both sides get the same widgets and the same drawing code. `interact` builds the figure afresh for each
value and shows it through pyplot, as notebooks usually do. The screen is a plain one, so both draw at 100
dots per inch. The clock runs in the page, from the key event until the new picture has loaded, and until
Chromium has put it on screen. The second includes a wait of a frame or so that no code can avoid.
"""

import inspect
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import nbformat
from rich.console import Console
from rich.table import Table

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from browser import open_notebook  # noqa: E402
from figures import MODULES, arguments, first_slider, load  # noqa: E402
from reglab.explore.style import PAGE_DPI, course_style  # noqa: E402

WARM_UP = 2
OUR_PRESSES = 21
INTERACT_PRESSES = 7

# Chromium's Element Timing reports when a marked image reached the screen.
STOPWATCH = """cell => {
    const mark = () => cell.querySelectorAll("img").forEach(img => img.setAttribute("elementtiming", "new"));
    const marker = new MutationObserver(mark);
    marker.observe(cell, {childList: true, subtree: true});
    mark();
    window.lap = new Promise(finish => document.addEventListener("keydown", key => {
        new PerformanceObserver((entries, observer) => {
            const shown = entries.getEntries().find(entry => entry.loadTime > key.timeStamp);
            if (!shown) return;
            observer.disconnect();
            marker.disconnect();
            finish([shown.loadTime - key.timeStamp, shown.renderTime - key.timeStamp]);
        }).observe({type: "element"});
        setTimeout(finish, 30000, null);
    }, {capture: true, once: true}));
}"""


@dataclass(frozen=True)
class Delay:
    """Medians, in milliseconds from the key press."""

    loaded: float
    on_screen: float


@dataclass(frozen=True)
class Timing:
    lesson: str
    name: str
    ours: Delay
    interact: Delay

    @property
    def ratio(self):
        return self.interact.on_screen / self.ours.on_screen

    @property
    def loaded_ratio(self):
        return self.interact.loaded / self.ours.loaded


def with_interact(name):
    """The usual way to put a figure under sliders. This runs in the notebook."""
    import matplotlib.pyplot as plt
    from ipywidgets import interact

    def draw(**values):
        with course_style():
            print(explorable.build(plt.figure(dpi=PAGE_DPI), **given)(**values))
            plt.show()

    explorable, given = load(name), arguments(name)
    plt.close(plt.figure())  # Starting the inline backend changes settings, so get that over with.
    interact(draw, **{key: control.widget() for key, control in explorable.controls.items()})


def median_delay(notebook, source, keys):
    """Run `source`, then press `keys` in turn on its first slider."""
    notebook.run(notebook.type_into(1, source))
    cell = notebook.cell(1)
    cell.locator("img").first.wait_for()
    cell.get_by_role("slider").first.focus()
    cell.scroll_into_view_if_needed()
    delays = []
    for key in keys:
        notebook.wait_for_kernel()
        # Uneven pauses keep the presses out of step with the screen's frames.
        notebook.page.wait_for_timeout(30 + 7 * len(delays) % 17)
        cell.evaluate(STOPWATCH)
        notebook.page.keyboard.press(key)
        delays.append(notebook.page.evaluate("window.lap"))
        if delays[-1] is None:
            raise RuntimeError(f"One step of the first slider gave no new picture in: {source}")
    return Delay(*map(statistics.median, zip(*delays[WARM_UP:], strict=True)))


def measure(names=()):
    """A Timing for each explorable named (or in a lesson named), or for all that have a slider."""
    chosen = [n for n in MODULES if (not names or {n, MODULES[n]} & set(names)) and first_slider(load(n))]
    set_up = (
        f"import sys; sys.path.insert(0, {str(TESTS)!r})\nfrom figures import arguments, load\n"
        f"from reglab.explore.style import PAGE_DPI, course_style\n{inspect.getsource(with_interact)}"
    )
    timings = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sliders.ipynb"
        content = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in (set_up, "")])
        content.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(content, path)
        with open_notebook(path, height=1200) as notebook:
            notebook.run(0)
            for name in chosen:
                slider = load(name).controls[first_slider(load(name))]
                keys = ["ArrowRight", "ArrowLeft"][:: -1 if slider.start == slider.values[-1] else 1]
                keys *= OUR_PRESSES
                ours = f"load({name!r})(**arguments({name!r}))"
                timings.append(
                    Timing(
                        MODULES[name],
                        name,
                        median_delay(notebook, ours, keys[: WARM_UP + OUR_PRESSES]),
                        median_delay(notebook, f"with_interact({name!r})", keys[: WARM_UP + INTERACT_PRESSES]),
                    )
                )
    return timings


def table(timings):
    result = Table("Explorable", "Loaded", "Ratio", "On screen", "Ratio", title="From key press, ms: ours / interact")
    for t in timings:
        result.add_row(
            f"{t.lesson[-2:]} {t.name}",
            f"{t.ours.loaded:.0f} / {t.interact.loaded:.0f}",
            f"{t.loaded_ratio:.1f}×",
            f"{t.ours.on_screen:.0f} / {t.interact.on_screen:.0f}",
            f"{t.ratio:.1f}×",
        )
    result.add_section()
    for name, summary in ("median", statistics.median), ("least", min):
        loaded, on_screen = summary(t.loaded_ratio for t in timings), summary(t.ratio for t in timings)
        result.add_row(name, "", f"{loaded:.1f}×", "", f"{on_screen:.1f}×")
    return result


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - {*MODULES, *MODULES.values()}:
        sys.exit(f"No figure or lesson module is called {', '.join(sorted(unknown))}.")
    Console().print(table(measure(sys.argv[1:])))
