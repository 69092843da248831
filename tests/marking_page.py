"""A running `reglab mark`, its page in Chromium, and an unreliable line between the two."""

import contextlib
import http.client
import os
import random
import re
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from browser import PATIENCE


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@contextlib.contextmanager
def marking(course, home, *options):
    """Run `reglab mark`, and give the address that it prints. Leaving stops it, as a TA would."""
    home.mkdir(exist_ok=True)
    private = {name: str(home / name) for name in (f"JUPYTER_{kind}_DIR" for kind in ("CONFIG", "DATA", "RUNTIME"))}
    line = [Path(sys.executable).with_name("reglab"), "mark", "--course", course, "--no-browser", *options]
    with (log := home / "log").open("wb") as output:
        process = subprocess.Popen(line, env=os.environ | private, stdout=output, stderr=output)

    def printed():
        assert process.poll() is None, log.read_text("utf-8")
        return re.search(r"Mark at (http://127\.0\.0\.1:\d+\S*token=\w+)\n", log.read_text("utf-8"))

    try:
        yield eventually(printed)[1]
    finally:
        process.terminate()
        process.wait(PATIENCE)
    assert process.returncode == 0 and "Traceback" not in log.read_text("utf-8"), log.read_text("utf-8")


def open_page(first, address, width=900, height=650):
    """One more TA, with cookies and storage of their own, in the browser that the page `first` belongs to."""
    page = first.context.browser.new_context(viewport={"width": width, "height": height}).new_page()
    page.set_default_timeout(PATIENCE * 1000)
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(error))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(address)
    page.locator(".answer, .decision").wait_for()
    return page


def press(page, *keys, gap=50):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_timeout(gap)


def saved(page):
    page.locator("#saved[data-state=saved]").wait_for()


class Line:
    """A loopback proxy to one server. While `faulty`, it delays, drops and repeats what the page posts."""

    def __init__(self, address, seed=0):
        self.target, self.random = urlsplit(address), random.Random(seed)
        self.faulty = self.down = False
        self.faults, self._repeats = [], []
        line = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                line._carry(self)

            def do_POST(self):
                line._carry(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = self.target._replace(netloc=f"127.0.0.1:{self._server.server_port}").geturl()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def repeat_everything(self):
        """Send once more, newest first, each request that was ever chosen for repeating."""
        for request in reversed(self._repeats):
            self._forward(*request)

    def _forward(self, method, path, body, headers):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.target.port, timeout=PATIENCE)) as server:
            server.request(method, path, body, headers)
            reply = server.getresponse()
            return reply.status, reply.getheaders(), reply.read()

    def _carry(self, handler):
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        request, posted = (handler.command, handler.path, body, dict(handler.headers)), handler.command == "POST"
        kinds = ["none", "none", "delay", "delay", "drop request", "drop reply", "repeat", "repeat"]
        self.faults.append(fault := self.random.choice(kinds) if self.faulty and posted else "none")
        if fault == "drop request" or (self.down and posted):
            return
        if fault == "delay":
            time.sleep(self.random.uniform(0.05, 0.6))
        if fault == "repeat":
            self._repeats.append(request)
            self._forward(*self.random.choice(self._repeats))
        with contextlib.suppress(ConnectionError):
            status, headers, content = self._forward(*request)
            if fault != "drop reply":
                handler.send_response_only(status)
                for header in headers:
                    handler.send_header(*header)
                handler.end_headers()
                handler.wfile.write(content)
