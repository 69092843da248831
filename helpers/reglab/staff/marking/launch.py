"""Serve the marking page and Formgrader, and bring the results up to date when the server stops."""

import contextlib
from pathlib import Path

from traitlets.config import Config

from reglab.errors import Refusal
from reglab.staff.course_folder import Course, open_course
from reglab.staff.marking.actions import update_results
from reglab.staff.results.publish import Summary


def mark(
    folder: Path,
    browser: bool,
    only_publish: bool,
    ip: str = "127.0.0.1",
    port: int | None = None,
    confined: bool = True,
) -> Summary:
    """Let TAs mark until the command is stopped, and then publish."""
    folder = folder.expanduser().resolve()
    if not only_publish:
        # Formgrader reads the nbgrader_config.py of the working directory.
        with open_course(folder, create=False, lock=False) as course, contextlib.chdir(folder):
            if not any(map(course.book.students, course.book.assignment_names())):
                raise Refusal(f"{folder} holds no submissions. Run `reglab grade` on a download first.")
            try:
                _serve(course, browser, ip, port, confined)
            except SystemExit:
                # Jupyter has said why. Its status, 1, would here mean that the work was done.
                raise Refusal("The marking page could not be served. Try another --ip or --port.") from None
        print("Updating the results. If this is cut short, run `reglab mark` again with --publish.", flush=True)
    return update_results(folder)


def _serve(course: Course, browser: bool, ip: str, port: int | None, confined: bool) -> None:
    from jupyter_server.serverapp import ServerApp

    from reglab.staff.marking.classwork import ClassworkCache
    from reglab.staff.marking.server import Marking, formgrader_guard, routes

    settings = {
        "root_dir": str(course.folder),
        "default_url": "/marking/",
        "ip": ip,
        "open_browser": browser,
        "allow_root": True,  # Containers often have no other user.
        "answer_yes": True,
        "log_level": "ERROR",
        "terminals_enabled": False,
        # No JupyterLab, in which a double click would open a student's notebook, ready to run unconfined.
        "jpserver_extensions": {"nbgrader.server_extensions.formgrader": True},
    } | ({"port": port, "port_retries": 0} if port else {})
    app = ServerApp.instance(config=Config({"ServerApp": settings}))
    app.initialize([], find_extensions=False)
    marking = Marking(course, ClassworkCache(course.book), confined)
    app.web_app.add_handlers(".*$", routes(marking, app.base_url))
    app.web_app.default_router.rules.insert(0, formgrader_guard(app.base_url))
    token = app.identity_provider.token
    host = "127.0.0.1" if ip in ("", "0.0.0.0", "::") else f"[{ip}]" if ":" in ip else ip
    address = f"{'https' if app.certfile else 'http'}://{host}:{app.port}{app.base_url}marking/"
    message = (
        f"Mark at {address}{f'?token={token}' if token else ''}\nPress Ctrl+C here to stop and update the results."
    )
    app.log.addFilter(lambda record: "To access the server" not in record.getMessage())
    app.io_loop.add_callback(print, message, flush=True)
    with marking.quick, marking.slow:
        app.start()
