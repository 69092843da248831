"""The course's data sets. Each call gives a fresh record of NumPy arrays; SOURCES.md has the credits.

hubble = data.hubble()
hubble.distance, hubble.velocity
hubble.where(hubble.distance > 1)
"""

from reglab.data import data_sets
from reglab.data.own import read as read


def hubble() -> data_sets.Hubble:
    """Hubble's 24 nebulae: `name`, `distance` (megaparsecs) and `velocity` (km/s, positive away from us)."""
    return data_sets.Hubble.read()


def galton() -> data_sets.Galton:
    """Heights in inches of 928 grown children (`child`) and the average of their parents' (`parent`).

    Galton binned the heights and multiplied women's by 1.08. The children come from 205 families, so the
    rows are not independent.
    """
    return data_sets.Galton.read()


def anscombe() -> data_sets.Anscombe:
    """Four constructed sets of 11 points with nearly the same fitted line: `set` (1 to 4), `x` and `y`."""
    return data_sets.Anscombe.read()


def penguins() -> data_sets.Penguins:
    """342 penguins: `bill_length`, `bill_depth` and `flipper_length` (mm), and `mass` (grams).

    Also `species` ("Adelie", "Chinstrap" or "Gentoo"), `island`, `year` and `sex` ("" where unknown).
    """
    return data_sets.Penguins.read()


def challenger() -> data_sets.Challenger:
    """23 shuttle flights: `temperature` at launch (°F) and `any_distress` to an O-ring (0 or 1).

    `distressed` counts the rings affected, out of `orings`, which is always six.
    """
    return data_sets.Challenger.read()


def longley() -> data_sets.Longley:
    """16 years of the US economy, with nearly collinear predictors of `employed` (thousands).

    They are `deflator` (prices, 1954 = 100), `gnp` (million dollars), `unemployed`, `armed_forces` and
    `population` (all in thousands), and `year`.
    """
    return data_sets.Longley.read()


def noint1() -> data_sets.NoInt1:
    """11 constructed points, `x` and `y`, with which NIST tests fits through the origin."""
    return data_sets.NoInt1.read()


def puromycin() -> data_sets.Puromycin:
    """12 runs of an enzyme reaction: substrate `concentration` (ppm) and initial `rate` (counts/min²)."""
    return data_sets.Puromycin.read()


def leukaemia() -> data_sets.Leukaemia:
    """33 patients: `white_cells` (the count at diagnosis), `ag_positive` (a mask) and `weeks` survived.

    No time is censored.
    """
    return data_sets.Leukaemia.read()


def sleep() -> data_sets.Sleep:
    """Extra hours of sleep under `drug1` and `drug2`, paired: each `patient` of the ten took both."""
    return data_sets.Sleep.read()


def michelson() -> data_sets.Michelson:
    """100 measurements of the `speed` of light in air (km/s), by `experiment` (1 to 5) and `run` (1 to 20).

    Successive runs are correlated.
    """
    return data_sets.Michelson.read()
