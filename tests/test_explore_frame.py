"""The frame itself, on small figures made for the purpose."""

import gc
import io
import subprocess
import sys
import weakref
from types import SimpleNamespace

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from ipywidgets.widgets.widget import _instances as open_widgets
from PIL import Image

from reglab import data, explore
from reglab.explore import notebook
from reglab.explore.frame import Choice, Figure, Slider, Steps, Toggle, explorable, student_result
from reglab.explore.lesson_02 import _least_absolute_slope
from reglab.explore.painter import Painter
from reglab.explore.pictures import png
from reglab.explore.student import CannotDraw
from reglab.explore.style import course_style, label

built = weakref.WeakSet()


@explorable(
    at=Slider("At", 0, 1, step=0.1, start=0.3),
    top=Steps("Top", [1, 2, 5], start=1),
    word=Choice("Word", ["one", "two"], start="one"),
    extra=Toggle("Extra"),
)
def sample(figure, height=lambda at: at):
    built.add(figure)
    figure.set_size_inches(2, 1.5)
    ax = figure.subplots()
    (dot,) = ax.plot([], [], "o", markersize=20)
    ax.plot([0, 1], [0, 1], linewidth=6, alpha=0.5)
    note = ax.annotate("here", (0, 0), (0.5, 0.9), arrowprops={})

    def update(at, top, word, extra):
        dot.set_data([at], [student_result(height, at)])
        note.xy = (at, 0)
        ax.set(ylim=(0, top), title=word)
        for patch in list(ax.patches):
            patch.remove()
        if extra:
            ax.axhspan(0.2, 0.4)
        return f"At {-at} < 1."

    return update


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    events = SimpleNamespace(register=lambda *_: None)
    kernel = SimpleNamespace(get_parent=lambda: {"metadata": {"cellId": "a"}})
    monkeypatch.setattr(notebook, "get_ipython", lambda: SimpleNamespace(kernel=kernel, events=events))
    monkeypatch.setattr(notebook, "display", lambda bundle, raw: bundles.append(bundle))
    return bundles


def test_any_order_of_changes_gives_the_picture_of_a_full_draw():
    rng = np.random.default_rng(0)
    scene = sample.scene()
    values = dict(sample.start)
    for turn, key in enumerate(rng.choice(list(values), 25)):
        values[key] = rng.choice(sample.controls[key].values).item()
        quick = scene.draw(values, dpi=100 if turn > 12 else 200)[0].astype(int)
        with course_style():
            scene.figure.canvas.draw()
        assert np.abs(quick - scene.figure.canvas.buffer_rgba()).max() <= 3
        scene.painter.settle()


X = np.linspace(0, 1, 5)
KINDS_OF_ARTIST = {
    "scatter": (lambda ax: ax.scatter(X, X), lambda it, t: it.set_offsets(np.c_[X, t * X])),
    "band": (lambda ax: ax.fill_between(X, 0, X), lambda it, t: it.set_data(X, 0, t * X)),
    "stairs": (lambda ax: ax.stairs(X[1:], X, fill=True), lambda it, t: it.set_data(t * X[1:])),
    "bar": (lambda ax: ax.bar(0.5, 1)[0], lambda it, t: it.set_height(t)),
    "image": (lambda ax: ax.imshow([X], extent=(0, 1, 0, 1)), lambda it, t: it.set_data([t * X])),
    "rule": (lambda ax: ax.axvline(0), lambda it, t: it.set_xdata([t, t])),
    "label": (lambda ax: label(ax, 0, 0, "$x$"), lambda it, t: it.set_position((t, t))),
    "arrow": (lambda ax: ax.annotate("", (0, 0), (1, 0), arrowprops={}),
              lambda it, t: setattr(it, "xy", (t, t))),
    "legend": (lambda ax: ax.legend(ax.plot([]), ["a"]).texts[0], lambda it, t: it.set_text(str(t))),
    "inset": (lambda ax: ax.inset_axes((0.4, 0.4, 0.5, 0.5)).plot(X)[0], lambda it, t: it.set_ydata(t * X)),
    "twin": (lambda ax: ax.twinx().plot(X, X)[0], lambda it, t: it.set_ydata(t * X)),
}  # fmt: skip


