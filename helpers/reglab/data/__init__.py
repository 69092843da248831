"""The course's data sets. Each call gives a fresh record of NumPy arrays; SOURCES.md has the credits.

hubble = data.hubble()
hubble.distance, hubble.velocity
hubble.where(hubble.distance > 1)
"""

from reglab.data import records


def hubble() -> records.Hubble:
    """Hubble's 24 nebulae: `name`, `distance` (megaparsecs) and `velocity` (km/s, positive away from us)."""
    return records.Hubble.read()


def galton() -> records.Galton:
    """Heights in inches of 928 grown children (`child`) and the average of their parents' (`parent`).

    Galton binned the heights and multiplied women's by 1.08. The children come from 205 families, so the
    rows are not independent.
    """
    return records.Galton.read()


def anscombe() -> records.Anscombe:
    """Four constructed sets of 11 points with nearly the same fitted line: `set` (1 to 4), `x` and `y`."""
    return records.Anscombe.read()


def penguins() -> records.Penguins:
    """342 penguins: `bill_length`, `bill_depth` and `flipper_length` (mm), and `mass` (grams).

    Also `species` ("Adelie", "Chinstrap" or "Gentoo"), `island`, `year` and `sex` ("" where unknown).
    """
    return records.Penguins.read()


def challenger() -> records.Challenger:
    """23 shuttle flights: `temperature` at launch (°F) and `any_distress` to an O-ring (0 or 1).

    `distressed` counts the rings affected, out of `orings`, which is always six.
    """
    return records.Challenger.read()


def longley() -> records.Longley:
    """16 years of the US economy, with nearly collinear predictors of `employed` (thousands).

    They are `deflator` (prices, 1954 = 100), `gnp` (million dollars), `unemployed`, `armed_forces` and
    `population` (all in thousands), and `year`.
    """
    return records.Longley.read()


def noint1() -> records.NoInt1:
    """11 constructed points, `x` and `y`, with which NIST tests fits through the origin."""
    return records.NoInt1.read()


def puromycin() -> records.Puromycin:
    """12 runs of an enzyme reaction: substrate `concentration` (ppm) and initial `rate` (counts/min²)."""
    return records.Puromycin.read()


def leukaemia() -> records.Leukaemia:
    """33 patients: `white_cells` (the count at diagnosis), `ag_positive` (a mask) and `weeks` survived.

    No time is censored.
    """
    return records.Leukaemia.read()


def sleep() -> records.Sleep:
    """Extra hours of sleep under `drug1` and `drug2`, paired: each `patient` of the ten took both."""
    return records.Sleep.read()


def michelson() -> records.Michelson:
    """100 measurements of the `speed` of light in air (km/s), by `experiment` (1 to 5) and `run` (1 to 20).

    Successive runs are correlated.
    """
    return records.Michelson.read()
