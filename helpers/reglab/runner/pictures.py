"""Put the pictures of a written answer into its Markdown, small enough to store and show."""

import base64
import binascii
import html
import io
import re
import warnings
from dataclasses import dataclass
from urllib.parse import unquote

from msgspec import MsgspecError, Raw, Struct
from PIL import Image, ImageOps

from reglab.errors import Refusal
from reglab.runner.notebook_file import NULL, Cell, read_part, read_text

MAX_PICTURES = 12
MAX_LINKS = 200
# After a JPEG's own scaling, which reads a photograph of any phone at a fraction of its size.
MAX_PIXELS = 50_000_000
MAX_PIXELS_IN_ALL = 150_000_000
BYTES_FOR_ONE, BYTES_FOR_ALL, BYTES_AT_LEAST = 220_000, 450_000, 90_000
# The longer side in pixels and the JPEG quality, tried in turn until the picture fits.
SIZES = ((1600, 60), (1300, 50), (1000, 45), (750, 40), (500, 35))
SHOWN_AS_THEY_ARE = ("JPEG", "PNG", "GIF", "WEBP")
NOT_INSIDE = "which is not inside the notebook that was handed in.)*"
# Each part stops at the character that would start another link, so that no text is scanned twice.
_LINK = re.compile(
    r"!\[(?P<alt>[^][\n]{0,300}+)\](?:\((?P<address>(?:[^()\n]++|\([^()\n]{0,40}+\))*+)\)|\[(?P<label>[^][\n]{1,80}+)\])"
    r"|<img\b(?P<attributes>[^<>]*+)>"
    r"|(?<!!)\[[^][\n]{0,300}+\]\((?P<file>attachment:[^()\n]{1,300}+|[^()\n:]{1,300}\.(?:pdf|png|jpe?g|heic|docx?))\)",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"^\[([^][\n]{1,80}+)\]: *+<?((?:data|attachment):[^>\n]*+)>?", re.MULTILINE)
_SOURCE = re.compile(r"""\bsrc\s{0,9}=\s{0,9}(?:"([^"]*+)"|'([^']*+)'|(\S++))""", re.IGNORECASE)
_PLACE = re.compile("\0(\\d+)\0")

# Pillow warns of pictures as large as some phones take. The limits above are kept instead.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class _Output(Struct):
    data: dict[str, Raw] = {}


@dataclass(frozen=True)
class _Picture:
    alt: str
    encoded: str


