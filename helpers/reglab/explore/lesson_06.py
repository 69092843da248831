"""Figures for lesson 06: clouds of penguins, their ellipses, and the mean of a quadratic form."""

from collections.abc import Callable
from functools import wraps

import numpy as np

from reglab import data
from reglab.explore.colours import DATA, OTHER
from reglab.explore.drawing import empty_histogram, hide_y_axis
from reglab.explore.edges import tails
from reglab.explore.frame import Choice, Figure, Slider, Toggle, Update, explorable, still, student_result
from reglab.explore.style import CLOUD, FIT_LINE, GUIDE_LINE, MARKER, POINTS, TRUTH_LINE


def _gentoo_rows() -> np.ndarray:
    penguins = data.penguins()
    return np.column_stack([penguins.bill_length, penguins.flipper_length, penguins.mass])[penguins.species == "Gentoo"]


@still(
    "Bill length, flipper length and mass of 123 Gentoo penguins, plotted in pairs. Each pair rises together, "
    "with a good deal of scatter. Masses run from about 4,000 to 6,300 grams."
)
def gentoo_pairs(figure: Figure) -> None:
    """The three measurements, two at a time."""
    rows, names = _gentoo_rows(), ["Bill length (mm)", "Flipper length (mm)", "Mass (g)"]
    figure.set_figheight(2.7)
    for ax, (across, up) in zip(figure.subplots(1, 3), [(0, 1), (0, 2), (1, 2)], strict=True):
        ax.plot(rows[:, across], rows[:, up], **POINTS.but(markersize=4.5))
        ax.set(xlabel=names[across], ylabel=names[up])


def _ellipse(mean: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """The curve two standard deviations out, as two rows. A student's matrix may not be a true covariance."""
    values, vectors = np.linalg.eigh((covariance + covariance.T) / 2)
    angles = np.linspace(0, 2 * np.pi, 120)
    return mean[:, None] + 2 * (vectors * np.sqrt(values.clip(0))) @ np.array([np.cos(angles), np.sin(angles)])


@explorable(
    t=Slider("Shear t", -1.5, 1.0, step=0.02, start=0.5),
    s=Slider("Stretch s", -1.5, 1.5, step=0.25, start=1.0),
    shift=Slider("Shift b₁", -2.0, 2.0, step=0.5, start=0.0),
)
def cloud_under_a_map(figure: Figure, affine_moments: Callable[..., tuple]) -> Update:
    """Penguins sent through b + AY, inside the ellipse that the student's formulas predict."""
    lengths = _gentoo_rows()[:, :2]
    birds = ((lengths - lengths.mean(axis=0)) / lengths.std(axis=0)).T
    mu, Sigma = np.zeros(2), np.cov(birds, ddof=0)

    @wraps(affine_moments)
    def stacked(*arguments: np.ndarray) -> object:
        result = affine_moments(*arguments)
        if isinstance(result, tuple | list) and len(result) == 2:
            return np.vstack([np.ravel(result[0]), result[1]])
        return result

    before, after = figure.subplots(1, 2, sharey=True, width_ratios=[8, 16])
    before.set(xlim=(-3.6, 4.4), ylim=(-4, 4), title="Y", xlabel="Y₁: bill", ylabel="Y₂: flipper")
    after.set(xlim=(-7.5, 8.5), title="Z = b + AY, with the ellipse from your function", xlabel="Z₁", ylabel="Z₂")
    for ax in before, after:
        ax.set_aspect("equal")
        ax.axhline(0, **GUIDE_LINE)
        ax.axvline(0, **GUIDE_LINE)
    figure.set_figheight(3.1)
    before.plot(*birds, **CLOUD.but(alpha=0.55))
    before.plot(*_ellipse(mu, Sigma), **TRUTH_LINE)
    (cloud,) = after.plot([], [], **CLOUD.but(alpha=0.55))
    (ellipse,) = after.plot([], [], **FIT_LINE)
    (centre,) = after.plot([], [], **MARKER)

    def update(t: float, s: float, shift: float) -> str:
        b, A = np.array([shift, 0.0]), np.array([[1.0, t], [0.0, s]])
        predicted = student_result(stacked, b, A, mu, Sigma, shape=(3, 2))
        mapped = b[:, None] + A @ birds
        cloud.set_data(*mapped)
        ellipse.set_data(*_ellipse(predicted[0], predicted[1:]))
        centre.set_data(*predicted[0][:, None])
        yours, theirs = (
            f"variances {matrix[0, 0]:z.3f} and {matrix[1, 1]:z.3f}, and covariance {matrix[0, 1]:z.2f}"
            for matrix in (predicted[1:], np.cov(mapped, ddof=0))
        )
        return f"Your function gives {yours}. The mapped birds have {theirs}."

    return update


@explorable(
    rho=Slider("Correlation ρ", -0.9, 0.9, step=0.1, start=0.5),
    mean=Slider("Both means", 0.0, 1.5, step=0.25, start=0.0),
    shape=Choice("Cloud", ["Normal", "skewed", "four points"], start="Normal"),
    peek=Toggle("Let A peek at Y"),
)
def product_of_any_shape(figure: Figure, quadratic_form_mean: Callable[..., float]) -> Update:
    """The product of two entries, for three distributions with one mean and one covariance."""
    rng, size = np.random.default_rng(6), (2, 20_000)
    noise = {
        "Normal": rng.normal(size=size),
        "skewed": rng.exponential(size=size) - 1,
        "four points": rng.choice([-1.0, 1.0], size),
    }
    edges = np.linspace(-5, 9, 57)
    ax, products = figure.subplots(1, 2, width_ratios=[1, 1.6])
    ax.set(xlim=(-3.5, 5.5), ylim=(-3.5, 5.5), xlabel="Y₁", ylabel="Y₂", title="The first 600 draws of Y")
    ax.axhline(0, **GUIDE_LINE)
    ax.axvline(0, **GUIDE_LINE)
    (cloud,) = ax.plot([], [], **CLOUD)
    products.set(xlim=(-5, 9), ylim=(0, 1.3), xlabel="Value of the quadratic form")
    products.set_title("All 20,000 values, scaled to the tallest bar")
    hide_y_axis(products)
    bars = empty_histogram(products, edges, color=DATA, alpha=0.3)
    (formula,) = products.plot([], [], **FIT_LINE, label="your formula")
    (average,) = products.plot([], [], **MARKER.but(color=OTHER, markersize=9), label="simulated average")
    products.legend(ncols=2)
    show_tails = tails(products)

    def update(rho: float, mean: float, shape: str, peek: bool) -> str:
        mu, Sigma = np.full(2, mean), np.array([[1.0, rho], [rho, 1.0]])
        first, second = mean + np.linalg.cholesky(Sigma) @ noise[shape]
        signs = np.where(peek & (first * second < 0), -1.0, 1.0)
        values = signs * first * second
        predicted = student_result(quadratic_form_mean, np.array([[0.0, signs.mean()], [0.0, 0.0]]), mu, Sigma)
        counts = np.histogram(values, edges)[0]
        cloud.set_data(first[:600], second[:600])
        cloud.set_markersize(8 if shape == "four points" else 3)
        bars.set_data(counts / counts.max())
        show_tails(values)
        formula.set_data([predicted, predicted], [0, 1.05])
        average.set_data([values.mean()], [1.05])
        margin = 2 * values.std() / np.sqrt(len(values))
        return (
            f"Your formula{', given the average A,' if peek else ''} says {predicted:z.2f}. The simulated average is "
            f"{values.mean():z.2f}, give or take {margin:.2f} (two standard errors)."
        )

    return update
