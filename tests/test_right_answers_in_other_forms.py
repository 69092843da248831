"""Whatever form of result a check accepts, the lesson's own cells print what they print with the worked answer."""

import io

import numpy as np
import pandas as pd
import pytest

from reglab.authoring.notebooks import notebook
from reglab.checking.key_files import PRACTICE_KEYS, find_key
from student_kernel import student_kernel
from worked import LESSONS, lesson

FORMS = {
    "a column": lambda value: np.asarray(value)[..., None],
    "a row": lambda value: np.asarray(value)[None],
    "a list": lambda value: np.asarray(value).tolist(),
    "a tuple": lambda value: tuple(np.atleast_1d(value)),
    "a data frame": lambda value: pd.DataFrame(np.atleast_1d(value)),
}


def in_form(function, form, name):
    parts = find_key(PRACTICE_KEYS, name).parts

    def changed(*arguments, **options):
        result = function(*arguments, **options)
        return dict(zip(parts, map(form, result), strict=True)) if parts else form(result)

    return changed


def printed(name, folder, form=None):
    """What each of the lesson's own cells shows. Later answers are the worked ones, and call the worked ones."""
    kinds = {exercise.name: exercise.record.kind for exercise in lesson(name).exercises}
    shown, worked = {}, {}
    with student_kernel(folder) as kernel:
        for cell in notebook(lesson(name), "worked", LESSONS)["cells"]:
            source, tag = cell["source"], cell["id"]
            if cell["cell_type"] != "code" or source.startswith(("check(", "explore.", "progress(")):
                continue
            if form and tag in kinds:
                exec(source, worked := {**kernel.names, **{k: v for k, v in worked.items() if k in kinds}})
                is_changed = kinds[tag] in ("function", "simulation")
                kernel.names["replacement"] = in_form(worked[tag], form, tag) if is_changed else worked[tag]
                kernel.names.update({k: v for k, v in worked.items() if k not in kernel.names and k != tag})
                source = f"{tag} = replacement"
            with io.StringIO() as text:
                kernel.names["print"] = lambda *items, text=text, **options: print(*items, file=text, **options)
                result = kernel.run(source)
                if tag not in kinds:
                    shown[source] = text.getvalue(), result.text, result.error
    return shown


def test_a_column_from_every_function_of_one_lesson(tmp_path):
    assert printed("10", tmp_path, FORMS["a column"]) == printed("10", tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("name", LESSONS)
def test_every_form_in_every_lesson(name, tmp_path):
    expected = printed(name, tmp_path)
    for label, form in FORMS.items():
        assert printed(name, tmp_path, form) == expected, label
