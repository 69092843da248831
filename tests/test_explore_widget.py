"""The kernel's end of the viewer, with no browser."""

import asyncio
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from reglab.explore import widget as widgets
from reglab.explore.frame import Slider, explorable, student_result
from reglab.explore.pictures import changed_pixels


@explorable(at=Slider("At", 0, 9, step=1, start=3))
def dot(figure, height):
    figure.set_size_inches(1, 1)
    (point,) = figure.subplots(subplot_kw={"xlim": (-1, 10), "ylim": (-1, 10)}).plot([], [], "o")

    def update(at):
        point.set_data([at], [student_result(height, at)])
        return f"At {at}."

    return update


class Page:
    """Stands in for the viewer, and turns the kernel's event loop by hand."""

    def __init__(self, function, monkeypatch):
        self.widget = widgets.FigureWidget(dot.scene(function), dot.controls, "")
        self.pictures, self.turns = {}, []
        monkeypatch.setattr(asyncio, "get_running_loop", lambda: self)
        self.widget.send = lambda content, buffers: self.pictures.update({content["key"]: (content, buffers)})

    def call_later(self, _seconds, callback):
        self.turns.append(callback)

    def ask(self, *keys, fresh=None, needed=()):
        message = {"viewer": "a", "sharp": False, "keys": keys, "fresh": keys if fresh is None else fresh}
        self.widget._handle_custom_msg(message | {"needed": needed}, [])

    def turn(self, times=20):
        for _ in range(times):
            if self.turns:
                self.turns.pop()()
        return list(self.pictures)


def test_one_picture_is_drawn_at_each_turn_and_the_latest_request_wins(monkeypatch):
    page = Page(abs, monkeypatch)
    assert page.turn() == []
    page.ask("4", "5", "6")
    assert page.turn(1) == ["4"]
    page.pictures.clear()
    page.ask("9", "4", "6", fresh=["9"])
    assert page.turn() == ["9", "6"]
    assert not page.turns


def test_slow_pictures_are_drawn_only_when_the_reader_waits_for_them(monkeypatch):
    monkeypatch.setattr(widgets, "thread_time", iter(range(99)).__next__)
    page = Page(abs, monkeypatch)
    page.ask(*"456789")
    assert page.turn() == ["4", "5", "6"]
    page.ask("9", "8", fresh=[], needed=["9"])
    assert page.turn() == ["4", "5", "6", "9"]


def test_nothing_is_drawn_just_after_a_cell(monkeypatch):
    page = Page(abs, monkeypatch)
    monkeypatch.setattr(widgets, "_open_widgets", {"place": page.widget})
    monkeypatch.setattr(widgets, "monotonic", lambda: 0)
    page.ask("4")
    widgets._after_cell(None)
    assert page.turn() == []
    monkeypatch.setattr(widgets, "monotonic", lambda: 1)
    assert page.turn() == ["4"]


def test_a_failure_at_one_setting_is_a_note_for_that_setting_alone(monkeypatch):
    def reciprocal(at):
        return 1 / at

    page = Page(reciprocal, monkeypatch)
    page.ask("0", "1")
    page.turn()
    assert "your reciprocal, which stopped with ZeroDivisionError" in page.pictures["0"][0]["note"]
    assert page.pictures["1"][0]["caption"] == "At 1."
    assert Image.open(io.BytesIO(page.pictures["1"][1][0])).getbbox()


ANSWER = "def height(at):\n    return [helper(a) for a in [at]][0].real"
HELPER = "def helper(at):\n    return scale * at + shifts[0]"


@pytest.mark.parametrize(
    ("cell", "changes"),
    [
        ("def height(at): return 1", True),
        ("del height", True),
        ("def helper(at): return 1", True),
        ("scale = 0.25", True),
        ("shifts[0] = 1", True),
        (ANSWER, False),
        ("real = at = other = 5", False),
    ],
)
def test_pictures_go_when_what_they_were_made_from_changes(cell, changes, monkeypatch):
    namespace = {"scale": 0.5, "shifts": np.zeros(1)}
    exec(HELPER, namespace)
    exec(ANSWER, namespace)
    page = Page(namespace["height"], monkeypatch)
    page.ask("4")
    exec(cell, namespace)
    page.widget.check_functions()
    assert page.widget.outdated.startswith("Your height") == changes
    assert page.turn() == ([] if changes else ["4"])


@given(arrays(np.uint8, (2, 5, 6, 4), elements=st.sampled_from([0, 255])))
def test_a_patch_on_the_first_picture_gives_the_new_one(pair):
    pair[..., 3] = 255
    patch, x, y = changed_pixels(*pair)
    picture = Image.fromarray(pair[1]).copy()
    picture.alpha_composite(Image.fromarray(patch), (x, y))
    assert np.array_equal(picture, pair[0])
