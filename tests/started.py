"""A running `reglab start`, for tests that talk to its server."""

import json
import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.request import Request, urlopen

from browser import PATIENCE


@contextmanager
def started(reglab, home, *arguments):
    """Run the command `reglab` in `home`. Gives the address that it printed, and a function that reads its API."""
    private = {name: str(home / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")}
    command = [*reglab, "start", "--no-browser", *arguments]
    with (log := home / "log").open("wb") as output:
        process = subprocess.Popen(command, cwd=home, env=os.environ | private, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (printed := re.search(r"(http://127\.0\.0\.1:\d+)\S*token=(\w+)\n", log.read_text("utf-8"))):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")
            time.sleep(0.1)

        # The address is printed a moment before the server listens.
        while True:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", int(printed[1].rpartition(":")[2]))):
                    break
            assert process.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")
            time.sleep(0.1)

        def api(path):
            request = Request(f"{printed[1]}/api/{path}", headers={"Authorization": f"token {printed[2]}"})
            with urlopen(request, timeout=PATIENCE) as response:
                return json.load(response)

        yield printed[0].strip(), api
    finally:
        process.terminate()
        process.wait(PATIENCE)
