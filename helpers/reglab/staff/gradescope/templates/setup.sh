#!/bin/bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"
cd "$root/source"

if ! command -v uv > /dev/null; then
    apt-get update
    apt-get install --yes libseccomp2 python3-pip
    python3 -m pip install uv
fi

# Ubuntu's own Python is too old.
umask 022
export UV_PYTHON_INSTALL_DIR="$root/python" UV_COMPILE_BYTECODE="${UV_COMPILE_BYTECODE:-1}"
uv venv --no-project --python "$(sed 's/^python-//' binder/runtime.txt)" "$root/env"
uv pip install --python "$root/env" -r binder/requirements.txt

# Where there is no Landlock, students' code runs in here.
"$root/env/bin/python" -I -m reglab.staff.make_jail "$root/jail"
