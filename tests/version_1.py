"""The first release, taken from the repository's history."""

import io
import os
import subprocess
import sysconfig
import tarfile
import venv

from worked import ROOT


def install_version_1(home):
    """Gives a function that runs that release, with this environment's libraries, and returns what it printed."""
    archive = subprocess.run(["git", "archive", "0ff6099"], cwd=ROOT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(home / "release", filter="data")
    venv.create(home / "env", symlinks=True)
    (packages,) = home.glob("env/lib/*/site-packages")
    (packages / "release.pth").write_text(f"{home / 'release' / 'helpers'}\n{sysconfig.get_path('purelib')}\n")

    def run(*arguments, script="from reglab.cli import app; app()", statuses=(0, 1)):
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        line = [home / "env" / "bin" / "python", "-c", f"import sys; sys.modules['rfc3987_syntax'] = None\n{script}"]
        done = subprocess.run([*line, *arguments], env=os.environ | {"PATH": path}, capture_output=True, text=True)
        assert done.returncode in statuses and "Traceback" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    return run
