"""Write a zip that is the same whenever its files are."""

import io
import stat
import zipfile
from collections.abc import Mapping


def zipped(files: Mapping[str, bytes], level: int | None = None) -> bytes:
    """The files as a zip, each with a fixed date, and with scripts made executable."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry, script = zipfile.ZipInfo(name), is_script(data)
            # Modes count only in a zip that says it came from Unix, and a script must have Unix line endings.
            entry.create_system = 3
            entry.external_attr = (stat.S_IFREG | (0o755 if script else 0o644)) << 16
            archive.writestr(entry, data.replace(b"\r\n", b"\n") if script else data, zipfile.ZIP_DEFLATED, level)
    return content.getvalue()


def is_script(content: bytes) -> bool:
    """Whether a file should be executable. Its own mode may not have survived installation."""
    return content.startswith(b"#!")
