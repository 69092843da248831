"""The second look: what it finds, when it keeps silent, and that it can do no harm."""

import itertools
import os
import sys
import time
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy import special, stats

import reglab.checking.second_look as package
from reglab import data
from reglab.authoring import Function, Mistake, Number, Simulation, draws_follow
from reglab.authoring.keys import make_key
from reglab.authoring.lesson import Exercise
from reglab.checking.attempt import attempt
from reglab.checking.judge import judge, withheld
from reglab.checking.key_files import PRACTICE_KEYS, find_key
from reglab.checking.second_look import search, second_look
from reglab.checking.second_look.isolation import last_report
from reglab.checking.second_look.program import Edit, as_program
from reglab.checking.second_look.wording import SLIPS
from reglab.checking.verdict import Verdict
from student_cells import checked, run_cell

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the second look needs fork")


def key_of(record, worked):
    key = make_key(Exercise("sample", "00", 1, "", "", f"### BEGIN SOLUTION\n{worked}", record, None, ""), 1)
    return replace(key, solution=f"```python\n{worked}\n```")


VARIANCE = key_of(
    Function(
        inputs=lambda rng, case: dict(x=rng.uniform(1, 9, 4 + case), c=rng.uniform(2, 4)),
        reference=lambda x, c: c**2 * np.var(x, ddof=1),
        mistakes=[Mistake("not_centred", "You did not centre.", lambda x, c: c**2 * (x @ x) / (len(x) - 1))],
        why="Why.",
        hints=["Hint."],
    ),
    "def sample(x, c):\n    return c**2 * (np.sum((x - x.mean())**2) / (len(x) - 1))",
)
NUMBER = key_of(Number(reference=lambda: 7.3 / (4.1 + 2.6), mistakes=[], why="Why.", hints=["Hint."]), "sample = 1")


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """On a busy machine the search must not be cut short by the wait."""
    monkeypatch.setattr(package, "WALL_SECONDS", 60)


def looked_at(cell, key=VARIANCE, earlier="", **names):
    namespace = {"np": np, **names}
    run_cell(earlier, namespace)
    run_cell(cell, namespace)
    first = judge(key, attempt(namespace["sample"], key.task))
    return first, second_look(key, namespace["sample"], first, cell, namespace)


def marked(verdict):
    return [mark.line[mark.start : mark.end] for mark in verdict.code]


def function(*lines):
    return "\n    ".join(["def sample(x, c):", *lines])


@pytest.mark.parametrize(
    ("body", "places", "words"),
    [
        ("c**2 * np.sum((x - x.mean())**2) / len(x) - 1", ["len(x) - 1"], "Brackets"),
        ("c**2 * np.var(x)", ["np.var(x)"], "divisor"),
        ("c * np.var(x)", ["np.var(x)", "c"], "power"),
        ("c^2 * np.sum((x - x.mean())**2) / (length(x) - 1)", ["^", "length"], "R's name"),
        ("c**2 * np.var(heights, ddof=1)", ["heights"], "notebook's variable"),
        ("c**2 * np.sum((x - x.mean())**2) / (x.max() + 3)", ["x.max() + 3"], "Work it out again"),
        ("(σ := c)**2 * np.var(x)", ["np.var(x)"], "divisor"),
    ],
)
def test_slips_are_marked_and_the_score_stays(body, places, words):
    first, second = looked_at(function(f"return {body}"), heights=np.arange(5.0))
    assert sorted(marked(second)) == sorted(places)
    assert words in " ".join(mark.note for mark in second.code)
    assert (second.status, second.share, second.evidence) == (first.status, first.share, first.evidence)


def test_a_named_mistake_that_is_left_is_told_and_given_no_place():
    _, second = looked_at(function("return c * np.sum(x**2) / (len(x) - 1)"))
    assert marked(second) == ["c"]
    assert "You did not centre." in second.notes[0]


def test_equally_likely_edits_widen_the_mark_or_withhold_it():
    spread = "np.var(x, ddof=1)"
    assert marked(looked_at(function(f"return -c**2 * -{spread} / -1"))[1]) == [f"-c**2 * -{spread} / -1"]
    _, second = looked_at(function("a = -c**2", f"b = -{spread}", "return -a * b"))
    assert second.code == [] and "wrong sign" in second.message


