"""What an explorable's reader can set. Each control knows its values, the words for them, and where it starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar


@dataclass(frozen=True)
class Slider:
    """Evenly spaced numbers. They are ints if `low`, `high` and `step` all are."""

    label: str
    low: float
    high: float
    step: float
    start: float
    input_type: ClassVar[str] = "range"

    @property
    def values(self) -> list[Any]:
        """Every value, from `low` to `high`."""
        count, decimals = round((self.high - self.low) / self.step), self._decimals
        return [round(self.low + i * self.step, decimals) + 0 for i in range(count + 1)]  # −0.0 + 0 is 0.0.

    @property
    def words(self) -> list[str]:
        """How each value is shown."""
        decimals = self._decimals
        return [f"{value:.{decimals}f}".replace("-", "−") for value in self.values]

    @property
    def _decimals(self) -> int:
        return max(-int(Decimal(str(n)).normalize().as_tuple().exponent) for n in (self.step, self.low, 1))


@dataclass(frozen=True)
class _Listed:
    """`options` lists the values, or maps the words shown to the values."""

    label: str
    options: Sequence[Any] | Mapping[str, Any]
    start: Any

    @property
    def values(self) -> list[Any]:
        """Every value, in the order given."""
        return list(self.options.values() if isinstance(self.options, Mapping) else self.options)

    @property
    def words(self) -> list[str]:
        """How each value is shown."""
        return [f"{option:g}" if isinstance(option, float) else str(option) for option in self.options]


class Steps(_Listed):
    """A slider over listed values, such as the sample sizes 5, 10, 20, 50, 100."""

    input_type: ClassVar[str] = "range"


class Choice(_Listed):
    """One of a few named options."""

    input_type: ClassVar[str] = "radio"


@dataclass(frozen=True)
class Toggle:
    """A checkbox."""

    label: str
    start: bool = False
    input_type: ClassVar[str] = "checkbox"
    values: ClassVar[list[Any]] = [False, True]
    words: ClassVar[list[str]] = ["off", "on"]


Control = Slider | Steps | Choice | Toggle


def setting_at(controls: Mapping[str, Control], key: str) -> dict[str, Any]:
    """The controls' values for a picture's key. The key "3_0" means the first's fourth value and the second's first."""
    places = zip(controls.items(), key.split("_"), strict=True)
    return {name: control.values[int(place)] for (name, control), place in places}
