"""`reglab site`: write or update the website of the whole course, or of a handout."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

import msgspec

from reglab.errors import Refusal
from reglab.files import HANDOUT_MANIFEST, course_root, write_atomic
from reglab.staff.handout.folder import file_digest, read_manifest, update_folder, write_manifest
from reglab.staff.handout.links import launch_links, web_address
from reglab.staff.handout.student_package import student_package
from reglab.staff.handout.write import CUSTOMISABLE, Manifest
from reglab.staff.zip_file import zipped

SITE_MANIFEST = ".reglab-site.json"
MOST_PICTURES = 150
README = "# Regression Lab\n\nIn this folder, with Python 3.11 or later, run `pip install .` and then `reglab start`.\n"


class SiteManifest(msgspec.Struct, frozen=True):
    """What the last run chose, and the digest of each file that it wrote."""

    url: str = ""
    of_handout: bool = False
    files: dict[str, str] = {}


def write_website(folder: Path, handout: Path | None = None, url: str = "", most_pictures: int = MOST_PICTURES) -> Path:
    """Bring the site in `folder` up to date, and give its front page. `most_pictures` is for each figure."""
    if not (find_spec("sphinx") and find_spec("furo")):
        raise Refusal("`reglab site` needs Sphinx and Furo. In a copy of the course, run: pip install '.[site]'")
    from reglab.authoring.site.build import Content, site_files

    folder = folder.expanduser().resolve()
    before = read_manifest(folder / SITE_MANIFEST, SiteManifest)
    if handout:
        project, published_at = _handout_files(handout.expanduser())
    else:
        _refuse_students_place(folder, before)
        project, published_at = _course_files(), before.url
    url = web_address(url or published_at or (before.url if before.of_handout else ""), "--url")
    names = [Path(name).stem for name in project if name.endswith(".ipynb")]
    binder = {name: launch_links(url, "", name).binder for name in names if url}
    manual = None if handout else course_root() / "docs"
    with tempfile.TemporaryDirectory() as scratch:
        for name in (name for name in project if name.startswith("notebooks/")):
            write_atomic(Path(scratch, name), project[name])
        download = zipped({f"regression-lab-course/{name}": project[name] for name in sorted(project)})
        content = Content(Path(scratch, "notebooks"), download, binder, manual, is_handout=bool(handout))
        files = site_files(content, _unchanged(folder, before.files), most_pictures)
    update_folder(folder, files, before.files, "site")
    digests = {name: file_digest(files[name]) for name in sorted(files)}
    write_manifest(folder / SITE_MANIFEST, SiteManifest(url, bool(handout), digests))
    return folder / "index.html"


def _refuse_students_place(folder: Path, before: SiteManifest) -> None:
    """The whole course's site has every solution, so it must not land where students look."""
    if before.of_handout:
        raise Refusal(
            f"{folder} is a handout's site, and without --handout it would get every solution. "
            "Name the handout with --handout, or use a new folder."
        )
    for place in (place for place in [folder, *folder.parents] if (place / HANDOUT_MANIFEST).exists()):
        raise Refusal(f"The whole course's site has every solution, and {place} is a handout. Add --handout {place}")


def _course_files() -> dict[str, bytes]:
    root = course_root()
    paths = (path for pattern in ("*.ipynb", "*.html", "keys/*/*") for path in root.glob(f"notebooks/{pattern}"))
    return student_package(README) | {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def _handout_files(handout: Path) -> tuple[dict[str, bytes], str]:
    """What `reglab handout` wrote, and nothing that was added since, with the address that it was given."""
    manifest = read_manifest(handout / HANDOUT_MANIFEST, Manifest)
    if not manifest.files:
        raise Refusal(f"{handout} is not a handout. Make one with `reglab handout`.")
    files = _unchanged(handout.resolve(), manifest.files)
    if changed := sorted(name for name in manifest.files.keys() - files.keys() if not name.startswith(CUSTOMISABLE)):
        raise Refusal(
            f"These files in {handout} are not as `reglab handout` left them, and so may hold answers: "
            f"{', '.join(changed[:10])}. Move them away, and run `reglab handout` again."
        )
    # With the manifest, `reglab start` takes each week's notebooks from the download and not from the install.
    files[HANDOUT_MANIFEST] = (handout / HANDOUT_MANIFEST).read_bytes()
    # The package cannot be installed without these, so ours stand in for any that the instructor has changed.
    ours = {name: content for name, content in student_package(README).items() if name.startswith(CUSTOMISABLE)}
    return ours | files, manifest.url


def _unchanged(folder: Path, digests: dict[str, str]) -> dict[str, bytes]:
    """Those of a manifest's files that are still as they were written."""
    paths = {name: (folder / name).resolve() for name in digests if ".." not in Path(name).parts}
    found = {name: path.read_bytes() for name, path in paths.items() if path.is_relative_to(folder) and path.is_file()}
    return {name: content for name, content in found.items() if file_digest(content) == digests[name]}
