"""The marking page as a Jupyter widget. It only carries messages between the page and a Desk."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from reglab.staff.course_folder import open_course
from reglab.staff.marking.desk import TEMPLATES, Desk


class Marking(anywidget.AnyWidget):
    _esm = (TEMPLATES / "marking.js").read_text(encoding="utf-8")
    _css = (TEMPLATES / "marking.css").read_text(encoding="utf-8")
    page = traitlets.Unicode((TEMPLATES / "marking.html").read_text(encoding="utf-8")).tag(sync=True)

    def __init__(self, folder: str | Path) -> None:
        self._opened = open_course(Path(folder), create=False, lock=False)
        self._desk = Desk(self._opened.__enter__())
        super().__init__()
        self.on_msg(self._reply)

    def _reply(self, _: object, request: dict[str, Any], buffers: object) -> None:
        try:
            view = self._desk.handle(request["action"], request.get("value"))
        except Exception as error:  # Jupyter would only log it, and the TA would mark on with nothing saved.
            view = {"problem": f"That may not have been saved: {error}"}
        self.send({**view, "id": request["id"]})
