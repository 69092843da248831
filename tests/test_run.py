"""Cells run as they do for the student, and one that hangs or crashes costs only itself."""

import io
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import msgspec
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reglab.checking.calling import plain
from reglab.checking.key import Attempt, Call, Failure, Task
from reglab.errors import Refusal
from reglab.runner.sandbox import Limits, Runner, Stopped, launch
from reglab.runner.sandbox.protocol import Answered, Ask, Checked, Checking, Ran, Run, frame, read_reply

ANSWER = "def double(x):\n    return 2 * x\n"
TASK = Task("function", [{"x": 2.0}, {"x": [1.0, 3.0]}])
TASKS = {"double": TASK, "bad": TASK, "big": TASK, "n": Task("number")}
RIGHT = [4.0, [2.0, 6.0]]
TIGHT = Limits(cpu_seconds=0.4, submission_seconds=3, memory_mb=100, scratch_mb=1, scratch_files=20)
LINUX = sys.platform == "linux"


@pytest.fixture(scope="module")
def runner():
    with Runner(confined=LINUX) as runner:
        yield runner


@pytest.fixture(scope="module")
def tight():
    with Runner(TIGHT, confined=LINUX) as runner:
        yield runner


@pytest.fixture
def session(runner):
    with runner.session(tasks=TASKS) as session:
        yield session


def doubled(session):
    return [call.value for call in session.ask("double").calls]


def value_of_n(session, source):
    """Run a cell that must go well, and give what it left in `n`."""
    result = session.run(source)
    assert (result.failure, result.stopped, result.excused) == (None, None, [])
    return [call.value for call in session.ask("n").calls]


def test_an_answer_is_asked_and_an_unbound_name_is_blank(session):
    assert session.ask("double") == Attempt()
    assert session.run(ANSWER + "import sys\nprint('out')\nprint('err', file=sys.stderr)").defined == ["double"]
    assert doubled(session) == RIGHT


@pytest.mark.parametrize(
    "extra",
    [
        "n = int(input('n? '))\nprint(n + 1)",
        "import sys; sys.exit(1)",
        "exit()",
        "import matplotlib.pyplot as plt\nplt.savefig('figs/a.png')",
        "import not_installed_here\nnot_installed_here.start()",
        "from reglab import practice\nproblem = practice()\nprint(problem.prompt)",
        "quit(0)",
        "%pip install x",
        "!ls",
        "files = !ls\nlen(files)",
        "%matplotlib widget",
        "%matplotlib inline",
        "%no_such_magic 1",
        "%run missing.py",
        "%timeit sum(range(9))",
        "k = 3\n%time total = sum(range(k))\nassert total == 3",
        "len?",
        "breakpoint()",
        "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
        "from IPython.display import Math, clear_output\ndisplay(Math('x'), 1)\nclear_output()",
        "import asyncio\nawait asyncio.sleep(0.001)\nassert await asyncio.to_thread(abs, -1) == 1",
        "import warnings\nwarnings.warn('careful')",
        "print('x' * 200_000_000)",
        "for _ in range(200_000): print('x' * 1000)",
        "import os\nfor _ in range(200): os.write(1, bytes(10**6)); os.write(2, bytes(10**6))",
        "import sys\nprint('\\ud800')\nsys.stdout.close()",
    ],
)
@pytest.mark.parametrize("before", [True, False])
def test_what_stands_beside_an_answer_leaves_it_defined(session, extra, before):
    result = session.run(f"{extra}\n{ANSWER}" if before else ANSWER + extra)
    assert (result.failure, result.stopped) == (None, None)
    assert doubled(session) == RIGHT


@pytest.mark.parametrize(
    "top", ["%%time", "%%timeit -n 5", "%%capture", "%%capture out", "%%unknown", "\n%%time", "# a\n%%time"]
)
def test_a_cell_magic_leaves_the_answer_defined(session, top):
    value_of_n(session, f"{top}\n{ANSWER}")
    assert doubled(session) == RIGHT


