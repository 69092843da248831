"""The warm process loads a large library only when a notebook imports it, and the notebook cannot tell."""

import os
import subprocess
import sys
import time

import pytest
from scipy import stats

from like_docker import like_docker, needs_root
from reglab.checking.key import Failure, Task
from reglab.runner.find_answers import Step
from reglab.runner.run_cells import run_cells
from reglab.runner.sandbox import CellResult, Limits, Runner
from reglab.runner.sandbox.protocol import GARBLED, LIBRARIES, libraries_named
from reglab.runner.unused_imports import without_unused_imports

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="there is a warm process only on Linux")

TASKS = {"n": Task("number"), "noisy": Task("function", [{"x": 1.0}])}
SET_UP = "import numpy as np\nimport sympy as sp\nfrom scipy import optimize, stats\nfrom scipy.special import expit"
LOADED = "import sys\nn = [name in sys.modules for name in ('scipy', 'scipy.stats', 'matplotlib')]"


def n_after(runner, *sources):
    with runner.session(tasks=TASKS) as session:
        for result in session.run_all(list(sources), ["noisy"]):
            assert (result.failure, result.stopped, result.excused) == (None, None, [])
        return session.ask("n").calls[0].value


def test_only_what_a_notebook_imports_is_loaded_and_it_stays_for_the_next():
    with Runner() as runner:
        assert n_after(runner, "import numpy, sympy\nfrom reglab import check, data, explore", LOADED) == [0, 0, 0]
        assert n_after(runner, "from scipy.special import expit", LOADED) == [1, 0, 0]
        assert n_after(runner, "import scipy.stats", LOADED) == [1, 1, 0]
        assert n_after(runner, LOADED) == [1, 1, 0]


@pytest.mark.parametrize(
    ("source", "library"),
    [
        ("from scipy.stats import *\nn = norm.cdf(0)", "scipy.stats"),
        ("import scipy\nn = scipy.stats.norm.cdf(0)", "scipy.stats"),
        ("n = __import__('sci' + 'py').special.expit(0)", "scipy"),
        ("try:\n    import scipy.special as s\nexcept BaseException:\n    s = None\nn = s.expit(0)", "scipy"),
        (
            "import threading\nthreading.Thread(target=__import__, args=['scipy']).start()\nimport scipy\nn = .5",
            "scipy",
        ),
        ("import sympy\nx = sympy.Symbol('x')\nn = sympy.lambdify(x, sympy.erfc(x) / 2)(0)", "scipy"),
        ("%pylab inline\nfigsize(5, 3)\nn = pyplot.plot([0.5])[0].get_ydata()[0] + len(getfigs()) - 1", "matplotlib"),
        ("%pylab inline\nn = plot([0.5])[0].get_ydata()[0]", "matplotlib"),
        ("import matplotlib\nn = matplotlib.pyplot.plot([0.5])[0].get_ydata()[0]", "matplotlib"),
    ],
)
def test_a_library_is_loaded_for_any_form_of_import(source, library):
    with Runner() as runner, runner.session(tasks=TASKS) as session:
        assert session.run(source) == CellResult(defined=["n"])
        assert session.ask("n").calls[0].value == 0.5
        assert library in runner.launcher.libraries


def test_an_answer_may_import_when_it_is_called():
    with Runner() as runner, runner.session(tasks=TASKS) as session:
        session.run("def noisy(x):\n    from scipy.special import expit\n    return expit(x - 1)")
        assert session.ask("noisy").calls[0].value == 0.5


