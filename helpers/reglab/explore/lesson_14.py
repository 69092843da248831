"""Figures for lesson 14: intervals from small samples, Student's patients and Michelson's runs."""

from functools import cache

import numpy as np
from scipy import special, stats

from reglab import data
from reglab.explore.colours import DATA, ERROR, FIT, TRUTH
from reglab.explore.drawing import plain_log_ticks
from reglab.explore.edges import tails
from reglab.explore.frame import Choice, Figure, Steps, Update, explorable, still
from reglab.explore.style import CLOUD, ERROR_LINE, FIT_LINE, GUIDE_LINE, POINTS, TRUTH_LINE, label, sticks

_SIZES = [2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100]
_SAMPLES = 20_000
_CORRELATION = 0.54


@still(
    "Each of ten patients' extra sleep under the two drugs, joined by a line. Patients differ from one another by "
    "several hours, but nine of the ten slept longer on drug 2, and one slept the same."
)
def ten_sleepers(figure: Figure) -> None:
    """Student's data, patient by patient."""
    sleep = data.sleep()
    figure.set_figheight(3.1)
    ax = figure.subplots()
    ax.axhline(0, **GUIDE_LINE)
    ax.plot(*sticks(sleep.patient, sleep.drug1, sleep.drug2), **GUIDE_LINE.but(linewidth=1.4))
    ax.plot(sleep.patient, sleep.drug2, **POINTS.but(color=FIT, marker="s", markersize=9), label="drug 2")
    ax.plot(sleep.patient, sleep.drug1, **POINTS.but(color=ERROR, markersize=7), label="drug 1")
    ax.set(xticks=sleep.patient, xlabel="Patient", ylabel="Extra sleep (hours)")
    ax.legend()


@cache
def _summaries(population: str) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """For each n, the means and standard deviations of many samples from a population of mean 0 and variance 1."""
    rng, shape = np.random.default_rng(1908), (max(_SIZES), _SAMPLES)
    draws = rng.exponential(size=shape) - 1 if population == "skewed" else rng.standard_normal(shape)
    if population == "correlated":
        for i in range(1, len(draws)):
            draws[i] = _CORRELATION * draws[i - 1] + np.sqrt(1 - _CORRELATION**2) * draws[i]
    return {n: (draws[:n].mean(axis=0), draws[:n].std(axis=0, ddof=1)) for n in _SIZES}


def _margins(spreads: np.ndarray, n: int, recipe: str) -> np.ndarray:
    """The half-widths of the 95% intervals, in units of σ/√n."""
    multiplier = special.stdtrit(n - 1, 0.975) if recipe == "t" else special.ndtri(0.975)
    return np.asarray(multiplier * (np.ones_like(spreads) if recipe == "z with σ known" else spreads))


def _coverage(population: str, n: int, recipe: str) -> float:
    means, spreads = _summaries(population)[n]
    return float(np.mean(np.abs(means) * np.sqrt(n) <= _margins(spreads, n, recipe)))


@explorable(
    n=Steps("Sample size n", _SIZES, start=4),
    recipe=Choice("Recipe", ["z with σ known", "z with σ estimated", "t"], start="z with σ estimated"),
    population=Choice("Population", ["Normal", "skewed", "correlated"], start="Normal"),
)
def a_hundred_intervals(figure: Figure) -> Update:
    """A hundred 95% intervals, and how often their recipe covers in the long run."""
    figure.set_figheight(3.7)
    ax, long_run = figure.subplots(1, 2, width_ratios=[2.6, 1])
    ax.set(xlim=(-1, 102), ylim=(-8, 8), xlabel="Sample", ylabel="Distance from μ, in units of σ/√n")
    ax.set_title("A cross marks each interval that misses the true mean")
    ax.axhline(0, **TRUTH_LINE.but(linewidth=1.2, zorder=3))
    (hits,) = ax.plot([], [], color=FIT, linewidth=1.4, alpha=0.5)
    (misses,) = ax.plot([], [], **ERROR_LINE.but(linewidth=2))
    (crosses,) = ax.plot([], [], **POINTS.but(color=ERROR, marker="X", markersize=7))
    long_run.set(xscale="log", xlim=(1.6, 125), ylim=(50, 100), xlabel="Sample size n", title="Long-run coverage (%)")
    plain_log_ticks(long_run, "x", [2, 5, 10, 30, 100])
    long_run.axhline(95, **TRUTH_LINE.but(linewidth=1.2))
    label(long_run, 125, 95, "promised", TRUTH, (-1, 4))
    (curve,) = long_run.plot([], [], color=DATA, linewidth=1.4)
    (here,) = long_run.plot([], [], **POINTS.but(color=FIT, marker="D", markersize=7))
    places = np.arange(1, 101)

    def update(n: int, recipe: str, population: str) -> str:
        means, spreads = _summaries(population)[n]
        centres, margins = np.sqrt(n) * means[:100], _margins(spreads[:100], n, recipe)
        missed = np.abs(centres) > margins
        for line, rows in (hits, ~missed), (misses, missed):
            line.set_data(*sticks(places[rows], (centres - margins)[rows], (centres + margins)[rows]))
        crosses.set_data(places[missed], centres[missed])
        coverages = [100 * _coverage(population, size, recipe) for size in _SIZES]
        curve.set_data(_SIZES, coverages)
        coverage = coverages[_SIZES.index(n)]
        here.set_data([n], [coverage])
        return (
            f"Using {recipe} on {population} samples of {n}, the interval misses in {missed.sum()} of these 100. "
            f"Over {_SAMPLES:,} simulated samples it covers {coverage:.1f}% of the time."
        )

    return update


