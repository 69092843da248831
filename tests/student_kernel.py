"""A student's IPython, inside the test's own process, with the verbs loaded afresh."""

import contextlib
import sys
from dataclasses import dataclass
from unittest import mock

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

import reglab.checking


@dataclass(frozen=True)
class Shown:
    """What running a cell showed: its cards as text and as HTML, and the exception that stopped it."""

    text: str
    html: str
    error: BaseException | None


class Kernel:
    def __init__(self, shell):
        self.shell, self.names = shell, shell.user_ns

    def run(self, source, cell_id=None):
        with capture_output() as captured:
            result = self.shell.run_cell(source, store_history=True, cell_id=cell_id)
        text, html = ("\n".join(o.data.get(kind, "") for o in captured.outputs) for kind in ("text/plain", "text/html"))
        return Shown(text, html, result.error_before_exec or result.error_in_exec)


def _forget_the_verbs():
    for name in "reglab.checking.notebook", "reglab.checking.my_problem", "reglab.runner.progress":
        sys.modules.pop(name, None)
    vars(reglab.checking).pop("notebook", None)


@contextlib.contextmanager
def student_kernel(folder):
    """A kernel that starts in `folder`."""
    config = Config(HistoryManager={"enabled": False})
    with contextlib.chdir(folder), mock.patch.object(sys, "path", list(sys.path)):
        shell = InteractiveShell.instance(config=config, ipython_dir=str(folder))
        shell.showtraceback = lambda *arguments, **options: None
        shell.enable_gui = lambda gui=None: None
        _forget_the_verbs()
        try:
            yield Kernel(shell)
        finally:
            _forget_the_verbs()
            shell.restore_sys_module_state()
            InteractiveShell.clear_instance()
