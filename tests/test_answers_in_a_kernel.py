"""However a notebook is edited, the grader's verdicts are those of the last cards that a real kernel shows."""

import copy
import random
import re

import pytest
from jupyter_client.manager import start_new_kernel

from classroom import Work
from reglab.authoring.sample_answers import answer_cells
from reglab.checking.key_files import PRACTICE_KEYS, notebook_keys
from reglab.checking.verdict import LOOKS
from reglab.runner.blank_notebook import BlankNotebook
from reglab.runner.cells import check_call, check_id
from reglab.runner.notebook_file import read_notebook
from reglab.runner.run_notebook import RunPlan, run_notebook
from worked import LESSONS, ROOT, lesson

# What a restart would forget, without waiting for the libraries to load again.
FORGET = """
import reglab.checking.notebook as verbs
verbs._verdicts.clear(); verbs._history.__init__()
%reset -f
"""
STATUSES = ("correct", "partial", "wrong", "error")


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel(cwd=str(ROOT / "notebooks"))
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def last_cards(kernel, work):
    """Run all the cells but the figures, and give the status on each exercise's last card that was an attempt."""
    cards = {}
    code = [(cell.get("id"), cell["source"]) for cell in work.cells if cell["cell_type"] == "code"]
    for number, (cell_id, source) in enumerate([("forget", FORGET), *code]):
        # JupyterLab sends this with every cell, and makes up one where the file has none.
        kernel.session.metadata = {"cellId": cell_id or f"cell{number}"}
        if source.startswith("explore."):
            continue
        messages = []
        kernel.execute_interactive(source, output_hook=messages.append, stop_on_error=False, timeout=120)
        texts = [m["content"]["data"]["text/plain"] for m in messages if m["msg_type"] == "display_data"]
        shown = [s for text in texts for s in STATUSES if text.startswith(" ".join(LOOKS[s][:2]))]
        if shown and (checked := re.search(r'^check\("(\w+)"', source, re.MULTILINE)):
            cards[checked[1]] = shown[-1]
    return cards


def retry_below(work, name, source, rng):
    work.add(check_id(name), check_call(name)).add(check_id(name), source)


def retry_unchecked(work, name, source, rng):
    work.add(check_id(name), source)


def retry_in_the_check(work, name, source, rng):
    work.around(check_id(name), source)


def comment_and_hint(work, name, source, rng):
    work.around(check_id(name), "# one more go", f'hint("{name}")')


def split_with_a_helper(work, name, source, rng):
    work.paste(name, "def same(value):\n    return value", offset=0).paste(name, f"{name} = same({name})")


def helper_before_the_check(work, name, source, rng):
    work.add(check_id(name), f"my_{name} = {name}", offset=0).set(check_id(name), f'check("{name}", my_{name})')


def paste(work, name, source, rng):
    work.paste(name, source, offset=rng.choice([0, 1]))


def paste_the_check_at_the_end(work, name, source, rng):
    work.cells.append({**copy.deepcopy(work.cell(check_id(name))), "id": f"new{len(work.cells)}"})


def move_to_the_end(work, name, source, rng):
    for cell in work.cell(name), work.cell(check_id(name)):
        work.cells.remove(cell)
        work.cells.append(cell)


def fail_after_defining(work, name, source, rng):
    work.add(check_id(name), check_call(name)).add(check_id(name), f"{source}\nprint(no_such_name)")


def fail_before_defining(work, name, source, rng):
    work.add(check_id(name), check_call(name)).add(check_id(name), f"1 / 0\n{source}")


EDITS = [
    retry_below, retry_unchecked, retry_in_the_check, comment_and_hint, split_with_a_helper,
    helper_before_the_check, paste, paste_the_check_at_the_end, move_to_the_end,
    fail_after_defining, fail_before_defining,
]  # fmt: skip


def compare(kernel, runner, start, seed):
    rng, work = random.Random(f"{start} {seed}"), Work(start=start)
    exercises = [e for e in lesson(start).exercises if not (e.extra or e.kind.by_hand)]
    for exercise in exercises:
        right, wrong = answer_cells(exercise)
        work.set(exercise.name, rng.choice(rng.choice([right, wrong or right])))
        for edit in rng.sample(EDITS, rng.randint(0, 3)):
            edit(work, exercise.name, rng.choice(rng.choice([right, wrong or right])), rng)
    work = work.stripped() if rng.random() < 0.4 else work
    keys = notebook_keys(PRACTICE_KEYS, lesson(start).name)
    how = RunPlan(BlankNotebook(read_notebook(Work("student", start).bytes()), keys), keys, secret=keys)
    outcomes = run_notebook(read_notebook(work.bytes()), [e.name for e in exercises], how, runner).outcomes
    cards = last_cards(kernel, work)
    # Moving cells about can leave a check with nothing to receive, and so with no card.
    assert len(cards) > len(exercises) / 2
    assert {name: outcomes[name].verdict.status for name in cards} == cards


@pytest.mark.parametrize("seed", range(3))
def test_verdicts_equal_the_last_cards(kernel, runner, seed):
    compare(kernel, runner, "02", seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3, 5))
@pytest.mark.parametrize("name", LESSONS)
def test_verdicts_equal_the_last_cards_in_every_lesson(kernel, runner, name, seed):
    compare(kernel, runner, name[:2], seed)
