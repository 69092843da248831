"""What every figure must do. A new lesson's figures join by themselves: try `-k lesson_07`."""

import itertools
import re

import numpy as np
import pytest
from matplotlib.patches import StepPatch

from figures import MODULES, arguments, extremes, first_slider, load, required
from reglab import explore
from reglab.explore import notebook
from reglab.explore.frame import Slider, Steps
from reglab.explore.scene import OFF_THE_PICTURE
from reglab.explore.student import CannotDraw
from reglab.explore.style import PAGE_DPI, course_style

pytestmark = pytest.mark.filterwarnings("error")
slow = pytest.mark.slow
every_figure = pytest.mark.parametrize("name", MODULES, ids=[f"{m}-{name}" for name, m in MODULES.items()])


def corners(figure):
    """Every combination of the sliders' ends and the other controls' options."""
    settings = [
        (c.values[0], c.values[-1]) if isinstance(c, Slider | Steps) else c.values for c in figure.controls.values()
    ]
    return [dict(zip(figure.controls, corner, strict=True)) for corner in itertools.product(*settings)]


def difference(picture, other):
    return np.abs(picture.astype(np.int16) - other).max()


def share_written(ax):
    """The share of a distribution that the axes say is beyond them."""
    return sum(float(text.get_text().partition("%")[0]) for text in ax.texts if "% lie" in text.get_text()) / 100


def assert_nothing_is_lost(scene, description, samples):
    """Whatever is off the axes has its sign. `samples` are the values and edges of the histograms just counted."""
    for ax in scene.figure.axes:
        (left, right), box = ax.get_xlim(), ax.bbox.padded(0.005 * max(ax.bbox.size))
        heads = [head for head in scene.arrowheads.heads if head.get_transform() is ax.transAxes]
        for line in (line for line in ax.lines if line.get_visible()):
            places = line.get_transform().transform(line.get_xydata())
            if lost := sum(not box.contains(*place) for place in places[~np.isnan(places).any(axis=1)]):
                marked = sum(len(head.get_xdata()) for head in heads if head.get_color() == line.get_color())
                assert marked, "A line leaves the axes with no arrowhead."
                assert line.get_linestyle() != "None" or (marked >= lost - 1 and OFF_THE_PICTURE in description)
        for cloud in (c for c in ax.collections if c.get_offset_transform() is ax.transData):
            assert all(box.contains(*place) for place in ax.transData.transform(cloud.get_offsets()))
        for heights, edges, _ in (patch.get_data() for patch in ax.patches if isinstance(patch, StepPatch)):
            areas = heights * np.diff(edges)
            assert areas[(edges[1:] < left) | (edges[:-1] > right)].sum() <= (share_written(ax) + 0.005) * areas.sum()
    dropped = sum(np.mean((values < edges[0]) | (values > edges[-1])) for values, edges in samples)
    assert dropped <= sum(map(share_written, scene.figure.axes)) + 0.007, "Use `tails` with this histogram."


@every_figure
def test_every_corner_is_described_and_keeps_its_data_in_sight_or_says_not(name, monkeypatch):
    samples, histogram = [], np.histogram
    monkeypatch.setattr(
        np, "histogram", lambda *given, **options: samples.append(given) or histogram(*given, **options)
    )
    scene = getattr(explore, name).scene(**arguments(name))
    for values in [load(name).start, *corners(load(name))]:
        with course_style():
            description = scene.update(**values) + OFF_THE_PICTURE * scene.arrowheads.place()
        assert len(description.split()) >= 5
        assert not {"nan", "inf"} & {word.strip(".,;:()+-−%") for word in description.split()}, values
        assert_nothing_is_lost(scene, description, samples)
        samples.clear()


@slow
@every_figure
def test_every_corner_is_drawn_within_the_picture(name):
    scene = load(name).scene(**arguments(name))
    for values in [load(name).start, *corners(load(name))]:
        pixels, _ = scene.draw(values)
        assert pixels.shape[1] == 1520, "Keep the width, and change only the height."
        edges = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        assert (edges == 255).all(), f"Something runs off the edge of the picture at {values}."


@slow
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


@slow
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


@slow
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


def absurd(right):
    def enormous(*given):
        result = right(*given)
        return tuple(1e200 * np.array(part) for part in result) if isinstance(result, tuple) else 1e200 * result

    return enormous


def misshapen(*_):
    return np.ones((2, 1, 3, 1))


@slow
@every_figure
def test_a_missing_or_failing_function_gets_a_kind_message(name, monkeypatch):
    given = arguments(name)
    for parameter in (parameter for parameter in required(name) if callable(given[parameter])):
        for broken in unwritten, crashes, forgets_to_return, misshapen, absurd(given[parameter]):
            shown = []
            monkeypatch.setattr(notebook, "display", lambda bundle, raw, shown=shown: shown.append(bundle))
            load(name)(**given | {parameter: broken})
            (bundle,) = shown
            assert "reglab-notice" in bundle["text/html"], f"Call {parameter} in the first picture."
            assert f"your {broken.__name__}" in bundle["text/plain"]
            assert "<oops>" not in bundle["text/html"]


@slow
@every_figure
def test_wrong_numbers_give_a_picture_or_a_note_at_every_end(name):
    given = arguments(name)
    for parameter, factor in itertools.product(given, [0, -1, 50, 1e7]):

        def scaled(*values, right=given[parameter], factor=factor):
            result = right(*values)
            return tuple(factor * np.array(part) for part in result) if isinstance(result, tuple) else factor * result

        scaled.__name__ = parameter
        try:
            scene = load(name).scene(**given | {parameter: scaled})
            captions = [scene.draw(values, PAGE_DPI)[1] for values in extremes(load(name))]
        except CannotDraw as note:
            assert parameter in str(note)
        else:
            assert not re.search(r"\b(nan|inf)\b", " ".join(captions)), (parameter, factor)


def written_on(ax):
    return " ".join(" ".join(text.get_text() for text in ax.texts).split())


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("dividing_the_rss", {"p": 11, "world": "curved"}, "31% lie beyond →"),
        ("t_beside_the_normal", {"n": 2, "level": 0.99}, "89% lie beyond →"),
    ],
)
def test_a_long_tail_is_written_on_the_picture(name, values, words):
    scene = load(name).scene()
    scene.update(**values)
    assert written_on(scene.figure.axes[1]) == words


def test_the_limits_for_a_new_bird_start_on_the_axes():
    scene = explore.mean_band_and_outcome_band.scene()
    scene.draw(explore.mean_band_and_outcome_band.start, PAGE_DPI)
    assert not scene.arrowheads.heads


def test_a_diverging_step_is_named_and_pointed_to():
    scene = explore.penguins_pulled_apart.scene(lambda X, y, theta: theta + X.T @ (y - 0.5))
    _, caption = scene.draw({"steps": 5, "both": False}, PAGE_DPI)
    assert "look at your irls_step" in caption
    assert OFF_THE_PICTURE in caption


def test_estimation_is_never_more_than_the_whole_variance():
    scene = explore.noise_and_estimation.scene(lambda *_: [[0, 3], [1, 2]])
    with pytest.raises(CannotDraw, match=r"Your curve_forecast .* no wider"):
        scene.draw(explore.noise_and_estimation.start)


@pytest.mark.parametrize("answer", [None, ..., 423.9])
def test_an_answer_that_is_not_a_function_is_named(answer):
    with pytest.raises(CannotDraw, match="your origin_slope, which is not a function"):
        explore.one_wild_point.scene(answer)