@pytest.mark.parametrize("way", ["landlock", pytest.param("jail", marks=needs_root), "unconfined"])
def test_a_late_matplotlib_draws_text_with_the_graders_list_of_fonts(way, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    drawing = "import matplotlib.pyplot as plt\nplt.title(r'slope $\\beta$')\nplt.savefig('a.png')\nplt.show()"
    counts = "\nimport os\nn = [len(plt.get_fignums()), os.listdir() == ['a.png'], 'MPLCONFIGDIR' in os.environ]"
    with like_docker(Runner) if way == "jail" else Runner(confined=way == "landlock") as runner:
        assert n_after(runner, "n = 0", drawing + counts) == [0, 1, 0]
    assert list(tmp_path.glob("reglab/matplotlib/fontlist*.json"))


@pytest.mark.parametrize("form", ["import {}", "__import__('{}')"])
def test_loading_counts_against_no_limit(form):
    imports = map(form.format, ["sympy", "scipy.optimize", "scipy.stats", "matplotlib.pyplot"])
    with Runner(Limits(cpu_seconds=0.3, submission_seconds=0.5, memory_mb=20)) as runner:
        assert n_after(runner, *imports, LOADED) == [1, 1, 1]


def test_the_work_before_an_import_is_repeated_with_its_checks_and_files():
    cells = [
        "import numpy as np\nfrom reglab import check\nprint(1, file=open('notes', 'a'), flush=True)",
        "def noisy(x):\n    return np.random.rand() + np.random.default_rng().random()",
        "check('noisy', noisy)",
        # A second definition ends a request, so that the import comes in a later one.
        "n = 0",
        "n = 1",
        "__import__('scipy.optimize')\nn = [noisy(0), len(open('notes').read())]",
    ]
    with Runner() as runner:
        interrupted, straight = n_after(runner, *cells), n_after(runner, *cells)
    assert interrupted == straight
    assert interrupted[1] == 2


def test_asking_for_a_library_again_and_again_buys_no_time():
    asking = "import sys\nsys.meta_path[0]._report('scipy')"
    with Runner() as runner, runner.session() as session:
        assert session.run(asking).stopped == GARBLED


@pytest.mark.parametrize(
    ("cell", "later", "run"),
    [
        ("from scipy import optimize, stats\nn = 1", "", "pass\nn = 1"),
        ("from scipy import optimize, stats", "n = stats.norm.cdf(0)", "from scipy import stats"),
        ("from scipy import optimize, stats", "%time f'{ｓtats.norm}'", "from scipy import stats"),
        ("import matplotlib.pyplot as plt  # for plt.plot", "import matplotlib.pyplot as plt", "pass"),
        ("import sympy as sp, numpy as np", "", "import numpy as np"),
        ("from scipy import stats, statz", "", "from scipy import statz"),
    ],
)
def test_an_import_that_nothing_names_is_left_out(cell, later, run):
    assert without_unused_imports([cell, later])[0] == run


@pytest.mark.parametrize(
    "cell",
    [
        "import sympy as sp\ndef f():\n    return sp.log(2)",
        "import scipy.stats\nscipy.special.expit(0)",
        "from scipy import stats\nn = eval('st' + 'ats')",
        "from scipy import stats as an_exercise",
        "from scipy import stats; n = 1",
        "from scipy import (stats,\n    optimize)",
        "from scipy import stats\nn = (",
        "n = 1\rm = 2\nfrom scipy import stats",
        "text = '''\nfrom scipy import stats\n'''",
        "from scipy.stats import nrom",
    ],
)
def test_an_import_that_could_matter_is_kept(cell):
    assert without_unused_imports([cell], ["an_exercise"]) == [cell]


def test_a_notebook_does_not_wait_for_a_library_that_it_imports_and_never_uses():
    steps = [Step(1, "from scipy import linalg, stats\n1 / 0", own=True), Step(2, "n = linalg.norm([3, 4])", own=True)]
    with Runner() as runner, runner.session(tasks=TASKS) as session:
        run = run_cells(session, steps, ["n"])
        assert runner.launcher.libraries == {"scipy"}
    assert run.answers["n"].result.calls[0].value == 5
    assert run.cells[1].failure == Failure("ZeroDivisionError", "division by zero", 2, "1 / 0", "<module>")


def test_the_libraries_are_guessed_from_the_lines_that_import():
    assert libraries_named(SET_UP) == set(LIBRARIES) - {"matplotlib"}
    assert libraries_named("import numpy  \nstats = 'scipy'") == set()


def test_scipy_loaded_without_its_help_computes_the_same_and_leaves_python_as_it_was():
    source = "[stats.t.ppf(0.9, 4), stats.ttest_1samp([1, 2, 4], 0).pvalue, stats.linregress([1, 2, 4], [1, 3, 2])[0]]"
    with Runner() as runner:
        found = n_after(runner, f"from scipy import stats\nimport inspect\nn = {source} + [len(inspect.getdoc(len))]")
    assert found == pytest.approx([*eval(source, {"stats": stats}), len(len.__doc__)], rel=1e-12)


def test_a_warm_process_that_is_started_for_a_mistyped_command_leaves_nothing_behind(tmp_path):
    command = [sys.executable, "-m", "reglab", "grade", "--no-such-option"]
    done = subprocess.run(command, env=os.environ | {"TMPDIR": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 2 and "No such option" in done.stderr
    deadline = time.monotonic() + 30
    while any(tmp_path.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not any(tmp_path.iterdir())