def test_a_shell_cell_is_not_run(session, tmp_path):
    assert session.run(f"%%bash\ntouch {tmp_path}/made").failure is None
    assert not list(tmp_path.iterdir())


def test_an_answer_that_prints_200_mb_is_still_asked(session):
    session.run("def double(x):\n    print('x' * 200_000_000)\n    return 2 * x")
    assert doubled(session) == RIGHT


@pytest.mark.parametrize(
    ("source", "kind", "number", "line"),
    [
        ("x = 1\ndef f(:\n    pass", "SyntaxError", 2, "def f(:"),
        ("\n\n!ls\nx = = 1", "SyntaxError", 4, "x = = 1"),
        ("if True:\nx = 1", "IndentationError", 2, "x = 1"),
        ("x = 1\nreturn x", "SyntaxError", 2, "return x"),
        ("\n%pip install x\nfrom os import nothing", "ImportError", 3, "from os import nothing"),
        ("%%time\nx = 1\nx / 0", "ZeroDivisionError", 3, "x / 0"),
        ("%%capture\n1 / 0", "ZeroDivisionError", 2, "1 / 0"),
        ("def f():\r\n    return y\r\nf()", "NameError", 2, "return y"),
        ("raise KeyboardInterrupt('\\ud800')", "KeyboardInterrupt", 1, "raise KeyboardInterrupt('\\ud800')"),
    ],
)
def test_a_failure_names_its_line(session, source, kind, number, line):
    failure = session.run(source).failure
    assert (failure.kind, failure.line_number, failure.line) == (kind, number, line)


def test_a_failure_in_an_ask_names_its_line(session):
    session.run("def double(x):\n    return 2 * y")
    assert session.ask("double").calls[0].failure.line == "return 2 * y"


@given(st.text(st.sampled_from("%!?x=(\"'\\\n\r\t \0\ud800é"), max_size=12))
def test_no_text_stops_a_child(runner, source):
    with runner.session(tasks=TASKS) as session:
        assert session.run(source).stopped is None


@pytest.mark.parametrize(
    "cells",
    [
        ["from scipy import signal, io\nassert signal.convolve([1], [2]) == 2"],
        ["import pandas as pd\npd.DataFrame({'x': [1]}).to_csv('a.csv')\npd.read_csv('a.csv').describe()"],
        ["import statsmodels.api as sm\nsm.OLS([*range(30)], [1] * 30).fit().summary()"],
        ["import matplotlib.pyplot as plt\nplt.title('$b^2$')\nplt.savefig('a')\nplt.savefig('a.pdf')"],
        ["import concurrent.futures as c\nassert sum(c.ThreadPoolExecutor(16).map(abs, range(99))) == 4851"],
        ["import ipywidgets\nipywidgets.interact(lambda x: x, x=(0, 3))"],
        ["%%writefile mine.py\nvalue = 3", "import mine, shutil\nshutil.copy('mine.py', 'copy.py')"],
        ["import tempfile\nwith tempfile.TemporaryDirectory() as d: open(d + '/a', 'w').close()"],
        ["import importlib.metadata as m\nm.version('numpy')"],
        ["import sqlite3\nsqlite3.connect('a').execute('vacuum')"],
        ["from __future__ import annotations", "def f(x: Unknown): pass"],
        ["import pickle\nclass A: pass\npickle.loads(pickle.dumps(A()))"],
        ["def f(): pass", "import inspect\nassert 'pass' in inspect.getsource(f)"],
        ["  x = 1\n  y = 2", "x + y", "assert _ == 3", "ls", "pip install x", ""],
        ["x = 1", "%reset -f", "assert 'x' not in dir()\nexit(0)"],
        ["%%capture out\nprint(1)", "assert out.stdout == '1\\n'"],
    ],
)
def test_what_works_under_run_all_works_here(session, cells):
    for cell in cells:
        value_of_n(session, cell)


def test_checks_hints_and_explorables_do_nothing(session):
    source = (
        "from reglab import check, data, explore, hint, practice, progress, solution\n"
        "check('a', 1); hint('a'); progress(); solution('a'); check(practice(), 1); explore.anything(1, b=2)"
    )
    assert value_of_n(session, source + "\nn = 1") == [1]


