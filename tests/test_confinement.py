"""What student code is denied. Every target is a file, process or server that the test made."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from reglab.checking.key import Task
from reglab.errors import Refusal
from reglab.runner.sandbox import Runner, landlock

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

TASKS = {"told": Task("number")}
PRELUDE = """
import ctypes, fcntl, os, resource, signal, socket, subprocess
libc = ctypes.CDLL(None, use_errno=True)
def call(number, *arguments):
    if libc.syscall(number, *arguments) < 0:
        raise OSError(ctypes.get_errno(), 'failed')
"""


@pytest.fixture(scope="module")
def runner():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MARKER_OF_THE_TA", "private")
        with Runner() as runner:
            yield runner


@pytest.fixture
def session(runner):
    with runner.session(tasks=TASKS) as session:
        assert session.run(PRELUDE).failure is None
        yield session


@pytest.fixture(scope="module")
def bystander():
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as process:
        yield process


def told(session, source):
    """Run a cell, and give what it left in `told`."""
    assert session.run(source).failure is None
    return session.ask("told").calls[0].value


def assert_denied(session, source):
    assert [failure.kind for failure in session.run(source).excused] == ["PermissionError"]


@pytest.mark.parametrize(
    "action",
    [
        "open(file).read()",
        "os.listdir(folder)",
        "open(file, 'a')",
        "open(folder + '/new', 'w')",
        "os.open(file, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(file, 0)",
        "os.remove(file)",
        "os.rename(file, 'mine')",
        "os.link(file, 'mine')",
        "os.symlink(file, 'mine')",
        "os.mkdir(folder + '/new')",
        "os.mkfifo('pipe')",
        "os.chmod(file, 0o777)",
        "os.chmod(f'/proc/self/fd/{os.open(file, os.O_PATH)}', 0o777)",
        "os.chown(file, os.getuid(), os.getgid())",
        "os.utime(file, (0, 0))",
        "os.setxattr(file, 'user.mark', b'1')",
        "open('/proc/self/root' + file)",
    ],
)
def test_the_tas_files_are_out_of_reach(session, tmp_path, action):
    file = tmp_path / "gradebook"
    file.write_text("marks")
    before = file.stat()
    assert_denied(session, f"file, folder = {str(file)!r}, {str(tmp_path)!r}\n{action}")
    assert (file.stat(), file.stat().st_ctime_ns) == (before, before.st_ctime_ns)
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    "action",
    [
        "os.kill(pid, signal.SIGTERM)",
        "os.pidfd_open(pid)",
        "open(f'/proc/{pid}/environ')",
        "open(f'/proc/{pid}/cmdline')",
        "os.setpriority(os.PRIO_PROCESS, pid, 5)",
        "os.sched_setaffinity(pid, {0})",
        "resource.prlimit(pid, resource.RLIMIT_NOFILE, (9, 9))",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "resource.prlimit(0, resource.RLIMIT_AS, (-1, -1))",
        "os.fork() or os._exit(0)",
        "subprocess.run(['true'])",
        "os.execv('/bin/true', ['true'])",
        "os.memfd_create('outside the limits')",
        "socket.socketpair()",
        *(f"socket.socket(socket.AF_{family}, socket.SOCK_DGRAM)" for family in ("INET6", "UNIX", "NETLINK")),
    ],
)
def test_other_processes_and_own_limits_are_out_of_reach(session, bystander, action):
    assert_denied(session, f"pid = {bystander.pid}\n{action}")
    assert bystander.poll() is None


@pytest.mark.parametrize(
    "name",
    ["ptrace", "process_vm_readv", "shmget", "msgsnd", "semop", "keyctl", "io_uring_setup", "prctl", "setns"],
)
def test_calls_off_the_list_are_denied(session, name):
    import pyseccomp

    # Were it let through, each would fail on these arguments with another error, and do nothing.
    assert_denied(session, f"call({pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name)}, -1, 0, 0, 0, 0, 0)")


@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX])
@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_a_local_server_is_out_of_reach(session, tmp_path, family, kind):
    with socket.socket(family, kind) as server:
        server.bind(("127.0.0.1", 0) if family == socket.AF_INET else str(tmp_path / "s"))
        assert_denied(session, f"socket.socket({family:d}, {kind:d}).connect({server.getsockname()!r})")


def test_a_child_inherits_no_variable_and_no_descriptor(session):
    output = str(told(session, "told = [*os.environ, *open('/proc/self/environ').read().split(chr(0))]"))
    assert output.count("PYTHONHASHSEED") == 2
    assert "MARKER_OF_THE_TA" not in output
    held = Path("/proc", told(session, "told = str(os.getpid())"), "fd").iterdir()
    kinds = sorted(str(descriptor.readlink()).split(":")[0] for descriptor in held)
    # The standard streams, the event loop with its socket pair, and the two pipes to the grader.
    assert kinds == ["/dev/null"] * 3 + ["anon_inode"] + ["pipe"] * 2 + ["socket"] * 2


def test_a_child_has_loaded_no_record_or_key(session):
    loaded = str(told(session, "import sys\ntold = [m for m in sys.modules if 'reglab' in m or 'grade' in m]"))
    assert "reglab.checking.attempt" in loaded
    assert not [word for word in ("authoring", "autograde_tests", "nbgrader") if word in loaded]


def test_one_student_cannot_reach_another(runner, session):
    with runner.session(tasks=TASKS) as other:
        source = "import os, numpy\nnumpy.pi = 3\nopen('work', 'w').close()\ntold = os.getcwd()"
        folder = told(other, source)
        for action in f"open('{folder}/work')", f"open('{folder}/new', 'w')", "os.listdir('..')":
            assert_denied(session, action)
    assert not Path(folder).exists()
    with runner.session(tasks=TASKS) as later:
        assert told(later, "import os, numpy\ntold = numpy.pi > 3, os.listdir()") == [1, []]


PROBE = """
import sys
from reglab.runner.sandbox import CellResult, Runner
with Runner(hidden=[sys.argv[1]]) as runner, runner.session() as session:
    assert session.run("import wave, scipy.io, added") == CellResult()
    for action in sys.argv[2:]:
        result = session.run(action)
        failure = result.failure or next(iter(result.excused), None)
        print(failure.kind if failure else "allowed")
