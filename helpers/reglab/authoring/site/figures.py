"""Inside a lesson's kernel: figures are drawn for the website, with every setting that the prose around them names."""

import itertools
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from IPython.display import display

from reglab.explore.frame import Explorable
from reglab.explore.notebook import show_notice
from reglab.explore.site import write_figure
from reglab.explore.student import CannotDraw

BUDGET = 8_000_000
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {"half": 0.5, "twenty": 20, "hundred": 100}
_NUMBER = re.compile(r"(?<![\w.^])[-−]?\d+(?:(?:,|\\,|\{,\})\d{3}\b)*(?:\.\d+)?")


def numbers_in(prose: str) -> list[float]:
    """The numbers that some Markdown mentions, in digits or in words."""
    digits = {float(re.sub(r"[\\{},]", "", text).replace("−", "-")) for text in _NUMBER.findall(prose)}
    return sorted(digits | {_WORDS[word] for word in re.findall(r"[a-z]+", prose.lower()) if word in _WORDS})


def mentioned_settings(figure: Explorable, numbers: Collection[float]) -> list[dict[str, Any]]:
    """The values that a control shows as one of these numbers. Prose may give a minus sign in words, as "falls by"."""
    settings = []
    for name, control in figure.controls.items():
        shown = {n: value for word, value in zip(control.words, control.values, strict=True) for n in numbers_in(word)}
        settings += [{name: shown.get(n, shown.get(-n))} for n in numbers if n in shown or -n in shown]
    return settings


def draw_for_site(top: str, address: str, numbers: list[float], most_pictures: int) -> None:
    """From now on, a figure that this kernel calls writes its pictures under `top`, and shows the website's viewer."""
    count = itertools.count(1)

    def draw(figure: Explorable, *arguments: Any, **keywords: Any) -> None:
        place = f"{address}-{next(count)}"
        try:
            html = write_figure(
                figure,
                arguments,
                Path(top, place),
                place,
                keywords=keywords,
                must_have=mentioned_settings(figure, numbers),
                budget=BUDGET,
                most_pictures=most_pictures,
            )
        except CannotDraw as problem:
            return show_notice(str(problem))
        display({"text/html": html}, raw=True)

    Explorable.__call__ = draw  # type: ignore[method-assign, assignment]
