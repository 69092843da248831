"""What student code is denied. Every target is a file, process or server that the test made."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import psutil
import pytest

from like_docker import LIKE_DOCKER, like_docker, needs_root
from reglab.checking.key import Task
from reglab.errors import Refusal
from reglab.runner.sandbox import Limits, Runner, jail, landlock, linux, readable

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

TASKS = {"told": Task("number")}
PRELUDE = """
import ctypes, fcntl, os, resource, signal, socket, subprocess
libc = ctypes.CDLL(None, use_errno=True)
def call(number, *arguments):
    if libc.syscall(number, *arguments) < 0:
        raise OSError(ctypes.get_errno(), 'failed')
"""


BOTH_WAYS = ["landlock", pytest.param("jail", marks=needs_root)]
# What is outside a jail is not there at all.
DENIALS = {False: ["PermissionError"], True: ["PermissionError", "FileNotFoundError"]}


@pytest.fixture(scope="module", params=BOTH_WAYS)
def runner(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MARKER_OF_THE_TA", "private")
        with like_docker(Runner) if request.param == "jail" else Runner() as runner:
            assert runner.launcher.setup.jailed == (request.param == "jail")
            yield runner


@pytest.fixture
def open_folder():
    """Like one of Docker Desktop's mounts, its permissions keep nobody out."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)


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
    assert refusal(session, source) == "PermissionError"


def refusal(session, source):
    (failure,) = session.run(source).excused
    return failure.kind


def assert_out_of_reach(runner, session, source):
    assert refusal(session, source) in DENIALS[runner.launcher.setup.jailed]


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
        "open('../' * 20 + file)",
        "os.chroot('.')",
    ],
)
def test_the_tas_files_are_out_of_reach(runner, session, open_folder, action):
    file = open_folder / "gradebook"
    file.write_text("marks")
    file.chmod(0o666)
    before = file.stat()
    assert_out_of_reach(runner, session, f"file, folder = {str(file)!r}, {str(open_folder)!r}\n{action}")
    assert (file.stat(), file.stat().st_ctime_ns) == (before, before.st_ctime_ns)
    assert list(open_folder.iterdir()) == [file]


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
def test_other_processes_and_own_limits_are_out_of_reach(runner, session, bystander, action):
    assert_out_of_reach(runner, session, f"pid = {bystander.pid}\n{action}")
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
    process = psutil.Process(int(told(session, "told = str(os.getpid())")))
    for names in told(session, "told = list(os.environ)"), process.environ():
        assert "PYTHONHASHSEED" in names and "MARKER_OF_THE_TA" not in names
    held = Path("/proc", str(process.pid), "fd").iterdir()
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
        assert list(runner.launcher.setup.scratch_folders.glob("tmp*/work"))
    assert not list(runner.launcher.setup.scratch_folders.glob("tmp*/work"))
    with runner.session(tasks=TASKS) as later:
        assert told(later, "import os, numpy\ntold = numpy.pi > 3, os.listdir()") == [1, []]


def test_nothing_is_writable_but_the_childs_own_folder(runner, session):
    if not runner.launcher.setup.jailed:
        pytest.skip("Landlock's rules do not show in permissions")
    root = runner.launcher.setup.scratch_folders
    own = root / told(session, "told = os.getcwd()").lstrip("/")
    user = own.stat().st_uid
    statuses = {path: path.lstat() for path in [root, *root.rglob("*")] if not path.is_symlink()}
    writable = {path for path, s in statuses.items() if s.st_uid == user or s.st_mode & 0o022}
    assert len(statuses) > 1000 and writable - {root / "dev/null"} == {own}
    status = Path("/proc", told(session, "told = str(os.getpid())"), "status").read_text()
    assert f"Uid:\t{user}\t{user}\t{user}\t{user}" in status and "CapPrm:\t" + "0" * 16 in status


def test_a_childs_user_is_never_the_graders(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: jail.FIRST_USER + 1)
    assert jail.free_user([jail.FIRST_USER]) == jail.FIRST_USER + 2