@pytest.mark.parametrize("kind", KINDS_OF_ARTIST)
def test_each_kind_of_artist_moves_without_a_full_draw(kind):
    make, move = KINDS_OF_ARTIST[kind]
    figure = Figure((2, 2))
    ax = figure.subplots(subplot_kw={"xlim": (0, 1), "ylim": (0, 1)})
    artist = make(ax)
    painter = Painter(figure)
    for t in 0.2, 0.8:
        move(artist, t)
        quick = painter.paint().astype(int)
    figure.canvas.draw()
    assert np.abs(quick - figure.canvas.buffer_rgba()).max() <= 3
    assert painter.full_draws == 1


def test_setting_the_same_limits_again_costs_no_full_draw():
    scene = sample.scene()
    for at in 0.1, 0.2, 0.3:
        scene.draw(sample.start | {"at": at})
    assert scene.painter.full_draws == 1


@given(arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9), st.just(4))))
def test_png_keeps_every_pixel(pixels):
    assert np.array_equal(Image.open(io.BytesIO(png(pixels))), pixels)


def test_students_settings_are_neither_used_nor_changed():
    usual = sample.scene().draw(sample.start)[0]
    with matplotlib.rc_context({"axes.facecolor": "black", "font.size": 30}):
        before = matplotlib.rcParams.copy()
        assert np.array_equal(sample.scene().draw(sample.start)[0], usual)
        assert dict.__eq__(matplotlib.rcParams, before)


def test_running_a_cell_again_frees_the_last_run(shown):
    sample()
    count = len(open_widgets)
    for _ in range(3):
        sample()
    gc.collect()
    assert len(open_widgets) == count
    assert len(built) == 1


def test_under_nbgrader_there_is_only_a_described_picture(shown, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    sample()
    (bundle,) = shown
    assert 'alt="At −0.3 &lt; 1."' in bundle["text/html"]
    assert "<script" not in bundle["text/html"]


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (None, "returned nothing"),
        (np.nan, "NaN"),
        ([1, 2], r"shape \(2,\) where it needs a single number"),
        ("steep", "a str"),
        (np.complex128(1j), "a complex128"),
        ([[1], [1, 2]], "a list"),
    ],
)
def test_unusable_results_are_named(result, words):
    with pytest.raises(CannotDraw, match=words):
        student_result(lambda: result)


def test_a_students_function_cannot_change_the_figures_data():
    x = np.ones(2)
    student_result(lambda x: x.fill(0) or 1, x)
    assert x.all()


def test_a_control_must_start_on_its_scale():
    with pytest.raises(ValueError, match="off its scale"):
        explorable(at=Slider("At", 0, 1, step=0.25, start=0.3))(sample.build)


def test_one_figure_imports_one_lesson():
    script = (
        "import sys; from reglab import explore; dir(explore); assert 'matplotlib' not in sys.modules;"
        "explore.guess_the_line; print(*[m for m in sys.modules if 'lesson_' in m or 'pyplot' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["reglab.explore.lesson_00"]


def test_unknown_and_repeated_names_are_explained(tmp_path, monkeypatch):
    for module in "lesson_98", "lesson_99":
        (tmp_path / f"{module}.py").write_text('@still(\n    "A picture."\n)\ndef twice(figure): ...')
    monkeypatch.setattr(explore, "__path__", [str(tmp_path)])
    with pytest.raises(AttributeError, match="lesson_98 and in lesson_99"):
        _ = explore.twice
    with pytest.raises(AttributeError, match="no figure called 'thrice'"):
        _ = explore.thrice


@given(st.integers(0, 23), st.integers(-1500, 1500))
def test_least_absolute_slope_is_least(row, misread):
    x, y = data.hubble().distance, data.hubble().velocity
    y[row] += misread
    least = min(np.abs(y - slope * x).sum() for slope in y / x)
    assert np.abs(y - _least_absolute_slope(x, y) * x).sum() == pytest.approx(least)
