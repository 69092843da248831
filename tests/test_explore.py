"""What every figure must do. A new lesson's figures join by themselves: try `-k lesson_07`."""

import itertools

import numpy as np
import pytest

from figures import MODULES, arguments, extremes, first_slider, load, required
from reglab import explore
from reglab.explore import notebook
from reglab.explore.frame import Slider, Steps
from reglab.explore.style import course_style

pytestmark = pytest.mark.filterwarnings("error")
every_figure = pytest.mark.parametrize("name", MODULES, ids=[f"{m}-{name}" for name, m in MODULES.items()])


def corners(figure):
    """Every combination of the sliders' ends and the other controls' options."""
    settings = [
        (c.values[0], c.values[-1]) if isinstance(c, Slider | Steps) else c.values for c in figure.controls.values()
    ]
    return [dict(zip(figure.controls, corner, strict=True)) for corner in itertools.product(*settings)]


def difference(picture, other):
    return np.abs(picture.astype(np.int16) - other).max()


@every_figure
def test_every_corner_is_drawn_and_described(name):
    figure = getattr(explore, name)
    scene = figure.scene(**arguments(name))
    for values in [figure.start, *corners(figure)]:
        pixels, description = scene.draw(values)
        assert len(description.split()) >= 5
        assert not {"nan", "inf"} & {word.strip(".,;:()+-−%") for word in description.split()}, values
        assert pixels.shape[1] == 1520, "Keep the width, and change only the height."
        edges = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        assert (edges == 255).all(), f"Something runs off the edge of the picture at {values}."


@every_figure
def test_quick_picture_is_the_true_picture_whatever_came_before(name):
    figure = load(name)
    scene = figure.scene(**arguments(name))
    first = scene.draw(figure.start)[0].copy()
    for values in extremes(figure)[::-1]:
        quick = scene.draw(values)[0].copy()
        with course_style():
            scene.figure.canvas.draw()
        # Blending in layers rounds a little differently.
        assert difference(quick, np.asarray(scene.figure.canvas.buffer_rgba())) <= 8, values
        scene.painter.settle()
    assert difference(quick, first) <= 8, "The same values must give the same picture."


@every_figure
def test_each_control_changes_the_picture(name):
    figure = load(name)
    scene = figure.scene(**arguments(name))
    for key, control in figure.controls.items():
        ends = control.values[0], control.values[-1]
        assert any(
            difference(*(scene.draw(others | {key: end})[0].copy() for end in ends)) > 8
            for others in [figure.start, *corners(figure)]
        ), f"{key} does nothing."


@every_figure
def test_first_slider_needs_no_full_redraw(name):
    figure = load(name)
    if key := first_slider(figure):
        scene = figure.scene(**arguments(name))
        sweep = [figure.start | {key: value} for value in figure.controls[key].values[:3]]
        for values in [figure.start, *sweep]:
            scene.draw(values)
        before = scene.painter.full_draws
        for values in sweep:
            scene.draw(values)
        assert scene.painter.full_draws == before, "Move artists; do not add any, or change limits or ticks."


def unwritten(*_):
    raise NotImplementedError


def crashes(*_):
    raise IndexError("<oops>")


def forgets_to_return(*_):
    pass


def misshapen(*_):
    return np.ones((2, 1, 3, 1))


@every_figure
def test_a_missing_or_failing_function_gets_a_kind_message(name, monkeypatch):
    given = arguments(name)
    for parameter in (parameter for parameter in required(name) if callable(given[parameter])):
        for broken in unwritten, crashes, forgets_to_return, misshapen:
            shown = []
            monkeypatch.setattr(notebook, "display", lambda bundle, raw, shown=shown: shown.append(bundle))
            load(name)(**given | {parameter: broken})
            (bundle,) = shown
            assert "reglab-notice" in bundle["text/html"], f"Call {parameter} in the first picture."
            assert f"your {broken.__name__}" in bundle["text/plain"]
            assert "<oops>" not in bundle["text/html"]