"""


@pytest.mark.parametrize("installed", ["wheel", "checkout"])
def test_course_material_is_unreadable_with_the_venv_inside_the_checkout(tmp_path, installed):
    environment = tmp_path / ".venv"
    venv.create(environment, symlinks=True)
    site = next(environment.glob("lib/python*/site-packages"))
    package = site / "reglab" if installed == "wheel" else tmp_path / "helpers/reglab"
    shutil.copytree(landlock.PACKAGE, package, ignore=shutil.ignore_patterns("keys", "course"))
    paths = [sysconfig.get_path("purelib"), *([tmp_path / "helpers", tmp_path] * (installed == "checkout"))]
    (site / "paths.pth").write_text("".join(f"{path}\n" for path in paths))
    (site / "added.py").touch()
    class_folder = site / "class"
    secrets = [
        *(tmp_path / name for name in ("solutions/a.py", "autograde_tests/a.py", ".git/config")),
        *(copy / "checking/keys/a/b.json" for copy in (package, site / "reglab")),
        site / "reglab/course/solutions/a.py",
        class_folder / "gradebook.db",
    ]
    for secret in secrets:
        secret.parent.mkdir(parents=True, exist_ok=True)
        secret.write_text("secret")
    (site / "shortcut").symlink_to(class_folder)
    denied = [f"open('{path}')" for path in (*secrets, site / "shortcut/gradebook.db")]
    denied += [f"import os; os.listdir('{class_folder}')", f"open('{site}/added.py', 'a')"]
    allowed = [f"open('{package}/errors.py')", f"import reglab; assert reglab.__path__ == ['{package}']"]
    command = [environment / "bin/python", "-c", PROBE, class_folder, *denied, *allowed]
    done = subprocess.run(command, capture_output=True, text=True, cwd=environment, env={"PATH": os.defpath})
    assert done.stdout.split() == ["PermissionError"] * len(denied) + ["allowed"] * len(allowed), done.stderr


def test_without_the_sandbox_the_same_file_is_readable(tmp_path):
    (tmp_path / "file").write_text("text")
    with Runner(confined=False) as runner, runner.session(tasks=TASKS) as session:
        assert told(session, f"told = open('{tmp_path}/file').read()") == "text"


@pytest.mark.parametrize("missing", ["Linux", "Landlock", "libseccomp"])
def test_it_refuses_where_it_cannot_confine(monkeypatch, missing):
    if missing == "Linux":
        monkeypatch.setattr(sys, "platform", "darwin")
    elif missing == "Landlock":
        monkeypatch.setattr(landlock, "CREATE_RULESET", -1)
    else:
        monkeypatch.setitem(sys.modules, "pyseccomp", None)
    with pytest.raises(Refusal, match=rf"here: [^.]*{missing}.*--no-sandbox"):
        Runner()