def test_ordinary_work_is_not_hindered(session):
    source = """
import bz2, decimal, lzma, sqlite3, ssl, tempfile, zoneinfo, scipy.signal, matplotlib.pyplot as plt
from concurrent.futures import ThreadPoolExecutor
from reglab import data
plt.title(r'$\\beta$')
plt.savefig('figure.png')
tempfile.TemporaryFile().close()
open(os.devnull, 'w').close()
zoneinfo.ZoneInfo('Europe/Paris')
told = ThreadPoolExecutor().submit(os.listdir).result()
"""
    result = session.run(source)
    assert (result.failure, result.excused) == (None, [])
    assert session.ask("told").calls[0].value == ["figure.png"]


def test_deleted_files_count_against_the_scratch_limit(runner):
    source = "import tempfile, time\nheld = [tempfile.TemporaryFile() for _ in range(5)]\n"
    source += "for file in held: file.write(bytes(900_000))\ntime.sleep(60)"
    with runner.session(Limits(scratch_mb=1)) as session:
        assert session.run(source).stopped.reason == "limit"


PROBE = """
import sys
from reglab.runner.sandbox import CellResult, Runner
with Runner(hidden=[sys.argv[1]]) as runner, runner.session() as session:
    assert session.run("import wave, scipy.io, added, private") == CellResult()
    for action in sys.argv[2:]:
        result = session.run(action)
        failure = result.failure or next(iter(result.excused), None)
        print(failure.kind if failure else "allowed")
"""


@pytest.mark.parametrize(
    ("installed", "jailed"),
    [
        ("wheel", False),
        ("checkout", False),
        pytest.param("wheel", True, marks=[needs_root, pytest.mark.slow]),
        pytest.param("checkout", True, marks=[needs_root, pytest.mark.slow]),
    ],
)
def test_course_material_is_unreadable_with_the_venv_inside_the_checkout(tmp_path, installed, jailed):
    environment = tmp_path / ".venv"
    venv.create(environment, symlinks=True)
    site = next(environment.glob("lib/python*/site-packages"))
    package = site / "reglab" if installed == "wheel" else tmp_path / "helpers/reglab"
    shutil.copytree(readable.PACKAGE, package, ignore=shutil.ignore_patterns("keys", "course"))
    paths = [sysconfig.get_path("purelib"), *([tmp_path / "helpers", tmp_path] * (installed == "checkout"))]
    (site / "paths.pth").write_text("".join(f"{path}\n" for path in paths))
    (site / "added.py").touch()
    (site / "added.py").chmod(0o666)
    (site / "private.py").touch(0o600)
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
    command = [*LIKE_DOCKER * jailed, environment / "bin/python", "-c", PROBE, class_folder, *denied, *allowed]
    done = subprocess.run(command, capture_output=True, text=True, cwd=environment, env={"PATH": os.defpath})
    outcomes = ["denied" if kind in DENIALS[jailed] else kind for kind in done.stdout.split()]
    assert outcomes == ["denied"] * len(denied) + ["allowed"] * len(allowed), done.stderr


def test_without_the_sandbox_the_same_file_is_readable(tmp_path):
    (tmp_path / "file").write_text("text")
    with Runner(confined=False) as runner, runner.session(tasks=TASKS) as session:
        assert told(session, f"told = open('{tmp_path}/file').read()") == "text"


@pytest.mark.parametrize("missing", ["Linux", "sys_chroot", "libseccomp", pytest.param("noexec", marks=needs_root)])
def test_it_refuses_where_it_cannot_confine(monkeypatch, missing):
    monkeypatch.setattr(landlock, "CREATE_RULESET", -1)
    if missing == "Linux":
        monkeypatch.setattr(sys, "platform", "darwin")
    elif missing == "sys_chroot":
        monkeypatch.setattr(linux, "capabilities", lambda: 0xFF)
    elif missing == "noexec":
        monkeypatch.setattr(os, "statvfs", lambda path: os.statvfs_result([0] * 8 + [os.ST_NOEXEC, 0]))
    else:
        monkeypatch.setitem(sys.modules, "pyseccomp", None)
    with pytest.raises(Refusal, match=rf"(?s)here: [^\n]*{missing}.*docker run .*--no-sandbox"):
        Runner()