def test_the_data_sets_load(session):
    source = """
import inspect
from reglab import data
loaders = [f for name, f in vars(data).items() if inspect.isfunction(f) and name[0] != "_"]
n = len([f() for f in loaders if not inspect.signature(f).parameters])
"""
    assert value_of_n(session, source)[0] > 0


def test_a_spent_budget_stops_every_later_request():
    with Runner(Limits(submission_seconds=0.3), confined=LINUX) as runner, runner.session(tasks=TASKS) as session:
        session.run(ANSWER)
        assert session.run("while True: pass").stopped.reason == "budget"
        assert session.run("1").stopped.reason == session.ask("double").reason == "budget"


def test_a_regrade_repeats(runner, tight):
    source = (
        "import random, numpy as np\nn = random.random(), np.random.rand(), hash('a'), np.random.default_rng().random()"
    )
    with runner.session(tasks=TASKS) as first, tight.session(tasks=TASKS) as second:
        assert value_of_n(first, source) == value_of_n(second, source)


def test_sessions_run_side_by_side_and_leave_nothing(runner):
    def grade(number):
        with runner.session(tasks=TASKS) as session:
            session.run(f"assert 'n' not in dir()\nn = {number}\nopen('file', 'x').close()")
            return session.ask("n").calls[0].value

    descriptors = psutil.Process().num_fds() if LINUX else 0
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(grade, range(20))) == list(range(20))
    assert list(Path(runner.launcher.setup.folder).iterdir()) == [runner.launcher.log.parent]
    assert not LINUX or psutil.Process().num_fds() <= descriptors


GARBLE = "import os\nfor fd in range(3, 30):\n    try: os.write(fd, {})\n    except OSError: pass"
DISASTERS = [
    ("while True: pass", "timeout"),
    ("9 ** 9 ** 8", "timeout"),
    ("import time; time.sleep(1000)", "timeout"),
    ("import signal\nsignal.pthread_sigmask(0, signal.valid_signals())\nwhile True: pass", "timeout"),
    ("import os; os._exit(0)", "crash"),
    ("import ctypes; ctypes.string_at(0)", "crash"),
    ("import os; os.closerange(3, 99)\nwhile True: pass", "crash"),
    ("global hoard; hoard = []\nwhile True: hoard.append(bytearray(10**7))", "memory"),
    ("import numpy; numpy.ones(10**11)", "memory"),
    ("open('big', 'wb').write(bytes(3 * 2**20))", "limit"),
    ("for n in range(50): open(str(n), 'w').close()", "limit"),
    ("import os\nfor n in range(1500): os.mkdir('d', 0o700); os.chdir('d')", "limit"),
    (GARBLE.format(r"b'\0\0\0\1\xc1'"), "crash"),
    (GARBLE.format(r"b'\xff' * 9"), "limit"),
    (GARBLE.format(r"b'\0\1\0\0'"), "timeout"),
]


@pytest.mark.skipif(not LINUX, reason="some of these limits are kept only on Linux")
@pytest.mark.parametrize(("disaster", "reason"), DISASTERS)
@pytest.mark.parametrize("in_function", [False, True])
def test_a_disaster_costs_only_its_cell_or_call(tight, disaster, reason, in_function):
    with tight.session(tasks=TASKS) as session:
        session.run(ANSWER + "1 / 0")
        if in_function:
            session.run("def bad(x):\n    " + disaster.replace("\n", "\n    "))
            stopped = session.ask("bad")
        else:
            stopped = session.run(disaster).stopped
        assert stopped.reason == reason
        assert doubled(session) == RIGHT
    assert list(Path(tight.launcher.setup.folder).iterdir()) == [tight.launcher.log.parent]


CELLS = st.sampled_from(
    [ANSWER, "double = ...", "n = 1", "n += 1", "1 / 0", "import os; os._exit(0)", "big = bytearray(10**9)"]
    + [f"from reglab import check\ncheck({name!r}, {name})" for name in ("double", "n")]
    + ["def double(x):\n    import os; os._exit(0)", "open('f', 'wb').write(bytes(2**20 + 1))"]
)


