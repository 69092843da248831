"""Put a task to a student's answer. Students' code runs here, so nothing here may need an expected result."""

import warnings
from typing import Any

import numpy as np

from reglab.checking.key import Attempt, Task
from reglab.checking.kinds import KINDS
from reglab.checking.protected_answers import unprotected


def attempt(answer: Any, task: Task) -> Attempt:
    """What the answer does with the task, as plain data."""
    if answer is Ellipsis:
        return Attempt()
    # Any warning would cost the student the exercise under nbgrader.
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        return KINDS[task.kind].attempt(unprotected(answer), task)