def test_beside_a_second_slip_a_factor_that_could_go_on_either_line_is_named_and_not_marked():
    lines = "sum_y = a + b*n*x_bar", "sum_fit = b * n * x_bar", "return sum_y - sum_fit"
    verdict = checked(
        "origin_residual_sum", lesson_function("origin_residual_sum(a, b, n, x_bar, Sxx)", "\n    ".join(lines))
    ).verdict
    assert verdict.code == [] and "A factor is missing somewhere" in verdict.message
    assert "You took the fitted slope to be $b$" in verdict.notes[0]


def test_a_variable_that_is_read_twice_is_not_sent_back_to_its_definition():
    lines = "Sxx = np.sum(hubble.distance**2)", "slope = hubble.distance @ hubble.velocity / Sxx"
    cell = "\n".join([*lines, "hubble_standard_errors = (slope - 70) / (224 / Sxx)"])
    assert [mark.note for mark in checked("hubble_standard_errors", cell).verdict.code] == [SLIPS["missing_root"]]


def test_an_if_on_an_array_is_not_told_to_combine_its_entries():
    body = "if eta >= 0:\n        return 1/(1 + np.exp(-eta))\n    return np.exp(eta)/(1 + np.exp(eta))"
    verdict = checked("logistic", lesson_function("logistic(eta)", body)).verdict
    assert "one truth value is needed" in verdict.message and SLIPS["missing_sum"] not in str(verdict.code)


@pytest.mark.parametrize(
    "lines",
    [
        ["sum = 0", "return sum(x)"],
        ["return np.var(x) * heights(c)"],
        ["return c**2 * 1 + np.sin(x).max()"],
        ["return c * np.sum((x > 2) ^ (x > 5))"],
    ],
)
def test_code_that_only_looks_like_a_habit_is_not_told_of_one(lines):
    _, second = looked_at(function(*lines), heights=3.0)
    assert not any(words in mark.note for mark in second.code for words in ("product needs", "Brackets", "`^`"))


def test_a_library_in_the_notebook_is_not_called_its_variable():
    cell = lesson_function("one_flight_derivatives(eta, y)", "return sp.sin(eta), sp.cos(eta)")
    assert "sp" not in marked(checked("one_flight_derivatives", cell).verdict)


def test_a_search_that_is_cut_short_marks_nothing_that_a_whole_one_does_not(monkeypatch):
    cell = function("return c * np.sum(x**2) / (length(x) - 1)")
    whole = marked(looked_at(cell)[1])
    found = set()
    for edits in (0, 5, 50, 10**6):
        clock = itertools.count()
        monkeypatch.setattr(search, "time", SimpleNamespace(thread_time=lambda c=clock, n=edits: 1e9 * (next(c) >= n)))
        found.add(tuple(marked(looked_at(cell)[1])))
    assert found == {("length",), tuple(whole)} and whole == ["length", "c"]


def test_with_no_edit_an_argument_that_cancels_is_named():
    _, second = looked_at(function("return np.sin(x).max() * c / c"))
    assert (second.message, second.code) == ("Your result should change with `c`, and it does not.", [])


@pytest.mark.parametrize(
    ("cell", "places"),
    [("b <- X %*% y", ["%*%", "<-"]), ("for i in 1:n:", ["1:n"]), ("z = birds$mass", ["$"]), ("z = (a  # <- $b", [])],
)
def test_syntax_from_r_is_marked_in_a_cell_that_cannot_run(cell, places):
    assert marked(second_look(NUMBER, ..., Verdict("error", diagnosis="cell_failed"), cell, {})) == places


def test_a_cell_may_load_a_data_set():
    cell = "hubble = data.hubble()\nsample = 7.3 / 4.1 + 2.6 + 0 * hubble.distance[0]"
    assert "4.1 + 2.6" in marked(looked_at(cell, NUMBER, data=data)[1])[0]


def test_a_helper_in_another_cell_is_searched():
    _, second = looked_at(function("return c**2 * spread(x)"), earlier="def spread(v):\n    return v.var()")
    assert marked(second) == ["v.var()"]


def test_without_its_cell_a_function_is_read_from_its_own_source():
    run_cell(function("return c**2 * np.var(x)"), namespace := {"np": np})
    first = judge(VARIANCE, attempt(namespace["sample"], VARIANCE.task))
    assert marked(second_look(VARIANCE, namespace["sample"], first, "", namespace)) == ["np.var(x)"]


def test_a_cell_that_is_not_what_was_checked_is_left_alone():
    first = judge(NUMBER, attempt(5.0, NUMBER.task))
    assert second_look(NUMBER, 5.0, first, "sample = 7.3 / 4.1 + 2.6", {}) == first


