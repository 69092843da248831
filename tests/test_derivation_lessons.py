"""What must hold for every derivation in the course, and for the examples. A new record joins by existing."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pytest

from derivation_examples import EXAMPLES
from reglab.authoring import Derivation
from reglab.authoring.records.derivation import chain_in
from reglab.checking.attempt import attempt
from reglab.checking.derivation.chains import read_lines
from reglab.checking.derivation.comparing import prepared
from reglab.checking.derivation.evaluation import Workspace
from reglab.checking.derivation.expressions import CannotCheck
from reglab.checking.derivation.judging import judge_text
from reglab.checking.derivation.worlds import World
from reglab.checking.judge import judge
from reglab.checking.key_files import PRACTICE_KEYS, find_key
from reglab.checking.prose import formula
from student_cells import checked
from worked import LESSONS, lesson

RECORDS = {f"example_{name}": (record, record.alternatives[0]) for name, record in EXAMPLES.items()} | {
    f"{name[:2]}_{exercise.name}": (exercise.record, chain_in(exercise.worked))
    for name in LESSONS
    for exercise in lesson(name).exercises
    if isinstance(exercise.record, Derivation)
}
MUTATIONS = [
    (r"\+", "-"),
    (r"(?<= )-(?= )", "+"),
    (r"^", "2 "),
    (r"\^2", ""),
    (r"\^-1", ""),
    (r"'", ""),
    (r" ?\| ?X", ""),
    (r"\b2 ", ""),
    (r"\bn\b", "(n - 1)"),
    (r"\bE\[", "["),
    (r" [-+] [^-+()\[\]]*$", ""),
]


@pytest.mark.parametrize("name", RECORDS)
def test_a_derivation_passes_what_is_sound_and_nothing_else(name):
    record, worked = RECORDS[name]
    problem = record.problem(worked)
    chains = list(dict.fromkeys([worked, *record.alternatives]))
    assert len(chains) >= 2 and len(record.false_chains) >= 2

    for chain in chains:
        verdict = judge_text(problem, chain)
        assert (verdict.status, verdict.share) == ("correct", 1), chain
        assert not any(
            re.search(r"<code>|\\[a-z]", re.sub("<annotation.*", "", formula(r.latex))) for r in verdict.rows
        )

    for chain in record.false_chains:
        verdict = judge_text(problem, chain)
        (marked,) = re.findall(r"(.*)# false", chain)
        assert (verdict.status, verdict.share, verdict.rows[-1].look) == ("wrong", 0, "wrong"), chain
        assert " ".join(marked.split()).endswith(verdict.rows[-1].text.removeprefix("= ")), chain
        assert verdict.evidence, chain

    for jump in record.jumps(problem, worked):
        start, end = record.start, jump.removeprefix(f"{record.start} = ")
        for padded in (
            jump,
            f"{end} = {start}",
            f"{start} = {start} + 0 = 2 ({start}) / 2 = {end}",
            f"{start} = 1 * ({end}) = {end} + 0 = {end}",
            f"{start} = {end} + ({start}) - ({end}) = {end}",
            f"{start} + {start} = {end} + {end} = 2 ({start}) = 2 ({end})\n{start} = {end}",
            f"{start} = {end}\n{start} = {end}\nHence {start} = {end}, by the lines above",
            f"{start} = {start}\n{start} = {end}\n{end} = {end}",
        ):
            assert judge_text(problem, padded).share < 1, padded

    rng = random.Random(name)
    assert sum(mutations_caught(problem, chain, rng) for chain in chains) > 0


CHAINS = json.loads((Path(__file__).parent / "data" / "model_written_derivations.json").read_bytes())


@pytest.mark.parametrize("exercise", sorted({chain["exercise"] for chain in CHAINS}))
def test_model_written_chains_are_judged_as_they_are_labelled(exercise):
    key = find_key(PRACTICE_KEYS, exercise)
    for chain in (chain for chain in CHAINS if chain["exercise"] == exercise):
        verdict = judge(key, attempt(chain["text"], key.task))
        assert verdict.share == chain["sound"], (chain["text"], verdict.message)
        if not chain["sound"]:
            lines = chain["text"].split("\n")
            before = "\n".join(lines[: chain["first_bad_line"] - 1])
            through = "\n".join(lines[: chain["first_bad_line"]])
            stopped = [judge(key, attempt(text, key.task)).status == "wrong" for text in (before, through)]
            assert stopped == [False, True], chain["text"]


@pytest.mark.parametrize(
    ("exercise", "chain"),
    [
        ("right_angle", "sum(x_i u_hat_i) = sum(x_i (y_i - theta_hat x_i)) = 0"),
        ("pythagoras", "sum(y_i^2) = sum((y_hat_i + u_hat_i)^2) = sum(y_hat_i^2) + sum(u_hat_i^2)"),
        ("newton_step", "= inv(X'WX) X'W (X theta + inv(W) (y - pi)) = theta + inv(X'WX) X' (y - pi)"),
    ],
)
def test_writing_out_definitions_does_not_excuse_a_jump(exercise, chain):
    key = find_key(PRACTICE_KEYS, f"{exercise}_derivation")
    assert judge(key, attempt(chain, key.task)).diagnosis == "leap"


def test_a_rule_that_is_to_be_proved_may_not_be_quoted():
    key = find_key(PRACTICE_KEYS, "affine_covariance_derivation")
    verdict = judge(key, attempt("Cov(Z) = Cov(A Y) = A Cov(Y) A' = A Sigma A'", key.task))
    assert verdict.share == 0.25 and "definition" in verdict.message


def mutations_caught(problem, chain, rng):
    """Change one line at a time. Whether its value changed is decided in a world that the judge does not use."""
    setting = prepared(problem).setting
    other = Workspace(World(setting, 77, (4, 3, 2, 2), 3))
    lines = list(read_lines(chain, setting.vocabulary))
    edits = [
        (number, line.start + found.start(), line.start + found.end(), new)
        for number, line in enumerate(lines)
        if line.follows and not line.defines
        for pattern, new in MUTATIONS
        for found in re.finditer(pattern, chain[line.start : line.end])
    ]
    caught, shift = 0, len(judge_text(problem, chain).rows) - len(lines)
    for number, start, end, new in rng.sample(edits, min(len(edits), 8)):
        mutant = chain[:start] + new + chain[end:]
        verdict = judge_text(problem, mutant)
        try:
            changed = list(read_lines(mutant, setting.vocabulary))[number]
        except CannotCheck:
            assert verdict.share == 0, mutant
            continue
        with np.errstate(all="ignore"):
            same = any(other.equal(changed.tree, each) for each in [lines[number].tree, *lines[number].other_readings])
            if same or any(other.equal(each, lines[number].tree) for each in changed.other_readings):
                continue
        stopped_at = len(verdict.rows) - shift - (verdict.diagnosis != "form")
        assert verdict.share == 0 and stopped_at == number, mutant
        caught += 1
    return caught


def test_a_true_chain_that_earns_nothing_says_so():
    key = find_key(PRACTICE_KEYS, "pythagoras_derivation")
    verdict = judge(key, attempt("sum(y_i^2) = sum(y_hat_i^2) + sum(u_hat_i^2)", key.task))
    assert (verdict.status, verdict.share, verdict.notes[-1]) == ("partial", 0, "As it stands, this earns no points.")


def test_a_counterexample_gives_no_value_to_a_function_or_to_its_placeholder():
    chain = "Var(g(theta) + g'(theta) (T - theta)) = g'(theta) Var(T) = 1 / (4 n)"
    evidence = checked("root_variance_derivation", f'root_variance_derivation = "{chain}"').verdict.evidence
    assert evidence.splitlines()[0] == "Take theta = 1,  n = 1"
