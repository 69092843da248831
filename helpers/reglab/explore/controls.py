"""What an explorable's reader can set. Each control knows its values, where it starts, and its widget."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ipywidgets import ValueWidget


@dataclass(frozen=True)
class Slider:
    """Evenly spaced numbers. They are ints if `low`, `high` and `step` all are."""

    label: str
    low: float
    high: float
    step: float
    start: float

    @property
    def values(self) -> list[Any]:
        count = round((self.high - self.low) / self.step)
        return [round(self.low + i * self.step, self._decimals) for i in range(count + 1)]

    @property
    def _decimals(self) -> int:
        return max(-int(Decimal(str(n)).normalize().as_tuple().exponent) for n in (self.step, self.low, 1))

    def widget(self) -> "ValueWidget":
        from ipywidgets import FloatSlider, IntSlider

        whole = all(isinstance(n, int) for n in (self.low, self.high, self.step))
        return (IntSlider if whole else FloatSlider)(
            self.start, min=self.low, max=self.high, step=self.step, readout_format=f".{self._decimals}f"
        )


@dataclass(frozen=True)
class _Listed:
    """`options` lists the values, or maps the words shown to the values."""

    label: str
    options: Sequence[Any] | Mapping[str, Any]
    start: Any

    @property
    def values(self) -> list[Any]:
        return [value for _, value in self._shown]

    @property
    def _shown(self) -> list[tuple[str, Any]]:
        if isinstance(self.options, Mapping):
            return list(self.options.items())
        return [(f"{value:g}" if isinstance(value, float) else str(value), value) for value in self.options]


class Steps(_Listed):
    """A slider over listed values, such as the sample sizes 5, 10, 20, 50, 100."""

    def widget(self) -> "ValueWidget":
        from ipywidgets import SelectionSlider

        return SelectionSlider(options=self._shown, value=self.start)


class Choice(_Listed):
    """One of a few named options."""

    def widget(self) -> "ValueWidget":
        from ipywidgets import RadioButtons

        return RadioButtons(options=self._shown, value=self.start, orientation="horizontal")


@dataclass(frozen=True)
class Toggle:
    """A checkbox."""

    label: str
    start: bool = False

    @property
    def values(self) -> list[Any]:
        return [False, True]

    def widget(self) -> "ValueWidget":
        from ipywidgets import Checkbox

        return Checkbox(self.start)


Control = Slider | Steps | Choice | Toggle
