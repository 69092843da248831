"""The container's first program: check what it was given, then run `reglab` as the owner of the mounted folder."""

import os
import pwd
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from zoneinfo import available_timezones

from reglab.errors import Refusal
from reglab.runner.sandbox import jail, linux

WORK = Path("/work")
NOT_PATHS = ("--column", "--due", "--accept", "--url", "--hub")
MKNOD = 27


def reglab_arguments(given: list[str], work: Path) -> list[str]:
    """The arguments as `reglab` needs them in here. A path outside `work` would vanish with the container."""
    arguments: list[str] = []
    for word in given:
        arguments += word.split("=", 1) if word.startswith("--") else [word]
    for place, word in enumerate(arguments):
        if place and arguments[place - 1] in NOT_PATHS:
            continue
        # PowerShell completes a name as .\course\, which on Linux would name a new folder.
        arguments[place] = path = word.replace("\\", "/")
        if PureWindowsPath(path).drive or path.startswith("~") or not (work / path).resolve().is_relative_to(work):
            raise Refusal(f"The container sees only the folder that you run it in. Give {word} as a path inside that.")
    if arguments[:1] == ["mark"]:
        # Docker forwards a published port to the container's outer address, not to its loopback.
        arguments[1:1] = ["--no-browser", "--ip", "0.0.0.0", "--port", "8888"]
    return arguments


def require_time_zone(name: str) -> None:
    """A container's clock is in UTC, in which due dates and some downloads' times would be misread."""
    if name not in available_timezones():
        raise Refusal("Give your time zone before the image's name, as in -e TZ=Europe/Paris or -e TZ=America/Chicago.")


def as_owner_of(folder: Path) -> list[str]:
    """The start of a command that runs as the folder's owner, with only those powers of root that a jail needs."""
    status = folder.stat()
    if os.geteuid() != 0:
        return []
    # nbgrader asks for the user's name.
    if status.st_uid not in {user.pw_uid for user in pwd.getpwall()}:
        subprocess.run(["useradd", "--no-log-init", "--uid", str(status.st_uid), "ta"], check=True, capture_output=True)
    wanted = jail.CAPABILITIES | {"mknod": MKNOD}
    kept = ",".join(["-all", *(f"+{name}" for name, bit in wanted.items() if linux.capabilities() >> bit & 1)])
    owner = [f"--reuid={status.st_uid}", f"--regid={status.st_gid}", "--clear-groups"]
    return ["setpriv", *owner, f"--inh-caps={kept}", f"--ambient-caps={kept}"]


def main(given: list[str]) -> None:
    """Replace this process with `reglab`."""
    if not WORK.is_mount():
        raise Refusal('Nothing would be kept. Mount your folder, with -v "${PWD}:/work" before the image\'s name.')
    require_time_zone(os.environ.get("TZ", ""))
    arguments = reglab_arguments(given, WORK)
    command = [*as_owner_of(WORK), "reglab", *arguments]
    os.execvp(command[0], command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Refusal as refusal:
        print(f"reglab: {refusal}", file=sys.stderr)
        sys.exit(2)