def test_a_number_is_searched_but_not_guessed_at():
    assert marked(looked_at("sample = 7.3 / 4.1 + 2.6", NUMBER)[1]) == ["4.1 + 2.6"]
    # Its root is within the exercise's tolerance of the answer, which among so many edits is luck.
    assert marked(looked_at("sample = 3.58 / 3", NUMBER)[1]) == []


def test_two_slips_in_a_simulation_are_both_marked():
    record = Simulation(
        inputs=lambda rng, case: dict(sd=2.0 + case, reps=2000),
        reference=lambda sd, reps: draws_follow(reps, stats.norm(1, sd)),
        mistakes=[],
        why="Why.",
        hints=["Hint."],
    )
    key = key_of(record, "def sample(sd, reps, rng):\n    return 1 + rng.normal(0, sd, reps)")
    lines = ["out = np.zeros(reps)", "for i in range(1, reps):", "    out[i] = 1 + rng.normal(0, sd**2)", "return out"]
    _, second = looked_at("\n    ".join(["def sample(sd, reps, rng):", *lines]), key)
    assert sorted(marked(second)) == ["range(1, reps)", "sd**2"]


def lesson_function(header, body):
    return "\n    ".join([f"def {header}:", *body.split("; ")])


ERROR_BAR = "naive_error_bar_share(x, theta, sd, reps, rng)"
SURVEYS = (
    "hits = 0; se = np.sqrt(np.mean({}) / (x @ x)); for i in range({}):; "
    "    hits += {}(x @ (theta * x + rng.normal(0, sd)) / (x @ x) - theta) <= 2 * se; return hits / reps"
)
NEWTON = (
    "theta = np.zeros(X.shape[1]); for i in range(50):;     new = irls_step(X, y, theta);     if {}:;         break"
)


@pytest.mark.parametrize(
    ("header", "body", "place", "words"),
    [
        (ERROR_BAR, SURVEYS.format("sd**2", "1, reps", "abs"), "range(1, reps)", "counts from 0"),
        (ERROR_BAR, SURVEYS.format("sd", "reps", ""), "sd", "only its size"),
        (
            "fit_logistic(X, y)",
            NEWTON.format("max(new - theta) < 0.1") + ";     theta = new; return theta",
            "max(new - theta) < 0.1",
            "before it has converged",
        ),
        (
            "logistic_hessian(X, theta)",
            "p = expit(X @ theta); return X.T @ np.diag(p * 1 - p) @ X",
            "1 - p",
            "Brackets",
        ),
        (
            "refitted_coefficients(X, theta, sigma, reps, rng)",
            "fits = []; y = X @ theta; for _ in range(reps):;     y = y + sigma * rng.normal(size=len(X)); "
            "    fits.append(ols(X, y)); return np.array(fits)",
            "y = y +",
            "last pass",
        ),
        (
            "expo_coverage(theta, x, level, reps, rng)",
            "hits = 0; for y in draw_lifetimes(theta, x, reps, rng):;     low, high = expo_interval(x, y, 0.95); "
            "    hits += low < theta < high;     return hits / reps",
            "return hits",
            "inside the loop",
        ),
        (
            "summary_log_likelihood(mu, sigma2, n, y_bar, RSS)",
            "return -(RSS + n*(y_bar - mu)**2) / (2*sigma2) - n*sp.log(sigma2)/2 + 10**20",
            "10**20",
            "does not belong",
        ),
        (
            "draw_lifetimes(theta, x, reps, rng)",
            "rate = 1 / np.exp(theta * x); return rng.exponential(rate, (reps, len(x)))",
            "rate",
            "takes the mean",
        ),
        ("straight_line_share(theta, sigma)", "u = sigma; y = theta**2 + u; return u / y", "sigma", "too low a power"),
        ("parallel_lines_design(x, group)", "return np.c_[x * 0 + 1, x, group == 2, group == 3]", "2", "numbered"),
        ("logistic_score(X, y, theta)", "return np.sum(X.T * (y - expit(X @ theta)))", "np.sum", "no `axis`"),
        ("expo_log_likelihood(theta, x, y)", "return sum(stats.expon.logpdf(y, np.exp(theta * x)))", "stats", "`loc`"),
    ],
)
def test_slips_in_the_lessons_are_told_as_what_they_are(header, body, place, words):
    verdict = checked(header.partition("(")[0], lesson_function(header, body)).verdict
    assert any(text.startswith(place) for text in marked(verdict))
    assert words in " ".join(mark.note for mark in verdict.code)


