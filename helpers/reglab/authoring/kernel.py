"""Run cells of the course's own in a Jupyter kernel, for the outputs that the website and the paper versions show."""

import os
from pathlib import Path
from typing import Any

import nbformat.v4
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from reglab.errors import Refusal

CELL_SECONDS = 1200
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "module://matplotlib_inline.backend_inline"}
Outputs = list[list[dict[str, Any]]]


def run_cells(name: str, sources: list[str], folder: Path) -> Outputs:
    """The outputs of each of the named notebook's cells, run in `folder`, whose parent must be scratch space."""
    content = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    # With no folder of kernels to look in, Jupyter starts this Python, and not another that lacks the course.
    kernels = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if os.name == "posix":  # The kernel then opens no port.
        kernels.transport, kernels.ip = "ipc", str(folder.parent / "kernel")
    client = NotebookClient(content, kernels, timeout=CELL_SECONDS, startup_timeout=CELL_SECONDS, allow_errors=True)
    try:
        client.execute(cwd=str(folder), env={**os.environ, **ENVIRONMENT}, cleanup_kc=True)
    except (CellTimeoutError, DeadKernelError) as error:
        raise Refusal(f"{name}.ipynb could not be run: {error}") from None
    # A traceback or a warning would publish the paths of this computer.
    return [
        [{**output, "traceback": []} for output in cell.outputs if output.get("name") != "stderr"]
        for cell in content.cells
    ]
