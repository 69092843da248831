"""Make a jail while an image is built, so that no run has to copy Python into one."""

import sys
from pathlib import Path

from reglab.runner.sandbox.jail import make_ready

if __name__ == "__main__":
    make_ready(Path(sys.argv[1]).resolve())