@settings(max_examples=25)
@given(cells=st.lists(CELLS, max_size=8))
def test_cells_that_are_run_ahead_end_as_if_run_one_at_a_time(tight, cells):
    with tight.session(tasks=TASKS) as ahead, tight.session(tasks=TASKS) as singly:
        assert list(ahead.run_all(cells, TASKS)) == [singly.run(cell, TASKS) for cell in cells]
        assert ahead.ask("n") == singly.ask("n")


def test_a_cell_that_is_too_slow_to_run_ahead_keeps_its_whole_allowance(runner, monkeypatch):
    monkeypatch.setattr("reglab.runner.sandbox.session.RUN_AHEAD_SECONDS", 0.1)
    with runner.session(tasks=TASKS) as session:
        cells = list(session.run_all(["n = 1", "import time; time.sleep(0.4); n += 1", "n += 1"]))
        assert not any(cell.stopped or cell.failure for cell in cells)
        assert session.ask("n").calls == [Call(3.0)]


@pytest.mark.skipif(not LINUX, reason="only Linux shows a deleted file")
def test_deleted_files_count_against_scratch(tight):
    source = (
        "import tempfile, time\nheld = [tempfile.TemporaryFile(buffering=0) for _ in range(3)]\n"
        "for file in held: file.write(bytes(2**19))\ntime.sleep(9)"
    )
    with tight.session(tasks=TASKS) as session:
        assert session.run(source).stopped.reason == "limit"


def test_threads_and_results_are_capped(session):
    source = "import threading, time\nfor _ in range(80): threading.Thread(target=time.sleep, args=[99]).start()"
    assert session.run(source + "\ntime.sleep(9)").stopped.reason == "limit"
    session.run("import numpy as np\ndef big(x): return [np.ones(150_000)] * 5")
    assert session.ask("big").reason == "limit"


@pytest.mark.slow
def test_several_endless_loops_leave_time_for_the_rest():
    with Runner(Limits(cpu_seconds=2, submission_seconds=7), confined=LINUX) as runner:
        with runner.session(tasks=TASKS) as session:
            session.run(ANSWER)
            assert [session.run("while True: pass").stopped.reason for _ in range(4)] == ["timeout"] * 4
            assert doubled(session) == RIGHT
            reasons = [session.run("while True: pass").stopped.reason for _ in range(3)]
            assert reasons[-1] == session.ask("double").reason == "budget"
        with runner.session(tasks=TASKS) as session:
            assert value_of_n(session, "n = 1") == [1]


def test_a_cell_that_fails_only_when_replayed_is_dropped(tmp_path):
    with Runner(confined=False) as runner, runner.session(tasks=TASKS) as session:
        mark = str(tmp_path / "mark")
        value_of_n(session, f"import os\nif os.path.exists({mark!r}): os._exit(1)\nos.mkdir({mark!r})")
        session.run(ANSWER)
        assert session.run("os._exit(1)").stopped.reason == "crash"
        assert doubled(session) == RIGHT


def test_without_fork_each_child_is_a_fresh_interpreter(monkeypatch):
    monkeypatch.setattr(launch, "CAN_FORK", False)
    monkeypatch.setenv("MARKER_OF_THE_TA", "1")
    with (
        Runner(replace(TIGHT, submission_seconds=30), confined=False) as runner,
        runner.session(tasks=TASKS) as session,
    ):
        assert type(runner.launcher) is launch.Launcher
        source = "import os\nos.write(1, b'raw')\n!ls\nn = 'MARKER_OF_THE_TA' in os.environ\n"
        assert value_of_n(session, source + ANSWER) == [0]
        assert session.run("while True: pass").stopped.reason == "timeout"
        assert session.run("import time\nx = b'x' * 150_000_000\ntime.sleep(9)").stopped.reason == "memory"
        assert doubled(session) == RIGHT


