"""The course's figures, for tests and benchmarks. As a script, it saves their pictures to look at:

python tests/figures.py lesson_02 OUTDIR
"""

import inspect
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
from PIL import Image

from reglab import explore
from reglab.explore.controls import Slider, Steps

MODULES = {name: module for module, name in explore._index()}


def load(name):
    return getattr(import_module(f"reglab.explore.{MODULES[name]}"), name)


def required(name):
    parameters = inspect.signature(load(name)).parameters.values()
    return [parameter.name for parameter in parameters if parameter.default is parameter.empty]


def arguments(name):
    """What the worked lesson would pass: each parameter is named after something that the lesson defines."""
    if not required(name):
        return {}
    from worked import worked

    namespace = worked(MODULES[name].removeprefix("lesson_"))
    return {parameter: namespace[parameter] for parameter in required(name)}


def first_slider(figure):
    """The name of the control that must need no full redraw, or None."""
    return next((key for key, c in figure.controls.items() if isinstance(c, Slider | Steps)), None)


def extremes(figure):
    """The starting values, then each control in turn at each of its ends."""
    ends = [{key: c.values[end]} for key, c in figure.controls.items() for end in (0, -1)]
    return [figure.start] + [figure.start | end for end in ends if figure.start | end != figure.start]


def save_pictures(module, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name in (name for name in MODULES if module in (name, MODULES[name])):
        scene = load(name).scene(**arguments(name))
        pictures = []
        for values in extremes(load(name)):
            pixels, description = scene.draw(values)
            pictures.append(pixels.copy())
            print(name, values, description, sep="\n    ")
        if len(pictures) > 1:
            pictures += [np.full_like(pixels, 255)] * (len(pictures) % 2)
            pixels = np.vstack([np.hstack(pictures[i : i + 2]) for i in range(0, len(pictures), 2)])
        Image.fromarray(pixels).reduce(2).save(folder / f"{name}.png")
        print("Saved", folder / f"{name}.png")


if __name__ == "__main__":
    save_pictures(sys.argv[1], Path(sys.argv[2]))