@still(
    "The standard deviation against the mean, for 1,500 samples of five. From a Normal population the cloud has "
    "no tilt, and the same spread everywhere. From an Exponential one it is a rising wedge."
)
def centre_against_spread(figure: Figure) -> None:
    """The sample mean and standard deviation are independent for one population, and not for another."""
    figure.set_figheight(3.1)
    panels = figure.subplots(1, 2, sharey=True)
    for ax, population, name in zip(panels, ["Normal", "skewed"], ["Normal", "Exponential"], strict=True):
        means, spreads = (values[:1500] for values in _summaries(population)[5])
        ax.plot(1 + means, spreads, **CLOUD.but(color=FIT))
        ax.set(xlim=(-0.7, 3), ylim=(0, 3), xlabel="Mean of five values", title=f"{name}, with mean 1 and variance 1")
    panels[0].set_ylabel("Their standard deviation")


@explorable(
    n=Steps("Sample size n", [*range(2, 16), 20, 30, 50, 100], start=5),
    level=Choice("Level", {"80%": 0.8, "95%": 0.95, "99%": 0.99}, start=0.95),
)
def t_beside_the_normal(figure: Figure) -> Update:
    """The t law's heavier tails, and what they do to the width of an interval."""
    ax, widths = figure.subplots(1, 2, width_ratios=[1.2, 1])
    x, ratios = np.linspace(-6, 6, 241), np.linspace(0.001, 3.5, 500)
    ax.set(xlim=(-6, 6), ylim=(0, 0.43), xlabel="Value of the pivot", ylabel="Density")
    ax.set_title("Upright lines mark the two multipliers")
    (student,) = ax.plot([], [], **FIT_LINE, label="t")
    ax.plot(x, stats.norm.pdf(x), **TRUTH_LINE, label="Normal")
    (t_cuts,) = ax.plot([], [], **FIT_LINE.but(linewidth=1.2))
    (z_cuts,) = ax.plot([], [], **TRUTH_LINE.but(linewidth=1.2))
    ax.legend()
    widths.set(xlim=(0, 3.5), ylim=(0, 1.15), yticks=[], ylabel="Density, shrunk to fit if tall")
    widths.set(xlabel="Width of t interval ÷ width of z interval", title="Shaded: the t interval is the narrower")
    widths.axvline(1, **GUIDE_LINE)
    (law,) = widths.plot([], [], **FIT_LINE)
    narrow = widths.fill_between([0, 1], 0, 0, color=ERROR, alpha=0.3, linewidth=0)
    show_tails = tails(widths, height=0.45)

    def update(n: int, level: float) -> str:
        df = n - 1
        z, t = special.ndtri((1 + level) / 2), special.stdtrit(df, (1 + level) / 2)
        student.set_data(x, stats.t.pdf(x, df))
        t_cuts.set_data(*sticks([-t, t], 0, 0.2))
        z_cuts.set_data(*sticks([-z, z], 0, 0.2))
        # The ratio of the widths is this multiple of the root of a chi-squared variable.
        scale = t / z / np.sqrt(df)
        density = stats.chi.pdf(ratios / scale, df) / scale
        # A tall curve is shrunk to fit. A low one stays low, so that a small share looks small.
        density /= max(density.max(), 1)
        beyond = special.chdtrc(df, (ratios[-1] / scale) ** 2)
        show_tails([0, np.inf], [1 - beyond, beyond])
        law.set_data(ratios, density)
        narrow.set_data(ratios[ratios <= 1], 0, density[ratios <= 1])
        average = scale * np.sqrt(2) * special.poch(df / 2, 0.5)
        return (
            f"With n = {n} the t multiplier is {t:.2f}{', off the picture,' if t > 6 else ','} against {z:.2f} for z. "
            f"The t interval is {average:.2f} times as wide on average, and is the narrower with probability "
            f"{special.chdtr(df, scale**-2):.2f}."
        )

    return update


@still(
    "Michelson's 100 runs in order. They wander in stretches of high and low values. The t interval for their mean "
    "is a thin band near 299,850 km/s, well above the speed of light in a vacuum."
)
def michelson_runs(figure: Figure) -> None:
    """A narrow interval that misses."""
    speed = data.michelson().speed
    runs = np.arange(1, len(speed) + 1)
    margin = special.stdtrit(len(speed) - 1, 0.975) * stats.sem(speed)
    ax = figure.subplots()
    ax.fill_between([0, 102], speed.mean() - margin, speed.mean() + margin, color=FIT, alpha=0.25, linewidth=0)
    ax.plot([0, 102], [299_792.458] * 2, **TRUTH_LINE)
    ax.plot(runs, speed, **GUIDE_LINE)
    ax.plot(runs, speed, **POINTS.but(markersize=4.5))
    label(ax, 102, speed.mean(), "95% t interval", FIT)
    label(ax, 102, 299_792.458, "in a vacuum", TRUTH)
    ax.set(xlim=(0, 119), xticks=range(0, 101, 20), xlabel="Run", ylabel="Measured speed (km/s)")
    ax.yaxis.set_major_formatter("{x:,.0f}")