class Pictures:
    """The pictures of one notebook. While answers are put together, a short mark stands in the text for each."""

    def __init__(self, cells: list[Cell]) -> None:
        self._cells = cells
        self._marks: dict[_Picture, int] = {}
        self._attached: dict[int, dict[str, str]] = {}
        self._shrunk: dict[tuple[str, int], str] = {}
        self._pixels = 0

    def marked_text(self, index: int) -> str:
        """A Markdown cell's source, with a mark in place of each picture."""
        source = self._cells[index].source.replace("\0", "")
        if "[" not in source and "<" not in source:
            return source
        defined: dict[str, str] = {}

        def define(found: re.Match[str]) -> str:
            defined[found[1].casefold()] = found[2]
            return ""

        def mark(link: re.Match[str]) -> str:
            if link["attributes"] is not None:
                found = _SOURCE.search(link["attributes"])
                address = html.unescape(found[1] or found[2] or found[3] or "") if found else ""
                # On a line of its own, since inside indented HTML it would be read as code.
                return f"\n\n{self._linked(index, 'picture', address)}\n\n" if _is_file(address) else link[0]
            address = link["address"] or link["file"] or defined.get((link["label"] or "").casefold(), "")
            return self._linked(index, link["alt"] or "", address) if address else link[0]

        return _LINK.sub(mark, _DEFINITION.sub(define, source, MAX_LINKS) if "]:" in source else source, MAX_LINKS)

    def unlinked(self, index: int) -> str:
        """Marks for all that is attached to a cell, whether or not its text links to it."""
        return "\n\n".join(self._mark("picture", encoded) for encoded in self._attachments(index).values())

    def in_outputs(self, index: int) -> str:
        """Marks for the pictures that a code cell showed when the notebook was saved."""
        saved = self._cells[index].outputs
        if bytes(saved).count(b"{") > 100 * MAX_LINKS:
            return ""
        bundles = [output.data for output in read_part(saved, list[_Output], [])]
        found = [bundle for bundle in bundles if any(kind.startswith("image/") for kind in bundle)]
        return "\n\n".join(self._mark("output", _encoded(bundle)) for bundle in found[:MAX_PICTURES])

    def embed(self, text: str) -> str:
        """The text with each mark replaced by its picture, or by a sentence that says why it cannot be."""
        pictures = list(self._marks)
        count = min(len(_PLACE.findall(text)), MAX_PICTURES)
        room = max(min(BYTES_FOR_ONE, BYTES_FOR_ALL // max(count, 1)), BYTES_AT_LEAST)

        def embedded(mark: re.Match[str]) -> str:
            picture = pictures[int(mark[1])]
            if (picture.encoded, room) not in self._shrunk:
                self._shrunk[picture.encoded, room] = self._address(picture.encoded, room)
            address = self._shrunk[picture.encoded, room]
            return f"![{picture.alt}]({address})" if address else _remark("This picture cannot be shown here")

        text = _PLACE.sub(embedded, text, MAX_PICTURES)
        return _PLACE.sub(_remark("One more picture is not shown here"), text).replace("\0", "")

    def _linked(self, index: int, alt: str, address: str) -> str:
        address = address.strip()
        if address.endswith('"') and ' "' in address:
            address = address.rpartition(' "')[0].rstrip()
        address = address.removeprefix("<").removesuffix(">")
        if address.startswith("data:"):
            return self._mark(alt, address.partition(",")[2])
        name = address.removeprefix("attachment:")[:300]
        if address.startswith("attachment:"):
            # Splitting a cell can leave a link in one half and its picture in the other.
            for near in (index, index + 1, index - 1):
                attached = self._attachments(near) if 0 <= near < len(self._cells) else {}
                if encoded := attached.get(name) or attached.get(unquote(name)):
                    return self._mark(alt, encoded)
        shown = unquote(name).replace("`", "'").replace("\0", "")
        return f"*(The answer links to `{shown}`, {NOT_INSIDE}"

    def _attachments(self, index: int) -> dict[str, str]:
        if index not in self._attached:
            saved = self._cells[index].attachments
            fits = saved != NULL and bytes(saved).count(b":") <= 10 * MAX_LINKS
            bundles = read_part(saved, dict[str, dict[str, Raw]], {}) if fits else {}
            self._attached[index] = {name: _encoded(bundle) for name, bundle in bundles.items()}
        return self._attached[index]

    def _mark(self, alt: str, encoded: str) -> str:
        return f"\0{self._marks.setdefault(_Picture(alt, encoded), len(self._marks))}\0"

    def _address(self, encoded: str, room: int) -> str:
        """A data: URL of the picture in at most about `room` bytes; empty if it is no picture, or too large."""
        try:
            content = binascii.a2b_base64(encoded)
            picture = Image.open(io.BytesIO(content), formats=[*SHOWN_AS_THEY_ARE, "BMP"])
            kind, whole = picture.format, picture.width * picture.height
            if len(content) <= room and kind in SHOWN_AS_THEY_ARE and whole <= MAX_PIXELS:
                return _data_url(kind, content)
            scale = min(SIZES[0][0] / max(picture.size), 1)
            picture.draft("RGB", (max(int(picture.width * scale), 1), max(int(picture.height * scale), 1)))
            # A progressive JPEG is held whole in memory, however small it is read.
            pixels = whole if picture.info.get("progressive") else picture.width * picture.height
            if pixels > MAX_PIXELS or self._pixels + pixels > MAX_PIXELS_IN_ALL:
                return ""
            self._pixels += pixels
            return _data_url("JPEG", _shrink(picture, room))
        except Exception:  # Pillow's errors for a damaged file share no base class.
            return ""


def marks_in(text: str) -> list[str]:
    """The marks of the pictures in some marked text."""
    return [mark[0] for mark in _PLACE.finditer(text)]


def _is_file(address: str) -> bool:
    """Whether an <img> names something, and is not just a piece of HTML that the answer quotes."""
    return bool(re.search(r"[:./]", address[:400]))


def _encoded(bundle: dict[str, Raw]) -> str:
    kind = min(bundle, key=lambda kind: (not kind.startswith("image/"), "svg" in kind), default="")
    try:
        return read_text(bundle[kind]) if kind else ""
    except (ValueError, MsgspecError, Refusal):
        return ""


def _shrink(picture: Image.Image, room: int) -> bytes:
    if picture.mode not in ("RGB", "L"):
        picture = picture.convert("RGBA")
    for side, quality in SIZES:
        picture.thumbnail((side, side), Image.Resampling.BILINEAR)
        upright = ImageOps.exif_transpose(picture)
        if upright.mode == "RGBA":
            # Ink drawn on a tablet has no background, and would be black on black.
            upright = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
        saved = io.BytesIO()
        upright.save(saved, "JPEG", quality=quality)
        if saved.tell() <= room:
            break
    return saved.getvalue()


def _data_url(kind: str, content: bytes) -> str:
    return f"data:image/{kind.lower()};base64,{base64.b64encode(content).decode()}"


def _remark(words: str) -> str:
    return f"*({words}: see the submitted notebook.)*"
