"""Settings that several generators share. The numbers that go with them are made up."""

# A predictor, and an outcome that is zero when the predictor is.
PROPORTIONAL = [
    ("the load (N)", "a spring's extension (mm)"),
    ("the current (mA)", "the voltage across a resistor (V)"),
    ("the running time (hours)", "the fuel that a pump burns (litres)"),
    ("the concentration of a dye (mg/l)", "a photometer's reading"),
    ("the area sown (hectares)", "a farm's harvest (tonnes)"),
]

# A predictor, and an outcome that rises with it from some starting level.
RISING = [
    ("the time since planting (weeks)", "a seedling's height (cm)"),
    ("the distance (km)", "the time for a delivery (minutes)"),
    ("the number of parts to replace", "the time for a repair (minutes)"),
    ("the dose of a fertiliser (g)", "a plant's yield (g)"),
    ("the time in service (years)", "a machine's yearly upkeep (hours)"),
]

# An event, and a predictor of it.
EVENTS = [
    ("a seed germinates", "the number of days of soaking"),
    ("a student passes a test", "the number of hours spent revising"),
    ("a weld cracks", "the load on it (kN)"),
    ("an insect dies", "the dose of a spray (mg)"),
    ("a customer renews", "the number of years since they joined"),
]

# A waiting time, and a predictor of it that is measured from a standard level.
WAITS = [
    ("the life of a bearing (years)", "the thickness of its coating"),
    ("the time until a relapse (years)", "the log dose of a drug"),
    ("the wait for a reply (days)", "the log length of the request"),
    ("the life of a battery (years)", "the purity of its electrolyte"),
]