@pytest.mark.parametrize(
    ("header", "body", "correct"),
    [
        ("origin_residuals(x, y)", "b = np.cov(x, y)[0, 1] / np.var(x, ddof=1); return b * x", "y"),
        ("lone_patient_coverage(z)", "return sp.exp(-(1 + z)) - sp.exp(-(1 - z))", "1 + z"),
        (
            "irls_step(X, y, theta)",
            "p = expit(X @ theta); w = p*(1 - p); z = X @ theta + w*(y - p); "
            "return np.linalg.lstsq(X*w[:, None], z*w)[0]",
            "p*(1 - p)",
        ),
        (
            "projected_means(values, probs, means)",
            "EY = probs @ means; b = (probs @ (values*means) - EY * (probs @ values)) / (probs @ values**2); "
            "return EY + b*values",
            "values",
        ),
        (
            "t_interval(y, level)",
            "n = len(y); RSS = ((y - y.mean())**2).sum(); w = stats.t.ppf((1 + level)/2, n) * (RSS / (n - 1))**0.5; "
            "return y.mean() - w, y.mean() + w",
            "((y - y.mean())**2).sum()",
        ),
        ("origin_variance_mle(n, Sxx, Sxy, Syy)", "b = Sxy / Sxx; e = b * Sxx; return (Syy - e) / n", "Sxy / Sxx"),
        ("best_design_error(theta, sigma, n)", "i = n / (16 * theta**2) / sigma; return 1 / i", "n / (16 * theta**2)"),
        (
            "slope_standard_error(x, sd)",
            "v = sum((slope_weights(x) * sd)**2); s = v**0.5; return s / len(x)**0.5",
            "sum((slope_weights(x) * sd)**2)",
        ),
        (
            "parabola_projection(m, s)",
            "mean_y = s**2 - m**2; b = 2*m*s**2 / (m**2 + s**2); return mean_y - b*m, b",
            "b*m",
        ),
        (
            "t_interval(y, level)",
            "n = len(y); m = stats.t.ppf((1 + level)/2, n) * y.std() / np.sqrt(n); return y.mean() - m, y.mean() + m",
            "n",
        ),
    ],
)
def test_an_edit_that_only_makes_up_for_a_slip_is_not_marked(header, body, correct):
    assert correct not in marked(checked(header.partition("(")[0], lesson_function(header, body)).verdict)


def test_an_error_that_may_come_from_an_earlier_line_is_quoted_and_not_marked():
    body = "wider = np.column_stack([X, X, X]); return wider @ theta > 5"
    verdict = checked("half_rule_classes", lesson_function("half_rule_classes(X, theta)", body)).verdict
    assert not verdict.code and "at `wider @ theta`" in verdict.message and "made `wider`" in verdict.message


def test_no_edit_is_believed_for_making_the_second_half_of_a_named_pair():
    cell = (
        "X = np.column_stack([np.ones(342), penguins.bill_depth, species_code])\n"
        "se = sigma2_hat(X, penguins.mass) * np.sqrt(np.linalg.inv(X.T @ X)[1, 1])\n"
        "bill_depth_verdict = ols(X, penguins.mass)[1], se"
    )
    verdict = checked("bill_depth_verdict", cell).verdict
    assert "only labels" in " ".join(verdict.notes) and "is a variance" not in " ".join(verdict.notes)


def test_a_number_in_other_units_with_another_slip_has_both_marked():
    _, second = looked_at("sample = (7.3 / 4.1 + 2.6) * 1000", NUMBER)
    assert "4.1 + 2.6" in marked(second)
    assert len(second.code) == 2


def test_the_wrong_column_of_a_data_set_is_marked():
    cell = "p = np.mean(challenger.distressed)\noverall_distress_odds = (p / (1 - p), np.log(p))"
    assert "challenger.distressed" in marked(checked("overall_distress_odds", cell).verdict)


def test_a_quantile_that_is_right_in_another_form_is_not_marked():
    body = (
        "z = stats.norm.ppf(1 - (1 - level) / 2); means = rng.normal(x / (theta + x), sigma, (reps, n)).mean(axis=1); "
        "return np.mean(abs(x * means / (1 - means) - theta) <= z * sigma / np.sqrt(n))"
    )
    cell = lesson_function("enzyme_wald_coverage(theta, sigma, x, n, level, reps, rng)", body)
    assert not any("ppf" in text for text in marked(checked("enzyme_wald_coverage", cell).verdict))