@pytest.mark.skipif(not LINUX, reason="there is a warm process only on Linux")
def test_losing_the_warm_process_is_not_blamed_on_a_student():
    with Runner() as runner, runner.session(tasks=TASKS) as session:
        session.run(ANSWER)
        runner.launcher.warm.kill()
        runner.launcher.warm.wait()
        for _ in range(2):
            with pytest.raises(Refusal, match="Run the command again"):
                session.run("while True: pass")


@pytest.mark.parametrize("fork", [True, False] if LINUX else [False])
def test_a_killed_grader_leaves_nothing_running(fork, tmp_path):
    busy = f"open({str(tmp_path / 'busy')!r}, 'w')\nwhile True: pass"
    script = (
        f"from reglab.runner.sandbox import Runner, launch\nlaunch.CAN_FORK = {fork}\n"
        f"Runner(confined=False).session().run({busy!r})"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as grader:
        while not (tmp_path / "busy").exists():
            assert grader.poll() is None
            time.sleep(0.02)
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    assert family
    _, alive = psutil.wait_procs(family, timeout=20)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


REQUESTS = st.sampled_from([Run("x", ["n"]), Ask("double")])
REPLIES = st.sampled_from(
    [
        Ran(
            Failure("NameError", "y", 2, "y", "f"), defined=["n"], checks={"n": Checked(1, Attempt([Call(1.0)]), True)}
        ),
        Answered(Attempt([Call([1.0, {"a": None}], changed=["x"]), Call("b")], "x^2")),
    ]
)
VALUES = st.recursive(
    st.none() | st.floats(allow_nan=False) | st.text(max_size=3) | st.integers(0, 9) | st.binary(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2) | st.none(), inner),
    max_leaves=8,
)


def assert_read_safely(data, request):
    reply = read_reply(io.BytesIO(data), request, TASKS, Limits())
    assert isinstance(reply, Stopped | (Ran | Checking if isinstance(request, Run) else Answered))
    return reply


@given(st.binary(max_size=60), st.booleans(), REQUESTS)
def test_noise_is_a_stop(noise, framed, request_):
    header = len(noise).to_bytes(4) if framed else b""
    assert isinstance(assert_read_safely(header + noise, request_), Stopped)


@given(REPLIES, REQUESTS, st.binary(min_size=1, max_size=3))
def test_a_reply_damaged_anywhere_is_read_or_stopped(reply, request_, damage):
    data = frame(reply)
    for at in range(len(data)):
        assert_read_safely(data[:at] + damage + data[at + len(damage) :], request_)
        assert isinstance(assert_read_safely(data[:at], request_), Stopped)


@given(VALUES)
def test_only_plain_values_get_through_and_all_of_them_do(value):
    def read(value):
        return assert_read_safely(frame(Answered(Attempt([Call(value)]))), Ask("n"))

    assert read(plain(value)).attempt.calls[0].value == plain(value)
    assert isinstance(read(value), Stopped) == (repr(plain(value)) != repr(value))


@pytest.mark.parametrize(
    "calls",
    [
        [Call(1.0)],
        [Call(msgspec.Raw(b"\x91" * 100_000 + b"\xc0"))] * 2,
        [Call(msgspec.msgpack.Ext(1, b"x"))] * 2,
        [Call(msgspec.Raw(b"\xdd\xff\xff\xff\xff"))] * 2,
        [Call(msgspec.Raw(b"\x81\x80\xc0"))] * 2,
    ],
)
def test_a_forged_attempt_of_the_wrong_shape_is_a_stop(calls):
    assert isinstance(assert_read_safely(frame(Answered(Attempt(calls))), Ask("double")), Stopped)


def test_a_blocked_cell_times_out_where_no_process_is_said_to_sleep(tight, monkeypatch):
    status = psutil.Process.status
    with tight.session() as session:
        session.run("import time")
        # As psutil reports things on Windows.
        monkeypatch.setattr(psutil, "WINDOWS", True)
        monkeypatch.setattr(psutil.Process, "status", lambda process: status(process).replace("sleeping", "running"))
        assert session.run("time.sleep(30)").stopped.reason == "timeout"
