"""The marking page's addresses on a Jupyter server, whose token and XSRF check guard them all."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from jupyter_server.base.handlers import APIHandler, JupyterHandler
from tornado import web
from tornado.routing import PathMatches, Rule

from reglab.errors import Refusal
from reglab.staff.course_folder import Course
from reglab.staff.marking.actions import grade_chosen, update_results
from reglab.staff.marking.cards import find_picture, templates
from reglab.staff.marking.classwork import ClassworkCache
from reglab.staff.marking.messages import MAX_COMMENT, Chosen, Request, fingerprint
from reglab.staff.marking.sync import sync
from reglab.staff.results.publish import Summary
from reglab.staff.results.summary import print_summary

T = TypeVar("T")
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


@dataclass(frozen=True)
class Marking:
    """What the handlers share. Only the `quick` thread uses the open course; `slow` work opens it again."""

    course: Course
    cache: ClassworkCache
    confined: bool
    quick: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1))
    slow: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1))

    @property
    def course_id(self) -> str:
        """Unsent edits are kept and sent under this, since another course may later be served on the same port."""
        return fingerprint("browser", str(self.course.seed), str(self.course.folder))


class _Handler(JupyterHandler):
    content_security_policy = POLICY

    def initialize(self, marking: Marking) -> None:
        self.marking = marking


class _Page(_Handler):
    @web.authenticated
    def get(self) -> None:
        course, folder = self.marking.course_id, self.marking.course.folder
        page = templates.get_template("page.html")
        self.set_header("Cache-Control", "no-store")
        self.finish(page.render(course=course, folder=folder.name, xsrf=self.xsrf_token.decode(), longest=MAX_COMMENT))


class _Picture(_Handler):
    @web.authenticated
    async def get(self) -> None:
        assignment, student, name = map(self.get_argument, ("assignment", "student", "name"))

        def find() -> tuple[str, bytes] | None:
            submission = self.marking.course.book.submission(assignment, student)
            return find_picture(submission, name) if submission else None

        if not (found := await asyncio.wrap_future(self.marking.quick.submit(find))):
            raise web.HTTPError(404)
        self.set_header("Content-Type", found[0])
        self.set_header("Cache-Control", "private, max-age=86400, immutable")
        self.finish(found[1])


class _Action(_Handler, APIHandler):
    @web.authenticated
    async def post(self, course: str, action: str) -> None:
        marking, folder = self.marking, self.marking.course.folder
        if course != marking.course_id:
            return self._refuse(409, "This address now serves another course folder.")
        if action == "sync":
            await self._answer(marking.quick, Request, lambda request: sync(marking.course, marking.cache, request))
        elif action == "publish":
            await self._answer(marking.slow, list[str] | None, lambda names: self._told(update_results(folder, names)))
        else:
            await self._answer(
                marking.slow, Chosen, lambda chosen: self._told(grade_chosen(folder, chosen, marking.confined))
            )

    async def _answer(self, thread: ThreadPoolExecutor, shape: Any, act: Callable[[Any], object]) -> None:
        try:
            asked = msgspec.json.decode(self.request.body, type=shape)
        except msgspec.MsgspecError as error:
            return self._refuse(400, f"The request could not be read: {error}")
        try:
            self.finish(msgspec.json.encode(await asyncio.wrap_future(thread.submit(act, asked))))
        except (Refusal, OSError) as error:
            self._refuse(409, str(error))

    def _refuse(self, status: int, message: str) -> None:
        self.set_status(status)
        self.finish({"message": message})

    def _told(self, summary: Summary) -> dict[str, list[str]]:
        """A change to a grade is reported only once, so the terminal gets it too, in case the reply is lost."""
        if summary.changes:
            print_summary(summary, self.marking.course.folder)
        changes = [f"{who}: {c.old or 'no grade'} → {c.new or 'no grade'}; {c.why}" for who, c in summary.changes]
        return {"sheets": summary.sheets, "changes": changes}


class _Declined(JupyterHandler):
    @web.authenticated
    def post(self) -> None:
        why = (
            "Use `reglab grade` and `reglab course` for this. Formgrader would run a student's code unconfined, with "
            "the keys and grades in its reach, or write over the assignment that was handed out."
        )
        # Formgrader's page parses the text itself.
        self.finish(msgspec.json.encode({"success": False, "log": "", "error": why}))


def formgrader_guard(base_url: str) -> Rule:
    """The rule that declines Formgrader's Autograde and Generate buttons, if it comes before Formgrader's own."""
    paths = rf"{base_url}formgrader/api/(?:submission/[^/]+/[^/]+/autograde|assignment/[^/]+/assign)"
    return Rule(PathMatches(paths), _Declined)


def routes(marking: Marking, base_url: str) -> list[tuple[str, type, dict[str, Any]]]:
    """The handlers to add to a server."""
    start, shared = f"{base_url}marking/", {"marking": marking}
    return [
        (start, _Page, shared),
        (f"{start}picture", _Picture, shared),
        (rf"{start}(\w+)/(sync|publish|choose)", _Action, shared),
        (f"{start}static/(.*)", _Static, {"path": str(Path(__file__).with_name("static"))}),
    ]


class _Static(web.StaticFileHandler):
    def get_content_type(self) -> str:
        # Windows may have .js down as plain text, which a browser will not run as a module.
        return "text/javascript" if self.path.endswith(".js") else "text/css"

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")