@pytest.mark.parametrize(("sign", "start"), [("+", "X.shape[1]"), ("-", "2")])
def test_answers_to_other_exercises_are_never_marked(sign, start):
    namespace = {"np": np, "expit": special.expit}
    cells = {
        "logistic_hessian(X, theta)": "p = expit(X @ theta); return -(X.T * p * (1 - p)) @ X",
        "irls_step(X, y, theta)": (
            f"return theta {sign} np.linalg.solve(logistic_hessian(X, theta), X.T @ (y - expit(X @ theta)))"
        ),
        "fit_logistic(X, y)": f"t = np.zeros({start}); for _ in range(25):;     t = irls_step(X, y, t); return t",
    }
    for header, body in cells.items():
        run_cell(cell := lesson_function(header, body), namespace)
    key, answer = find_key(PRACTICE_KEYS, "fit_logistic"), namespace["fit_logistic"]
    verdict = second_look(key, answer, judge(key, attempt(answer, key.task)), cell, namespace)
    assert verdict.code or "at `irls_step(X, y, t)`" in verdict.message
    assert all(mark.line in cell for mark in verdict.code)


def test_a_bare_number_is_asked_for_its_working():
    assert "Put the calculation in the cell" in looked_at("sample = 5.77", NUMBER)[1].notes[-1]


def test_a_withheld_number_gets_no_second_look():
    key, refused = withheld(NUMBER), Verdict("wrong", diagnosis="form")
    assert second_look(key, 7.3 / 4.1 + 2.6, refused, "sample = 7.3 / 4.1 + 2.6", {}) is refused


def test_without_fork_nothing_is_run(monkeypatch):
    monkeypatch.delattr(os, "fork")
    first, second = looked_at(function("return c**2 * np.var(x)"))
    assert second is first


def test_an_edit_that_loops_for_ever_is_passed_over():
    lines = ["i = 0", "while i < 3:", "    i = i + 1", "return c**2 * np.sum((x - x.mean())**2) / (x.max() + 3)"]
    assert marked(looked_at(function(*lines))[1]) == ["x.max() + 3"]


def test_code_that_cannot_be_interrupted_is_killed():
    def search():
        yield b"early"
        while True:
            try:
                time.sleep(3600)
            except BaseException:
                continue

    children = set(psutil.Process().children())
    assert last_report(search, 0.3) in (b"early", None)
    assert set(psutil.Process().children()) <= children


def test_the_students_variables_and_screen_are_untouched(capfd):
    calls, heights = [], np.zeros(3)
    lines = ["global count", "count += 1", "calls.append(1)", "heights[0] += 1", "print(1)", "return c**2 * np.var(x)"]
    run_cell(cell := function(*lines), namespace := dict(np=np, calls=calls, heights=heights, count=0))
    first = judge(VARIANCE, attempt(namespace["sample"], VARIANCE.task))
    before = dict(namespace)
    assert marked(second_look(VARIANCE, namespace["sample"], first, cell, namespace)) == ["np.var(x)"]
    assert len(calls) == heights[0] == namespace["count"] == len(VARIANCE.task.cases)
    assert all(namespace[name] is value for name, value in before.items()) and len(namespace) == len(before)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "action",
    [
        "(folder / 'new').write_text('x')",
        "(folder / 'old').write_text('x')",
        "np.save(folder / 'new', [1])",
        "(folder / 'old').unlink()",
        "(folder / 'old').rename(folder / 'new')",
        "(folder / 'new').mkdir()",
        "os.system(f'touch {folder}/new')",
        "print('x', file=handle, flush=True)",
        "np.ones(2**27)",
    ],
)
def test_nothing_is_written_and_memory_is_capped(tmp_path, action):
    (tmp_path / "old").write_text("kept")
    with (tmp_path / "old").open("a") as handle:

        def search():
            try:
                eval(action, dict(folder=tmp_path, np=np, os=os, handle=handle))
            except (OSError, MemoryError):
                yield b"refused"

        assert last_report(search, 60) == b"refused"
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old": "kept"}


def test_a_notebook_with_a_mapped_file_gets_no_second_look(tmp_path):
    first, second = looked_at(function("return c**2 * np.var(x)"), table=np.memmap(tmp_path / "t", mode="w+", shape=3))
    assert second is first


@given(st.text("ab ", min_size=1, max_size=8), st.text("xy(", max_size=5), st.integers(0, 4))
def test_a_mark_finds_the_typed_place_after_an_earlier_edit(start, new, cut):
    program = as_program(f"z{start} = target")
    edited = program.edited(Edit("", 0, (), ((0, min(cut, len(start)), 0, new),)))
    at = edited.text.index("target")
    mark = edited.marked((at, at + len("target")), "")
    assert mark.line[mark.start : mark.end] == "target"
