"""Model-written answers to lesson 02 that its records did not plan for."""

RIGHT = {
    "linear_models": ["A, C, E"],
    "origin_slope": [lambda x, y: sum(x * y) / sum(x * x)],
}

WRONG = {
    "origin_slope": [lambda x, y: sum(x * y) / len(x)],
}
