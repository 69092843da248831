"""`reglab handout`: a repository for a class, with the chosen lessons and none of their answers."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode

import msgspec
from jinja2 import Environment, PackageLoader
from msgspec.structs import replace

from reglab.authoring.build import KEYS, contents_for
from reglab.authoring.keys import PRACTICE_SEED, make_key
from reglab.authoring.leaks import refuse_leaks
from reglab.authoring.lesson import Lesson
from reglab.authoring.lesson_files import lesson_names, read_lesson
from reglab.authoring.notebooks import notebook, notebook_bytes
from reglab.authoring.package import installable_copy, is_script
from reglab.checking.key import Key
from reglab.checking.key_files import key_text
from reglab.checking.kinds import kind_of
from reglab.errors import Refusal
from reglab.files import write_if_changed

MANIFEST = ".reglab-handout.json"
IGNORED = b"__pycache__/\n.ipynb_checkpoints/\n.venv/\n/regression-lab/\n"
# An instructor's own version of these is kept. Any other changed file might hold answers, or break the package.
CUSTOMISABLE = ("README.md", "LICENSE", ".gitignore", "binder/")
_LESSON_LINK = re.compile(r"\[([^\[\]]*)\]\((\d\d_\w+)\.ipynb[^)]*\)")
_ADDRESS = re.compile(r"https?://[\w.-]+(:\d+)?(/[\w.~-]+)*", re.ASCII)


class Manifest(msgspec.Struct, frozen=True):
    """What the last run chose, and the digest of each file that it wrote."""

    lessons: list[str] = []
    url: str = ""
    hub: str = ""
    files: dict[str, str] = {}


@dataclass(frozen=True)
class Links:
    binder: str
    hub: str
    """Only a path, if the hub's address is not known."""


@dataclass(frozen=True)
class Handed:
    lessons: list[str]
    withheld: list[str]
    kept: list[str]
    """The instructor's own files, which were not updated."""
    links: Links | None


def write_handout(
    folder: Path, root: Path, wanted: list[str] | None = None, practice: bool = False, url: str = "", hub: str = ""
) -> Handed:
    """With no lessons named, a new handout gets them all, and an old one keeps its own."""
    folder = folder.expanduser().resolve()
    before = _read_manifest(folder)
    url, hub = _address(url or before.url, "--url"), _address(hub or before.hub, "--hub")
    if hub and not url:
        raise Refusal("A JupyterHub link needs the repository's address too. Pass --url.")
    course = lesson_names(root)
    chosen = lesson_names(root, wanted) if wanted or not before.lessons else []
    names = [name for name in course if name in (course[0], *before.lessons, *chosen)]
    links = launch_links(url, hub, names[0]) if url else None

    lessons = [read_lesson(root, name) for name in names]
    keys = [make_key(exercise, PRACTICE_SEED) for lesson in lessons for exercise in lesson.exercises]
    # The first lesson teaches `check` itself, so it has to answer back.
    withheld = [key.name for key in keys if not practice and key.lesson != names[0] and _has_one_answer(key)]
    refuse_leaks(folder, withheld)

    templates = Environment(loader=PackageLoader("reglab.authoring"), trim_blocks=True, keep_trailing_newline=True)
    readme = templates.get_template("handout.md").render(lessons=lessons, practice=practice, links=links)
    files = {**installable_copy(readme), ".gitignore": IGNORED}
    files |= {f"notebooks/{lesson.name}.ipynb": _student_notebook(root, lesson, names) for lesson in lessons}
    for key in keys:
        given = replace(key, truth=None) if key.name in withheld else key
        files[f"{KEYS.as_posix()}/{key.lesson}/{key.name}.json"] = key_text(given).encode()

    kept = _update(folder, files, before.files)
    after = Manifest(names, url, hub, {name: _digest(content) for name, content in files.items() if name not in kept})
    write_if_changed(folder / MANIFEST, msgspec.json.format(msgspec.json.encode(after)) + b"\n")
    return Handed(names, withheld, kept, links)


def launch_links(url: str, hub: str, first_lesson: str) -> Links:
    page = f"notebooks/{first_lesson}.ipynb"
    if github := re.fullmatch(r"https://(?:www\.)?github\.com(/.*?)?(?:\.git)?", url):
        if (github[1] or "").count("/") != 2:
            raise Refusal("--url takes the repository's own address, as in https://github.com/OWNER/REPO.")
        url, source = f"https://github.com{github[1]}", f"gh{github[1]}"
    else:
        source = f"git/{quote(url, safe='')}"
    # nbgitpuller clones into a folder that is named as the address ends.
    pull = urlencode({"repo": url, "urlpath": f"lab/tree/{url.rpartition('/')[2]}/{page}"})
    binder = f"https://mybinder.org/v2/{source}/HEAD?urlpath=lab/tree/{page}"
    return Links(binder, f"{hub.removesuffix('/hub')}/hub/user-redirect/git-pull?{pull}")


def _address(text: str, option: str) -> str:
    if text and not _ADDRESS.fullmatch(text.rstrip("/")):
        raise Refusal(f"{option} takes a plain web address that starts with https://, with no password or query.")
    return text.rstrip("/")


def _has_one_answer(key: Key) -> bool:
    return key.truth is not None and not kind_of(key).is_function


def _student_notebook(root: Path, lesson: Lesson, names: list[str]) -> bytes:
    content = notebook(lesson, "student", names, contents_for(root, lesson, names))
    for cell in content["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = _LESSON_LINK.sub(lambda link: link[0] if link[2] in names else link[1], cell["source"])
    return notebook_bytes(content)


def _read_manifest(folder: Path) -> Manifest:
    if folder.is_file():
        raise Refusal(f"{folder} is a file. Name a folder for the handout.")
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except FileNotFoundError:
        return Manifest()
    except msgspec.MsgspecError as error:
        raise Refusal(f"{folder / MANIFEST} is damaged ({error}). Restore it from git, or use a new folder.") from None


def _update(folder: Path, files: dict[str, bytes], written: dict[str, str]) -> list[str]:
    """Replace and remove only what an earlier run wrote. Gives the customised files, which stay as they are."""
    theirs = []
    for name in sorted(files.keys() | written.keys()):
        path = folder / name
        if not path.resolve().is_relative_to(folder):
            raise Refusal(f"{path} leads out of the handout. Remove it, or use a new folder.")
        if (
            path.exists()
            and (content := path.read_bytes()) != files.get(name)
            and _digest(content) != written.get(name)
        ):
            theirs.append(name)
    if blocking := [name for name in theirs if not name.startswith(CUSTOMISABLE)]:
        raise Refusal(
            f"Nothing was written, because these files in {folder} are not as `reglab handout` left them: "
            f"{', '.join(blocking[:10])}. Move them away, and run it again."
        )
    for name in files.keys() - set(theirs):
        write_if_changed(folder / name, files[name])
        if is_script(files[name]):
            (folder / name).chmod(0o755)
    for name in written.keys() - files.keys() - set(theirs):
        (folder / name).unlink(missing_ok=True)
    return theirs


def _digest(content: bytes) -> str:
    # Git on Windows changes line endings at checkout, which is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
